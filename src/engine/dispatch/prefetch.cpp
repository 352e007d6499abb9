#include "prefetch.h"

#include <array>

#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/leaderboard/parts/group_boards.h"
#include "rankd/ranking/prefetcher.h"

namespace rankd::engine {
namespace {

using keyspace::Leaderboard;
using ranking::Prefetcher;

std::string_view argument(Request request, int position) {
  return request[position >= 0 ? position : request.size() + position];
}

// The first word of the score that a request writes. Any word will do for a score that will be refused.
ranking::Word first_word(const ranking::Schema& schema, std::string_view score) {
  if (schema.fields().size() > 1) score = score.substr(0, score.find('#'));
  return schema.parse_field(0, score).value_or(0);
}

// The tables beside its boards in which a leaderboard looks a member up.
void prefetch_records(Prefetcher& prefetcher, const Leaderboard& owner, ranking::Hash member, bool writes) {
  for (const auto& feature : owner.features()) {
    if (const ranking::Index* const table = feature->table_for(writes)) prefetcher.read(*table, member);
  }
}

// One request on one member.
struct Access {
  explicit Access(const Invocation& invocation)
      : where(invocation.command->prefetch),
        request(invocation.request),
        name(argument(request, where.member)),
        member(name) {}

  bool writes() const { return where.score != 0; }
  void fetch(Prefetcher& prefetcher, const ranking::Board* board, const keyspace::Options& options) const {
    static const ranking::Mode sets(ranking::Mode::kSet);
    static const ranking::Mode adds(ranking::Mode::kAdd);
    if (board == nullptr) return;
    if (!writes()) return prefetcher.read(board->ranked(), member);
    const ranking::Mode& mode = where.write == Prefetch::kSets   ? sets
                                : where.write == Prefetch::kAdds ? adds
                                                                 : options.mode;
    prefetcher.write(*board, member, mode, first_word(board->schema(), argument(request, where.score)));
  }

  const Prefetch& where;
  Request request;
  std::string_view name;
  ranking::Hash member;
};

void prefetch_member(Prefetcher& prefetcher, const Access& access, const keyspace::Value& value) {
  if (const auto* const plain = value.as<keyspace::PlainBoard>())
    return access.fetch(prefetcher, &plain->board(), plain->options());
  if (const auto* const view = value.as<keyspace::View>())
    return prefetcher.read(view->board().ranked(), access.member);
  const auto* const owner = value.as<Leaderboard>();
  if (owner == nullptr) return;
  const size_t kinds = access.writes() ? owner->periods().series().size() : 1;
  for (size_t kind = 0; kind < kinds; ++kind) {
    access.fetch(prefetcher, owner->periods().find(owner->periods().current(static_cast<uint8_t>(kind))),
                 owner->options());
  }
  prefetch_records(prefetcher, *owner, access.member, access.writes());
}

// A write moves the member in the views above its board too. Where it will land there is not known yet.
void prefetch_view(Prefetcher& prefetcher, const Access& access, const keyspace::Value& value,
                   const keyspace::ViewGraph& views) {
  const auto* const owner = value.as<Leaderboard>();
  const ranking::Board* const board =
      owner != nullptr ? owner->periods().find(owner->periods().current(0)) : value.stored_board({});
  if (const ranking::Board* const reader = board != nullptr ? views.some_reader(*board) : nullptr)
    prefetcher.read(reader->ranked(), access.member);
}

// A request on a board with groupings.
struct GroupedAccess {
  Access access;
  const Leaderboard* owner;
};

// A member's place on the board of one of its groups.
struct GroupPlace {
  const GroupedAccess* grouped;
  leaderboard::GroupBoards::Lookahead group;
};

// A read goes to a group's board only if it ends in WITHIN.
void add_group_places(const GroupedAccess& grouped, std::vector<GroupPlace>& places) {
  const auto& [access, owner] = grouped;
  const keyspace::Options& options = owner->options();
  if (!access.writes() && !equals_ignoring_case(argument(access.request, -2), "WITHIN")) return;
  const leaderboard::PeriodId period = owner->periods().current(0);
  const ranking::Board* const whole = owner->periods().find(period);
  if (whole == nullptr || whole->ranked().size() < Prefetcher::kCachedMembers) return;
  for (size_t position = 0; position < count_groupings(options); ++position) {
    const auto grouping = static_cast<uint8_t>(position);
    if (!access.writes() && grouping_at(options, grouping).name != access.request.back()) continue;
    if (const auto* const boards = find_group_boards(*owner, period, grouping)) {
      places.push_back(
          {&grouped, {*boards, find_group(*owner, period, grouping, access.name), access.writes()}});
    }
  }
}

void prefetch_groups(std::span<const GroupedAccess> accesses) {
  std::vector<GroupPlace> places;
  for (const GroupedAccess& grouped : accesses) add_group_places(grouped, places);
  Prefetcher names;
  for (const GroupPlace& place : places) place.group.fetch_name(names);
  names.finish();
  for (GroupPlace& place : places) place.group.fetch_group();
  Prefetcher members(Prefetcher::Scope::kAll);
  for (const auto& [grouped, group] : places)
    grouped->access.fetch(members, group.fetch_totals(), grouped->owner->options());
  members.finish();
}

void prefetch_keys(const keyspace::KeyTable& keys, std::span<const Invocation> batch) {
  if (keys.index().size() < Prefetcher::kCachedMembers) return;
  std::array<ranking::Hash, 64> names;
  size_t count = 0;
  std::string_view last;
  for (const auto& [command, request] : batch.first(std::min(batch.size(), names.size()))) {
    if (command == nullptr || command->keys.first != 1 || request.size() < 2 || same_bytes(last, request[1]))
      continue;
    names[count++] = ranking::Hash(last = request[1]);
  }
  if (count > 1) keys.prefetch({names.data(), count});
}

// The key's value, or null if a request on it has nothing to fetch.
const keyspace::Value* value_to_fetch(const keyspace::KeyTable& keys, const keyspace::ViewGraph& views,
                                      std::string_view key) {
  const keyspace::Value* const value = keys.peek(key);
  const auto* const plain = value != nullptr && views.empty() ? value->as<keyspace::PlainBoard>() : nullptr;
  return plain != nullptr && plain->board().ranked().size() < Prefetcher::kCachedMembers ? nullptr : value;
}

}  // namespace

void prefetch(keyspace::Keyspace& keyspace, int db, std::span<const Invocation> batch) {
  const keyspace::KeyTable& keys = keyspace.database(db).keys();
  const keyspace::ViewGraph& views = keyspace.database(db).contents().views();
  prefetch_keys(keys, batch);
  Prefetcher prefetcher;
  // A member's groups are known only once the first pass has fetched them.
  std::vector<GroupedAccess> grouped;
  const std::string_view* key = nullptr;
  const keyspace::Value* value = nullptr;
  for (const Invocation& invocation : batch) {
    const auto& [command, request] = invocation;
    if (command == nullptr || command->prefetch.member == 0 || !command->accepts(request.size())) continue;
    if (key == nullptr || !same_bytes(*key, request[1])) value = value_to_fetch(keys, views, request[1]);
    key = &request[1];
    if (value == nullptr) continue;
    const Access access(invocation);
    prefetch_member(prefetcher, access, *value);
    if (!views.empty() && access.writes()) prefetch_view(prefetcher, access, *value, views);
    const auto* const owner = value->as<Leaderboard>();
    if (owner != nullptr && count_groupings(owner->options()) > 0) grouped.push_back({access, owner});
  }
  prefetcher.finish();
  if (!grouped.empty()) prefetch_groups(grouped);
}

}  // namespace rankd::engine
