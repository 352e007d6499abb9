#include "rankd/leaderboard/groups/groups.h"

#include "leaderboard/names.h"
#include "leaderboard/option_table.h"
#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {
namespace {

Status settle_groups(Options& options, const WasGiven&) {
  for (const PeriodKind& kind : options.periods) {
    if (find_named(options.groupings, kind.text()))
      return fail("bad grouping {}: that is a kind of period", quote(kind.text()));
  }
  for (Grouping& grouping : options.groupings) RANKD_TRY(grouping.settle(*options.schema, options.mode));
  return {};
}

}  // namespace

std::span<const Option> Groups::options() {
  static constexpr Option kRows[] = {
      {"GROUPS",
       "groupings",
       Option::kExtendable,
       [](Options& o, Text text) { return assign(o.groupings, Grouping::parse_list(text, *o.schema)); },
       [](const Options& o) { return if_set(!o.groupings.empty(), list_text(o.groupings)); },
       {},
       settle_groups},
  };
  return kRows;
}

const std::vector<Grouping>& Groups::groupings() const { return owner().options().groupings; }

// A group and its team each take about as long to follow as the entry itself.
int64_t Groups::steps_per_entry() const { return 2 * std::ssize(groupings()); }

PeriodId Groups::as_source(PeriodId period) const {
  return owner().periods().window(period.kind) != nullptr ? PeriodId{period.kind, 0} : period;
}

Membership Groups::in_period(PeriodId period, std::string_view member) const {
  return roster_in(period, member).find(member).value_or(kNoGroups);
}

std::string Groups::group_of(PeriodId period, uint8_t grouping, std::string_view member) const {
  if (grouping >= groupings().size()) return {};
  return std::string(roster_in(as_source(period), member).group(member, grouping));
}

const Roster& Groups::roster_in(PeriodId period, std::string_view member) const {
  return keeps(period, member) ? periods_.at(period).kept : roster_;
}

bool Groups::keeps(PeriodId period, std::string_view member) const {
  const auto found = periods_.find(period);
  if (found == periods_.end() || found->second.kept.members().empty()) return false;
  return static_cast<bool>(found->second.kept.members().find(member));
}

const GroupBoards* Groups::group_boards(PeriodId period, uint8_t grouping) const {
  const auto found = periods_.find(as_source(period));
  if (found == periods_.end() || grouping >= found->second.boards.size()) return nullptr;
  return found->second.boards[grouping].get();
}

size_t Groups::InPeriod::bytes() const {
  size_t total = sizeof *this + kept.bytes() + stints.bytes();
  for (const auto& grouping : boards) total += grouping->bytes();
  return total;
}

size_t Groups::bytes() const {
  size_t total = sizeof *this + roster_.bytes();
  for (const auto& [period, groups] : periods_) total += groups.bytes();
  return total;
}

Result<Membership> Groups::read_groups(const std::vector<std::string_view>& groups) const {
  if (groups.size() > groupings().size()) return fail("the board has fewer groupings");
  Membership membership;
  std::copy(groups.begin(), groups.end(), membership.begin());
  return membership;
}

Status Groups::apply(const change::SetGroups& change, Applying& applying) {
  const Periods& periods = applying.periods;
  const Feed& feed = applying.feed;
  const auto wanted = read_groups(change.groups);
  RANKD_TRY(wanted);
  const Membership old = present(change.member);
  periods.for_each_board([&](PeriodId period, const ranking::Board& board) {
    if (!keeps(period, change.member)) move({period, board}, change.member, old, *wanted, feed);
  });
  periods.for_each_window([&](uint8_t kind, const Window& window) {
    move({{kind, 0}, window.board()}, change.member, old, *wanted, feed);
  });
  if (counts_earnings()) end_stints(change.member, old, *wanted, applying);
  if (*wanted == kNoGroups) {
    roster_.erase(change.member);
  } else {
    roster_.set(change.member, *wanted);
  }
  return {};
}

