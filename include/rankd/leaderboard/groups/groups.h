#pragma once

#include <map>
#include <vector>

#include "rankd/leaderboard/feature.h"
#include "rankd/leaderboard/groups/earnings.h"
#include "rankd/leaderboard/groups/roster.h"
#include "rankd/leaderboard/parts/group_boards.h"

namespace rankd::leaderboard {

// The groupings of `GROUPS`: who is in which group, and the group boards that follow from that. It
// listens to the key's boards, and copies each change into the member's groups.
//
// A member has one present set of groups. An ended period keeps those that it had, which costs nothing
// until the member changes group: only then are its old ones written down for that period.
class Groups final : public Feature {
 public:
  explicit Groups(const Leaderboard& owner) : Feature(owner) {}
  static std::span<const Option> options();
  static void add_parts(const Options& options, PartKinds& parts) {
    parts.boards = parts.boards || !options.groupings.empty();
  }

  // The members that have a group now.
  const Roster& roster() const { return roster_; }
  Membership present(std::string_view member) const { return roster_.find(member).value_or(kNoGroups); }
  Membership in_period(PeriodId period, std::string_view member) const;
  // Whether the period has groups written down for the member.
  bool keeps(PeriodId period, std::string_view member) const;
  const Stints& stints_in(PeriodId period, std::string_view member) const;
  // The member's stints in each period that has any.
  std::vector<change::SetStints> stints_of(std::string_view member) const;

  Status apply(const change::SetGroups& change, Applying& applying);
  Status apply(const change::KeepGroups& change, Applying& applying);
  Status apply(const change::SetStints& change, Applying& applying);

 private:
  struct InPeriod {
    Roster kept;
    StintLedger stints;
    std::vector<std::unique_ptr<GroupBoards>> boards;  // by grouping

    size_t bytes() const;
  };

  int64_t steps_per_entry() const override;
  void entry_changed(const Feed& feed, const EntryChange& change) override;
  void entries_leaving(const Feed& feed, Source source, ranking::Range positions) override;
  void entries_loaded(const Feed& feed, Source source, ranking::Range positions) override;
  void board_leaving(const Feed& feed, Source source) override;
  void altering(Options& wanted, const Feed& feed) override;
  void removed(std::string_view member, bool outright) override;
  void cleared(const Feed& feed) override;
  void rename(std::string_view member, std::string_view name) override;
  void forget(std::string_view member) override { roster_.erase(member); }
  Schedule schedule() const override;
  void catch_up(Budget& budget, const Feed& feed) override;
  bool knows(std::string_view member, Nanos) const override { return roster_.find(member).has_value(); }
  bool keeps_key() const override { return !roster_.members().empty(); }
  size_t bytes() const override;
  void outline_first(Outline& outline) const override;
  void outline(Nanos now, Outline& outline) const override;
  void add_options_of_copy(const Part& part, Options& options) const override;
  void outline_copy(const Part& part, const FindBoard& board, Outline& outline) const override;
  const ranking::Index* table_for(bool) const override { return &roster_.members(); }
  const GroupBoards* group_boards(PeriodId period, uint8_t grouping) const override;
  std::string group_of(PeriodId period, uint8_t grouping, std::string_view member) const override;

  const std::vector<Grouping>& groupings() const;
  // A window is known here by its kind alone, as it is in the feed's events.
  PeriodId as_source(PeriodId period) const;
  const Roster& roster_in(PeriodId period, std::string_view member) const;
  std::vector<std::string_view> list_groups(const Roster& roster, std::string_view member) const;
  Result<Membership> read_groups(const std::vector<std::string_view>& groups) const;
  InPeriod& with_boards(PeriodId period);
  void drop(PeriodId period, const Feed& feed);
  // Has the member's groups and teams follow its new entry, which is null if it is no longer ranked.
  void follow(PeriodId period, std::string_view member, const ranking::Entry* entry, const Feed& feed,
              GroupBoards::Teams teams = GroupBoards::Teams::kAtOnce);
  // Forgets what the period held about a member whose entry has gone.
  void let_go(PeriodId period, std::string_view member);
  // Gives the member this entry, or none, in each of those groups.
  void update(PeriodId period, const Membership& groups, std::string_view member, const ranking::Entry* entry,
              const Feed& feed, GroupBoards::Teams teams = GroupBoards::Teams::kAtOnce);
  void move(Source source, std::string_view member, Membership from, Membership to, const Feed& feed);

  // These are for the total `earned`. The member was in the groups `from`, and is now in `to`.
  bool counts_earnings() const;
  void end_stints(std::string_view member, const Membership& from, const Membership& to, Applying& applying);
  // Gives the member these stints, and the teams their shares.
  void share_out(PeriodId period, std::string_view member, Stints stints, const Membership& from,
                 const Membership& to, const Feed& feed);
  void credit(PeriodId period, std::string_view member, const Stints& stints, const Membership& from,
              const Membership& to, const ranking::Entry* entry, const Feed& feed);
  ranking::Cursor due_for_review(PeriodId period, const InPeriod& groups) const;
  void review_stints(PeriodId period, InPeriod& groups, Budget& budget, const Feed& feed);

  Roster roster_;
  std::map<PeriodId, InPeriod> periods_;
};

}  // namespace rankd::leaderboard
