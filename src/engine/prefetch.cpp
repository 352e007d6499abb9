#include "prefetch.h"

#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/ranking/prefetcher.h"

namespace rankd::engine {
namespace {

std::string_view argument(Request request, int position) {
  return request[position >= 0 ? position : request.size() + position];
}

void prefetch_write(ranking::Prefetcher& prefetcher, const keyspace::Leaderboard& owner, ranking::Hash member,
                    const ranking::Mode& mode, std::string_view score) {
  const ranking::Schema& schema = *owner.options().schema;
  const auto given =
      schema.parse_field(0, schema.fields().size() > 1 ? score.substr(0, score.find('#')) : score);
  if (!given) return;
  if (owner.periods() == nullptr) return prefetcher.write(owner.board(), member, mode, *given);
  for (size_t kind = 0; kind < owner.options().periods.size(); ++kind) {
    const ranking::Board* const board = owner.find(owner.periods()->current(kind));
    if (board != nullptr) prefetcher.write(*board, member, mode, *given);
  }
}

}  // namespace

void prefetch(keyspace::Keyspace& keyspace, int db, std::span<const Invocation> batch) {
  const ranking::Mode sets(ranking::Mode::kSet);
  const ranking::Mode adds(ranking::Mode::kAdd);
  ranking::Prefetcher prefetcher;
  std::optional<std::string_view> key;
  const keyspace::Leaderboard* owner = nullptr;
  for (const auto& [command, request] : batch) {
    if (command == nullptr || command->prefetch.member == 0 || !command->accepts(request.size())) continue;
    if (key != request[1]) owner = keyspace.database(db).peek(key.emplace(request[1]));
    if (owner == nullptr) continue;

    const Prefetch& where = command->prefetch;
    const ranking::Hash member(argument(request, where.member));
    if (where.score != 0) {
      const ranking::Mode& mode = where.write == Prefetch::kSets   ? sets
                                  : where.write == Prefetch::kAdds ? adds
                                                                   : owner->options().mode;
      prefetch_write(prefetcher, *owner, member, mode, argument(request, where.score));
    } else if (const ranking::Board* const board = owner->find(owner->first_place())) {
      prefetcher.read(*board, member);
    }
  }
  prefetcher.finish();
}

}  // namespace rankd::engine