Status Groups::apply(const change::KeepGroups& change, Applying& applying) {
  RANKD_TRY(require_stored(applying.periods, change.period));
  if (!applying.periods.keeps(change.period)) return {};
  const auto wanted = read_groups(change.groups);
  RANKD_TRY(wanted);
  // What is kept for a period goes when its board does, so there must be one.
  const ranking::Board& board = applying.make_board(change.period);
  const Membership old = in_period(change.period, change.member);
  move({change.period, board}, change.member, old, *wanted, applying.feed);
  if (counts_earnings())
    share_out(change.period, change.member, periods_[change.period].stints.find(change.member), old, *wanted,
              applying.feed);
  periods_[change.period].kept.set(change.member, *wanted);
  return {};
}

void Groups::rename(std::string_view member, std::string_view name) {
  const auto copy_in = [&](Roster& roster) {
    if (const auto groups = roster.find(member)) roster.set(name, *groups);
  };
  copy_in(roster_);
  for (auto& [period, groups] : periods_) {
    copy_in(groups.kept);
    groups.stints.copy(member, name);
  }
}

void Groups::cleared(const Feed& feed) {
  if (!periods_.contains({})) return;
  drop({}, feed);
  feed.outward().announce(&Listener::boards_moved);
}

// A member may have buckets in a window that shows no entry for it, so no event tells that they have gone.
void Groups::removed(std::string_view member, bool) {
  if (!counts_earnings()) return;
  owner().periods().for_each_window([&](uint8_t kind, const Window& window) {
    if (!window.has(member)) let_go({kind, 0}, member);
  });
}

Schedule Groups::schedule() const {
  const bool behind = std::any_of(periods_.begin(), periods_.end(), [this](const auto& period) {
    const auto& boards = period.second.boards;
    return due_for_review(period.first, period.second) ||
           std::any_of(boards.begin(), boards.end(), [](const auto& grouping) { return grouping->behind(); });
  });
  return {.derived = behind ? kLongAgo : kForever};
}

void Groups::catch_up(Budget& budget, const Feed& feed) {
  for (auto& [period, groups] : periods_) {
    for (const auto& grouping : groups.boards) grouping->catch_up(budget, feed);
    review_stints(period, groups, budget, feed);
  }
}

std::vector<std::string_view> Groups::list_groups(const Roster& roster, std::string_view member) const {
  const Membership groups = *roster.find(member);
  return {groups.begin(), groups.begin() + groupings().size()};
}

void Groups::outline_first(Outline& outline) const {
  outline.add(Table{[this] { return &roster_.members(); },
                    [this](ranking::Cursor row, const Emit& emit) {
                      return emit(change::SetGroups{row.member(), list_groups(roster_, row.member())});
                    }});
}

// An archive has the groups that a period keeps for a member after that member's entry.
void Groups::outline(Nanos, Outline& outline) const {
  for (const auto& each : periods_) {
    if (each.second.kept.members().empty()) continue;
    const PeriodId period = each.first;
    outline.add(Table{
        [this, period] { return periods_.contains(period) ? &periods_.at(period).kept.members() : nullptr; },
        [this, period](ranking::Cursor row, const Emit& emit) {
          if (!owner().periods().find(period)->find(row.member())) return Status();
          return emit(
              change::KeepGroups{period, row.member(), list_groups(periods_.at(period).kept, row.member())});
        }});
  }
  for (const auto& each : periods_) {
    if (each.second.stints.members().empty()) continue;
    const PeriodId period = each.first;
    outline.add(Table{
        [this, period] {
          return periods_.contains(period) ? &periods_.at(period).stints.members() : nullptr;
        },
        [this, period](ranking::Cursor row, const Emit& emit) {
          return emit(change::SetStints{period, row.member(), periods_.at(period).stints.find(row.member())});
        }});
  }
}

void Groups::entry_changed(const Feed& feed, const EntryChange& change) {
  const PeriodId period = change.source.period;
  follow(period, change.member, change.after, feed);
  if (change.after == nullptr && owner().periods().window(period.kind) == nullptr &&
      !change.source.board.find(change.member))
    let_go(period, change.member);
}

void Groups::follow(PeriodId period, std::string_view member, const ranking::Entry* entry, const Feed& feed,
                    GroupBoards::Teams teams) {
  const Membership groups = in_period(period, member);
  update(period, groups, member, entry, feed.outward(), teams);
  if (counts_earnings())
    credit(period, member, periods_[period].stints.find(member), groups, groups, entry, feed);
}

