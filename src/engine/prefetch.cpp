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

// The first word of the score that a request writes, if it is a valid one.
std::optional<ranking::Word> first_word(const ranking::Schema& schema, std::string_view score) {
  return schema.parse_field(0, schema.fields().size() > 1 ? score.substr(0, score.find('#')) : score);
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

void prefetch_member(ranking::Prefetcher& prefetcher, const keyspace::Value& value, const Prefetch& where,
                     Request request) {
  static const ranking::Mode sets(ranking::Mode::kSet);
  static const ranking::Mode adds(ranking::Mode::kAdd);
  const ranking::Hash member(argument(request, where.member));
  const auto fetch = [&](const ranking::Board& board, const keyspace::Options& options) {
    if (where.score == 0) return prefetcher.read(board.ranked(), member);
    const ranking::Mode& mode = where.write == Prefetch::kSets   ? sets
                                : where.write == Prefetch::kAdds ? adds
                                                                 : options.mode;
    if (const auto given = first_word(board.schema(), argument(request, where.score)))
      prefetcher.write(board, member, mode, *given);
  };

  if (const auto* const plain = value.as<keyspace::PlainBoard>())
    return fetch(plain->board(), plain->options());
  if (const auto* const view = value.as<keyspace::View>())
    return prefetcher.read(view->board().ranked(), member);
  const auto* const owner = value.as<Leaderboard>();
  if (owner == nullptr) return;
  const size_t kinds = where.score != 0 ? owner->periods().series().size() : 1;
  for (size_t kind = 0; kind < kinds; ++kind) {
    const ranking::Board* const board =
        owner->periods().find(owner->periods().current(static_cast<uint8_t>(kind)));
    if (board != nullptr) fetch(*board, owner->options());
  }
  prefetch_records(prefetcher, *owner, member, where.score != 0);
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
  for (const auto& [command, request] : batch) {
    if (command == nullptr || command->prefetch.member == 0 || !command->accepts(request.size())) continue;
    if (const keyspace::Value* const value = keys.peek(request[1]))
      prefetch_member(prefetcher, *value, command->prefetch, request);
  }
  prefetcher.finish();
}

}  // namespace rankd::engine
