#include "prefetch.h"

#include <array>

#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/ranking/prefetcher.h"

namespace rankd::engine {
namespace {

using keyspace::Leaderboard;

std::string_view argument(Request request, int position) {
  return request[position >= 0 ? position : request.size() + position];
}

// The first word of the score that a request writes. Any word will do for a score that will be refused.
ranking::Word first_word(const ranking::Schema& schema, std::string_view score) {
  if (schema.fields().size() > 1) score = score.substr(0, score.find('#'));
  return schema.parse_field(0, score).value_or(0);
}

// The tables beside its boards in which a leaderboard looks a member up.
void prefetch_records(ranking::Prefetcher& prefetcher, const Leaderboard& owner, ranking::Hash member,
                      bool writes) {
  const keyspace::Options& options = owner.options();
  const int64_t period = owner.periods().current(0).number;
  const auto fetch = [&](const ranking::Index* index) {
    if (index != nullptr) prefetcher.read(*index, member);
  };
  if (!options.groupings.empty()) fetch(&owner.groups().roster().members());
  if (options.is_league()) fetch(owner.league().seated(period));
  if (!writes) return;
  if (options.attempts != 0) fetch(owner.attempts().members(period));
  if (options.idle != 0) fetch(&owner.idleness().members());
  if (options.history != 0) fetch(&owner.history().members());
}

// One request on one member, and the prefetcher that its places go to.
struct Access {
  Access(ranking::Prefetcher& into, const Invocation& invocation)
      : prefetcher(into),
        where(invocation.command->prefetch),
        request(invocation.request),
        name(argument(request, where.member)),
        member(name) {}

  bool writes() const { return where.score != 0; }
  void fetch(const ranking::Board* board, const keyspace::Options& options) const {
    static const ranking::Mode sets(ranking::Mode::kSet);
    static const ranking::Mode adds(ranking::Mode::kAdd);
    if (board == nullptr) return;
    if (!writes()) return prefetcher.read(board->ranked(), member);
    const ranking::Mode& mode = where.write == Prefetch::kSets   ? sets
                                : where.write == Prefetch::kAdds ? adds
                                                                 : options.mode;
    prefetcher.write(*board, member, mode, first_word(board->schema(), argument(request, where.score)));
  }

  ranking::Prefetcher& prefetcher;
  const Prefetch& where;
  Request request;
  std::string_view name;
  ranking::Hash member;
};

void prefetch_member(const Access& access, const keyspace::Value& value) {
  if (const auto* const plain = value.as<keyspace::PlainBoard>())
    return access.fetch(&plain->board(), plain->options());
  if (const auto* const view = value.as<keyspace::View>())
    return access.prefetcher.read(view->board().ranked(), access.member);
  const auto* const owner = value.as<Leaderboard>();
  if (owner == nullptr) return;
  const size_t kinds = access.writes() ? owner->periods().series().size() : 1;
  for (size_t kind = 0; kind < kinds; ++kind) {
    access.fetch(owner->periods().find(owner->periods().current(static_cast<uint8_t>(kind))),
                 owner->options());
  }
  prefetch_records(access.prefetcher, *owner, access.member, access.writes());
}

// The member's places on the boards of its groups. A read goes to one only if it ends in WITHIN.
void prefetch_groups(const Access& access, const Leaderboard& owner) {
  const keyspace::Options& options = owner.options();
  const bool is_within = equals_ignoring_case(argument(access.request, -2), "WITHIN");
  if (!access.writes() && !is_within) return;
  const leaderboard::PeriodId period = owner.periods().current(0);
  for (size_t position = 0; position < count_groupings(options); ++position) {
    const auto grouping = static_cast<uint8_t>(position);
    if (!access.writes() && grouping_at(options, grouping).name != access.request.back()) continue;
    const std::string group = find_group(owner, period, grouping, access.name);
    access.fetch(find_board(owner, {period, grouping, group}), options);
  }
}

void prefetch_keys(const keyspace::KeyTable& keys, std::span<const Invocation> batch) {
  if (keys.index().size() < ranking::Prefetcher::kCachedMembers) return;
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

}  // namespace

void prefetch(keyspace::Keyspace& keyspace, int db, std::span<const Invocation> batch) {
  const keyspace::KeyTable& keys = keyspace.database(db).keys();
  prefetch_keys(keys, batch);
  ranking::Prefetcher prefetcher;
  // A member's groups are known only once the first pass has fetched them.
  std::vector<std::pair<Access, const Leaderboard*>> grouped;
  for (const Invocation& invocation : batch) {
    const auto& [command, request] = invocation;
    if (command == nullptr || command->prefetch.member == 0 || !command->accepts(request.size())) continue;
    const keyspace::Value* const value = keys.peek(request[1]);
    if (value == nullptr) continue;
    const Access access(prefetcher, invocation);
    prefetch_member(access, *value);
    const auto* const owner = value->as<Leaderboard>();
    if (owner != nullptr && count_groupings(owner->options()) > 0) grouped.emplace_back(access, owner);
  }
  prefetcher.finish();
  for (const auto& [access, owner] : grouped) prefetch_groups(access, *owner);
  prefetcher.finish();
}

}  // namespace rankd::engine
