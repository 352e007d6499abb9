#pragma once

#include "rankd/base/budget.h"
#include "rankd/leaderboard/board_writer.h"
#include "rankd/leaderboard/parts/grouping.h"
#include "rankd/leaderboard/parts/latest_time.h"
#include "rankd/ranking/prefetcher.h"

namespace rankd::leaderboard {

// What one grouping makes of one period's board: a board for each group, and the team board.
//
//   the period's board     groups               teams, for guild:sum
//   bob 20  red            red:  bob 20         red  30
//   cy  15  blue                 ann 10         blue 15
//   ann 10  red            blue: cy  15
//
// A group's board has copies of its members' entries, so it answers every query as any other board does.
// It exists only while it has a ranked member. Nothing here is stored: it is all derived from events.
class GroupBoards {
 public:
  // When a team's entry follows a change to its group.
  enum class Teams : uint8_t { kAtOnce, kLater };

  // `schema` is that of the period's board, and must outlive this.
  GroupBoards(const Grouping& grouping, const ranking::Schema& schema, PeriodId period);

  // Null if the group has no ranked member.
  const ranking::Board* find(std::string_view group) const;
  const ranking::Board& teams() const { return teams_; }
  size_t bytes() const {
    return sizeof *this + groups_.index().bytes() + earners_.index().bytes() + group_bytes_ + teams_.bytes();
  }

  // Gives the member this entry in the group, or takes it out if the entry is null. The empty group
  // stands for none. A bulk change leaves the teams for later, so that each is worked out only once.
  void update(std::string_view group, std::string_view member, const ranking::Entry* entry, const Feed& feed,
              Teams teams = Teams::kAtOnce);
  // For the total `earned`, whose teams do not follow update(): says what the member has earned for the
  // group.
  void credit(std::string_view group, std::string_view member, const ranking::Entry* share, const Feed& feed);
  bool behind() const { return static_cast<bool>(groups_.due(kStale)); }
  // Works on the teams that were left for later.
  void catch_up(Budget& budget, const Feed& feed);

  // Announces that all of its boards are about to be freed.
  void announce_leaving(const Feed& feed) const;

  class Lookahead;

 private:
  struct Group {
    ranking::Board board;
    std::optional<ranking::Total> sum;  // these two are kept only for a total of all the entries
    LatestTime latest;

    // Call it after one entry of the board has changed.
    void count(const std::optional<ranking::Entry>& before, const ranking::Entry* after);
    size_t bytes() const { return sizeof *this + board.bytes() + (sum ? sum->bytes() : 0) + latest.bytes(); }
  };

  // The order in `groups_` of one whose team entry is out of date. The others have a hash there.
  static constexpr int64_t kStale = -1;

  Group& make(std::string_view name, const Feed& feed);
  void remove(std::string_view name, const Feed& feed);
  // Whether there is such an entry, and it counts towards the total `topN`.
  bool is_among_best(const Group& group, ranking::Cursor entry) const;
  std::optional<ranking::Entry> team_entry(const Group& group) const;

  Grouping::Total total_;
  size_t top_;
  const ranking::Schema* schema_;
  PeriodId period_;
  ranking::NameMap<Group> groups_;
  ranking::NameMap<Group> earners_;  // for each team, the shares of those who have earned for it
  size_t group_bytes_ = 0;
  ranking::Board teams_;
};

// The way from a group's name to its board, in three steps that each start loading what the next one reads.
// A batch takes each step for all its groups before the next, so that their cache misses overlap.
class GroupBoards::Lookahead {
 public:
  Lookahead(const GroupBoards& boards, std::string group, bool writes)
      : boards_(&boards), name_(std::move(group)), writes_(writes) {}

  void fetch_name(ranking::Prefetcher& prefetcher) const;
  void fetch_group();
  // Returns the group's board, or null if it has none.
  const ranking::Board* fetch_totals() const;

 private:
  const GroupBoards* boards_;
  std::string name_;
  bool writes_;
  const Group* group_ = nullptr;
};

}  // namespace rankd::leaderboard