// A member that enters an ended period anew takes its present groups.
void Groups::let_go(PeriodId period, std::string_view member) {
  const auto found = periods_.find(period);
  if (found == periods_.end()) return;
  found->second.kept.erase(member);
  found->second.stints.erase(member);
}

void Groups::entries_leaving(const Feed& feed, Source source, ranking::Range positions) {
  // What is known of hidden members stays with their entries.
  const bool has_hidden = source.board.hidden() != nullptr && !source.board.hidden()->empty();
  if (positions.size() == source.board.ranked().size() && !(has_hidden && counts_earnings())) {
    board_leaving(feed, source);
    return feed.outward().announce(&Listener::boards_moved);
  }
  ranking::Cursor entry = source.board.ranked().at(positions.from);
  for (size_t left = positions.size(); left > 0; --left, entry.advance()) {
    follow(source.period, entry.member(), nullptr, feed, GroupBoards::Teams::kLater);
    let_go(source.period, entry.member());
  }
}

void Groups::entries_loaded(const Feed& feed, Source source, ranking::Range positions) {
  ranking::Cursor loaded = source.board.ranked().at(positions.from);
  for (size_t left = positions.size(); left > 0; --left, loaded.advance()) {
    const ranking::Entry entry = source.board.schema().entry(loaded);
    follow(source.period, loaded.member(), &entry, feed, GroupBoards::Teams::kLater);
  }
}

void Groups::board_leaving(const Feed& feed, Source source) { drop(source.period, feed); }

void Groups::drop(PeriodId period, const Feed& feed) {
  auto leaving = periods_.extract(period);
  if (!leaving) return;
  for (const auto& grouping : leaving.mapped().boards) grouping->announce_leaving(feed.outward());
  const size_t bytes = leaving.mapped().bytes();
  feed.reclaimer().retire(std::move(leaving), bytes);
}

Groups::InPeriod& Groups::with_boards(PeriodId period) {
  InPeriod& groups = periods_[period];
  while (groups.boards.size() < groupings().size()) {
    groups.boards.push_back(
        std::make_unique<GroupBoards>(groupings()[groups.boards.size()], *owner().options().schema, period));
  }
  return groups;
}

void Groups::update(PeriodId period, const Membership& groups, std::string_view member,
                    const ranking::Entry* entry, const Feed& feed, GroupBoards::Teams teams) {
  if (groups == kNoGroups) return;
  const auto& boards = with_boards(period).boards;
  for (size_t grouping = 0; grouping < boards.size(); ++grouping) {
    boards[grouping]->update(groups[grouping], member, entry, feed, teams);
  }
}

void Groups::move(Source source, std::string_view member, Membership from, Membership to, const Feed& feed) {
  if (from != to && source.board.find(member)) feed.announce(&Listener::entry_changing, source, member);
  const ranking::Cursor ranked = source.board.ranked().find(member);
  if (!ranked) return;
  const ranking::Entry entry = source.board.schema().entry(ranked);
  for (size_t grouping = 0; grouping < from.size(); ++grouping) {
    if (from[grouping] == to[grouping]) from[grouping] = to[grouping] = {};
  }
  update(source.period, from, member, nullptr, feed.outward());
  update(source.period, to, member, &entry, feed.outward());
}

// The team boards point to their groupings' schemas.
void Groups::altering(Options& wanted, const Feed&) {
  std::ranges::copy(groupings(), wanted.groupings.begin());
}

void Groups::add_options_of_copy(const Part& part, Options& options) const {
  if (!part.grouping) options.groupings = groupings();
}

// The members keep the groups that they have in the part's period.
void Groups::outline_copy(const Part& part, const FindBoard& board, Outline& outline) const {
  if (part.grouping || groupings().empty()) return;
  const auto describe = [this, part](ranking::Cursor row, const Emit& emit) {
    std::vector<std::string> groups(groupings().size());
    for (size_t grouping = 0; grouping < groups.size(); ++grouping)
      groups[grouping] = find_group(owner(), part, static_cast<uint8_t>(grouping), row.member());
    if (std::ranges::all_of(groups, &std::string::empty)) return Status();
    return emit(change::SetGroups{row.member(), {groups.begin(), groups.end()}});
  };
  outline_members(board, describe, outline);
}

}  // namespace rankd::leaderboard
