#pragma once

#include <optional>

#include "rankd/commands/command.h"
#include "rankd/ranking/standings.h"

// The end of the syntax of every command that answers with rows.
#define RANKD_ROW_OPTIONS "[RANKS <STRICT | COMPETITION | DENSE>] [EXACTTIME] [WITHMETA]"

// The rows that LB. commands answer with, and the arguments that they share.
namespace rankd::commands {

struct RowFormat {
  // Takes RANKS, EXACTTIME or WITHMETA. Anything else is an error that lists them, after the
  // command's `other_options`.
  void read_option(Arguments& args, std::string_view other_options = {});
  void read_options(Arguments& args) {
    while (!args.done()) read_option(args);
  }

  ranking::RankStyle ranks = ranking::RankStyle::kStrict;
  bool exact_time = false;
  bool with_meta = false;
};

// Writes `[rank, member, score, time]`, then a second rank if the command has one, then metadata if
// it was asked for.
class RowWriter {
 public:
  using Rank = std::optional<size_t>;

  RowWriter(resp::Writer& reply, const ranking::Board& board, const RowFormat& format)
      : reply_(reply), board_(board), format_(format) {}

  // None if the member is missing or hidden.
  Rank rank_of(std::string_view member) const;

  void write(Rank rank, ranking::Cursor entry, const Rank* second_rank = nullptr) {
    write(rank, entry.member(), board_.schema().entry(entry), second_rank);
  }
  void write(Rank rank, std::string_view member, const ranking::Entry& entry, const Rank* second_rank);
  // The row of a member, hidden or not. False if it has none, and then nothing is written.
  bool write_member(std::string_view member, const Rank* second_rank = nullptr);

 private:
  void write_rank(Rank rank) { rank ? reply_.integer(static_cast<int64_t>(*rank)) : reply_.null(); }

  resp::Writer& reply_;
  const ranking::Board& board_;
  const RowFormat& format_;
};

// Writes the rows at those places as an array, from the last one up if `reverse`.
Status write_rows(Call& call, const ranking::Board& board, ranking::Range places, bool reverse,
                  const RowFormat& format);

// These name `what` in their errors.
std::string_view read_value(Arguments& args, std::string_view what);
std::string_view read_bytes(Arguments& args, std::string_view what, size_t limit);
uint64_t read_count(Arguments& args, std::string_view what);
// Unix milliseconds with up to six decimals.
Nanos read_time(Arguments& args, std::string_view what);
ranking::RankStyle read_rank_style(Arguments& args);

}  // namespace rankd::commands
