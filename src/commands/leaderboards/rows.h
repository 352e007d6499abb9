#pragma once

#include <optional>
#include <span>

#include "commands/boards.h"
#include "join.h"
#include "readers.h"
#include "since.h"

// The end of the syntax of every command that answers with rows.
#define RANKD_ROW_OPTIONS                                                                                    \
  "[RANKS <STRICT | COMPETITION | DENSE>] [EXACTTIME] [WITHGROUPS] [JOIN pattern fields] [WITHMETA] [SINCE " \
  "mark]"

// The rows that LB. commands answer with.
namespace rankd::commands {

struct RowFormat {
  // Takes one of the options that all rows have. Anything else is an error that lists them, after the
  // command's `other_options`.
  void read_option(Arguments& args, std::string_view other_options = {});
  // Refuses a SINCE that names no mark. A write asks this before it changes anything.
  Status check(const keyspace::Reading& reading) const;
  // For a read, before it writes rows: `if (format.must_wait(call, key, *reading)) return {};`
  bool must_wait(Call& call, std::string_view key, const keyspace::Reading& reading) const;

  // Whether so many rows are better written in a task.
  bool is_long(const Call& call, size_t rows) const;
  // For such a task. From now on, JOIN shows the hashes as they are now, unless the task is spoiled.
  void hold_still(const Call& call) {
    if (join) join->hold_still(call);
  }
  bool is_spoiled() const { return join && join->is_spoiled(); }

  ranking::RankStyle ranks = ranking::RankStyle::kStrict;
  bool exact_time = false;
  bool with_groups = false;
  bool with_meta = false;
  std::optional<Join> join;
  std::optional<std::string_view> since;
};

inline constexpr size_t kRowsPerPiece = 64;

// None for a member that is not ranked.
using Rank = std::optional<size_t>;

// What only some commands put in a row, right after its time.
struct RowExtras {
  Rank second_rank;
  std::optional<ranking::Score> previous_score;  // one with no fields is written as nil
  std::optional<std::string_view> status;
  std::optional<ranking::Range> passed;  // the places of the members that were overtaken
  std::optional<Rank> since;             // stands in for the rank at the mark, which comes last
};

struct Within;

// Writes `[rank, member, score, time]`, then any extras, then the groups, joined fields, metadata and
// rank at a mark that were asked for.
class RowWriter {
 public:
  static constexpr size_t kShortestRow = 25;  // in bytes of the reply

  // Ranks are taken from `ranked`, which is the reading's board or that of a group within it.
  RowWriter(const Call& call, const keyspace::Reading& reading, const ranking::Board& ranked,
            const RowFormat& format)
      : call_(call), reading_(reading), ranked_(ranked), format_(format) {
    if (format.since) since_ = board_since(reading, reading.part, *format.since);
  }
  // For the board that `within` gave for that member.
  RowWriter(const Call& call, const keyspace::Reading& reading, const ranking::Board& ranked,
            const RowFormat& format, const Within& within, std::string_view member);

  // These fail only for a JOIN that the user has no right to, and a SINCE that names no mark.
  Status write(Rank rank, std::string_view member, const ranking::Entry& entry,
               const RowExtras* extras = nullptr) const;
  // Writes the rows at those places as an array, from the last one up if `reverse`.
  Status write_places(ranking::Range places, bool reverse) const;
  // The same without the array's head.
  Status write_rows(ranking::Range places, bool reverse) const;
  // Writes the row of a member, ranked or not, or nil if it has no entry.
  Status write_member(std::string_view member, const RowExtras* extras = nullptr) const;

 private:
  Status walk_places(ranking::Range places, bool reverse) const;
  void write_extras(const RowExtras& extras) const;
  void write_groups(std::string_view member) const;

  const Call& call_;
  const keyspace::Reading& reading_;
  const ranking::Board& ranked_;
  const RowFormat& format_;
  Result<const leaderboard::MarkedBoard*> since_ = nullptr;
};

// `WITHIN grouping`, which turns a question about a member into one about its own group.
struct Within {
  // Returns false at any other argument.
  bool read_option(Arguments& args) {
    if (!args.take("WITHIN")) return false;
    grouping = read_operand(args, "WITHIN");
    return true;
  }
  // The board on which the member is ranked. It is empty if the member has no group.
  Result<const ranking::Board*> board(const keyspace::Reading& reading, std::string_view member) const {
    return grouping ? group_board(reading, member) : &reading.board();
  }
  Result<const ranking::Board*> group_board(const keyspace::Reading& reading, std::string_view member) const;
  // The grouping's position. There must be one.
  Result<uint8_t> find(const keyspace::Reading& reading) const;

  std::optional<std::string_view> grouping;
};

inline void write_rank(resp::Writer& reply, Rank rank) {
  if (rank) {
    reply.integer(static_cast<int64_t>(*rank));
  } else {
    reply.null();
  }
}
// Writes the member's group in that grouping and the reading's period, or nil.
void write_group(resp::Writer& reply, const keyspace::Reading& reading, uint8_t grouping,
                 std::string_view member);

}  // namespace rankd::commands
