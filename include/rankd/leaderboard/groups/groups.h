#pragma once

#include <map>
#include <vector>

#include "rankd/leaderboard/groups/group_boards.h"
#include "rankd/leaderboard/groups/roster.h"
#include "rankd/leaderboard/periods/periods.h"

namespace rankd::leaderboard {

// The groupings of `GROUPS`: who is in which group, and the group boards that follow from that. It
// listens to the key's boards, and copies each change into the member's groups.
//
// A member has one present set of groups. An ended period keeps those that it had, which costs nothing
// until the member changes group: only then are its old ones written down for that period.
class Groups final : public Listener {
 public:
  // Takes the groupings of these options, which begin with those that it has.
  void configure(SharedOptions options);

  // The members that have a group now.
  const Roster& roster() const { return roster_; }
  Membership present(std::string_view member) const { return roster_.find(member).value_or(kNoGroups); }
  Membership in_period(PeriodId period, std::string_view member) const;
  std::string_view in_period(PeriodId period, std::string_view member, uint8_t grouping) const;
  // Whether the period has groups written down for the member.
  bool keeps(PeriodId period, std::string_view member) const;
  // Null if no member with a group has been ranked in the period.
  const GroupBoards* find(PeriodId period, uint8_t grouping) const;
  size_t bytes() const;

  Status apply(const change::SetGroups& change, const Periods& periods, const Feed& feed);
  Status apply(const change::KeepGroups& change, const Periods& periods, const Feed& feed);
  // Gives `name` the groups of `member` everywhere, ready for its entries to be renamed.
  void copy(std::string_view member, std::string_view name);
  // The member's entries must be gone.
  void forget(std::string_view member) { roster_.erase(member); }

  bool behind() const;
  void catch_up(Budget& budget, const Feed& feed);
  // Emits the changes that rebuild the rosters. They must be applied before the entries.
  Status describe(const Emit& emit) const;

  void entry_changed(const Feed& feed, const EntryChange& change) override;
  void entries_leaving(const Feed& feed, Source source, ranking::Range positions) override;
  void entries_loaded(const Feed& feed, Source source, ranking::Range positions) override;
  void board_leaving(const Feed& feed, Source source) override;

 private:
  struct InPeriod {
    Roster kept;
    std::vector<std::unique_ptr<GroupBoards>> boards;  // by grouping

    size_t bytes() const;
  };

  const Roster& roster_in(PeriodId period, std::string_view member) const;
  Result<Membership> read_groups(const std::vector<std::string_view>& groups) const;
  // Gives the member this entry, or none, in each of those groups.
  void update(PeriodId period, const Membership& groups, std::string_view member, const ranking::Entry* entry,
              const Feed& feed, GroupBoards::Teams teams = GroupBoards::Teams::kAtOnce);
  void move(Source source, std::string_view member, Membership from, Membership to, const Feed& feed);

  SharedOptions options_;
  Roster roster_;
  std::map<PeriodId, InPeriod> periods_;
};

}  // namespace rankd::leaderboard
