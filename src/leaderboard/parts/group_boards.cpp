#include "rankd/leaderboard/parts/group_boards.h"

#include "rankd/ranking/standings.h"

namespace rankd::leaderboard {

using ranking::Entry;

GroupBoards::GroupBoards(const Grouping& grouping, const ranking::Schema& schema, PeriodId period)
    : total_(grouping.total),
      top_(grouping.top),
      schema_(&schema),
      period_(period),
      teams_(grouping.team_schema(schema)) {}

const ranking::Board* GroupBoards::find(std::string_view group) const {
  const Group* const found = groups_.find(group);
  return found != nullptr ? &found->board : nullptr;
}

void GroupBoards::update(std::string_view group, std::string_view member, const Entry* entry,
                         const Feed& feed, Teams teams) {
  Group* const found = group.empty() ? nullptr : groups_.find(group);
  if (group.empty() || (found == nullptr && entry == nullptr)) return;
  Group& changed = found != nullptr ? *found : make(group, feed);
  const ranking::Lookup lookup = changed.board.look_up(member);
  const auto before = lookup.entry ? std::optional(schema_->entry(lookup.entry)) : std::nullopt;
  const bool was_among_best = total_ == Grouping::kTop && is_among_best(changed, lookup.entry);

  group_bytes_ -= changed.bytes();
  BoardWriter writer(changed.board, period_, feed);
  if (entry != nullptr) {
    writer.put(lookup, *entry, false);
  } else {
    writer.erase(member);
  }
  if (changed.board.empty()) return remove(group, feed);
  if (changed.sum) changed.count(before, entry);
  group_bytes_ += changed.bytes();
  if (total_ == Grouping::kEarned) return;

  // A new score leaves a count of members as it is, and one that stays behind the best leaves their sum.
  if (total_ == Grouping::kMembers && before && entry != nullptr) return;
  if (total_ == Grouping::kTop && !was_among_best &&
      !is_among_best(changed, changed.board.ranked().find(member))) {
    return;
  }
  if (teams == Teams::kLater) return groups_.reorder(group, kStale);
  BoardWriter(teams_, period_, feed).update(group, team_entry(changed));
}

void GroupBoards::credit(std::string_view group, std::string_view member, const Entry* share,
                         const Feed& feed) {
  Group* team = group.empty() ? nullptr : earners_.find(group);
  if (group.empty() || (team == nullptr && share == nullptr)) return;
  if (team == nullptr) {
    team =
        &earners_.insert(group, ranking::Hash(group).shuffle(),
                         std::make_unique<Group>(Group{ranking::Board(*schema_), ranking::Total(*schema_)}));
    group_bytes_ += team->bytes();
  }
  const ranking::Lookup lookup = team->board.look_up(member);
  const auto before = lookup.entry ? std::optional(schema_->entry(lookup.entry)) : std::nullopt;
  if (share != nullptr ? before == *share : !before) return;

  // No key names the board of shares, so its changes are not announced.
  group_bytes_ -= team->bytes();
  if (share != nullptr) {
    team->board.put(lookup, *share, false);
  } else {
    team->board.erase(member);
  }
  if (team->board.empty()) {
    earners_.take(group);
    return BoardWriter(teams_, period_, feed).erase(group);
  }
  team->count(before, share);
  group_bytes_ += team->bytes();
  BoardWriter(teams_, period_, feed).update(group, team_entry(*team));
}

void GroupBoards::Group::count(const std::optional<Entry>& before, const Entry* after) {
  if (before) sum->subtract(before->score);
  if (after != nullptr) sum->add(after->score);
  latest.change(board, before ? std::optional(before->time) : std::nullopt,
                after != nullptr ? std::optional(after->time) : std::nullopt);
}

void GroupBoards::catch_up(Budget& budget, const Feed& feed) {
  for (ranking::Cursor stale = groups_.due(kStale); stale && !budget.spent(); stale = groups_.due(kStale)) {
    const std::string name(stale.member());
    BoardWriter(teams_, period_, feed).update(name, team_entry(groups_.value(stale)));
    groups_.reorder(name, ranking::Hash(name).shuffle());
    budget.spend(feed.steps_per_entry() + static_cast<int64_t>(total_ == Grouping::kTop ? top_ / 16 : 0));
  }
}

void GroupBoards::announce_leaving(const Feed& feed) const {
  if (feed.quiet()) return;
  for (ranking::Cursor group = groups_.index().first(); group; group.advance()) {
    feed.announce(&Listener::board_leaving, Source{period_, groups_.value(group).board});
  }
  feed.announce(&Listener::board_leaving, Source{period_, teams_});
}

GroupBoards::Group& GroupBoards::make(std::string_view name, const Feed& feed) {
  Group& group = groups_.insert(name, ranking::Hash(name).shuffle(),
                                std::make_unique<Group>(Group{ranking::Board(*schema_)}));
  if (total_ == Grouping::kSum || total_ == Grouping::kMean) group.sum.emplace(*schema_);
  group_bytes_ += group.bytes();
  feed.announce(&Listener::boards_moved);
  return group;
}

void GroupBoards::remove(std::string_view name, const Feed& feed) {
  const std::unique_ptr<Group> group = groups_.take(name);
  feed.announce(&Listener::board_leaving, Source{period_, group->board});
  if (total_ != Grouping::kEarned) BoardWriter(teams_, period_, feed).erase(name);
  feed.announce(&Listener::boards_moved);
}

bool GroupBoards::is_among_best(const Group& group, ranking::Cursor entry) const {
  return entry && ranking::Standings(group.board).place(entry) < top_;
}

std::optional<Entry> GroupBoards::team_entry(const Group& group) const {
  const ranking::Standings standings(group.board);
  if (total_ == Grouping::kMean) {
    if (standings.size() < top_) return std::nullopt;
    return Entry{group.sum->mean(static_cast<uint32_t>(standings.size())), group.latest.get()};
  }
  if (group.sum) return Entry{group.sum->clamped(), group.latest.get()};
  if (total_ == Grouping::kMembers) {
    Entry count;
    count.score.push_back(ranking::word_from_integer(static_cast<int64_t>(standings.size())));
    return count;
  }
  // Where less is better, a team that is short of members would win by that alone.
  if (standings.size() < top_ && !schema_->descending()) return std::nullopt;
  ranking::Total sum(*schema_);
  Nanos latest = INT64_MIN;
  standings.walk({0, std::min(top_, standings.size())}, false, ranking::RankStyle::kStrict,
                 [&](ranking::Cursor counted, size_t) {
                   const Entry entry = schema_->entry(counted);
                   sum.add(entry.score);
                   latest = std::max(latest, entry.time);
                 });
  return Entry{sum.clamped(), latest};
}

void GroupBoards::Lookahead::fetch_name(ranking::Prefetcher& prefetcher) const {
  const ranking::Hash name(name_);
  prefetcher.read(boards_->groups_.index(), name);
  if (writes_ && boards_->total_ != Grouping::kMembers) prefetcher.read(boards_->teams_.ranked(), name);
}

void GroupBoards::Lookahead::fetch_group() {
  group_ = boards_->groups_.find(name_);
  if (group_ != nullptr) prefetch_range(group_, group_ + 1);
}

const ranking::Board* GroupBoards::Lookahead::fetch_totals() const {
  if (group_ == nullptr) return nullptr;
  if (writes_ && group_->sum) {
    group_->sum->prefetch();
    group_->latest.prefetch();
  }
  return &group_->board;
}

}  // namespace rankd::leaderboard
