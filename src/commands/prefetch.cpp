#include "prefetch.h"

#include <array>

#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::commands {
namespace {

using ranking::Index;
using ranking::Mode;

// A board below this size that is being used is in the cache already.
constexpr size_t kCachedMembers = 8192;

struct Lookup {
  const ranking::Board* board = nullptr;
  ranking::Hash hash;
  // For a write: what is given, and how it applies.
  std::string_view score;
  const Mode* mode = nullptr;
  // What the steps have found so far.
  const ranking::Leaf* leaf = nullptr;
  const ranking::Word* lead = nullptr;
};

// A lookup is a chain of cache misses: slot, leaf, entry, and for a write the leaf that the entry moves
// to. Each link is started for all the lookups before any needs the next.
class Lookups {
 public:
  void add(const Lookup& lookup) {
    if (lookup.board == nullptr || lookup.board->ranked().size() < kCachedMembers) return;
    if (count_ == pending_.size()) finish();
    lookup.board->ranked().prefetch_slot(lookup.hash);
    pending_[count_++] = lookup;
  }

  void finish() {
    const auto lookups = std::span(pending_).first(std::exchange(count_, 0));
    for (Lookup& each : lookups) each.leaf = each.board->ranked().prefetch_leaf(each.hash);
    for (Lookup& each : lookups) {
      if (each.leaf != nullptr) each.lead = Index::prefetch_entry(*each.leaf, each.hash);
    }
    for (const Lookup& each : lookups) {
      if (each.mode != nullptr) prefetch_move(each);
    }
  }

 private:
  static void prefetch_move(const Lookup& write) {
    if (write.leaf != nullptr) write.leaf->prefetch_whole();
    const ranking::Schema& schema = write.board->schema();
    const auto given = schema.parse_field(
        0, schema.fields().size() > 1 ? write.score.substr(0, write.score.find('#')) : write.score);
    if (!given) return;
    write.board->ranked().prefetch_place(
        write.lead != nullptr ? write.mode->likely_lead(schema, *write.lead, *given) : *given);
  }

  std::array<Lookup, 32> pending_;
  size_t count_ = 0;
};

std::string_view argument(Request request, int position) {
  return request[position >= 0 ? position : request.size() + position];
}

}  // namespace

void prefetch(keyspace::Keyspace& keyspace, int db, std::span<const Invocation> batch) {
  keyspace::Database& database = keyspace.database(db);
  const Mode sets(Mode::kSet);
  const Mode adds(Mode::kAdd);
  Lookups lookups;
  std::optional<std::string_view> key;
  const keyspace::Leaderboard* owner = nullptr;
  for (const auto& [row, request] : batch) {
    if (row == nullptr || row->prefetch.member == 0 || !row->accepts(request.size())) continue;
    if (key != request[1]) owner = database.peek(key.emplace(request[1]));
    if (owner == nullptr) continue;

    const Prefetch& where = row->prefetch;
    Lookup lookup{owner->find(owner->first_place()), ranking::Hash(argument(request, where.member))};
    if (where.score != 0) {
      lookup.score = argument(request, where.score);
      lookup.mode = where.write == Prefetch::kSets   ? &sets
                    : where.write == Prefetch::kAdds ? &adds
                                                     : &owner->options().mode;
    }
    lookups.add(lookup);
    for (size_t kind = 1; where.score != 0 && kind < owner->options().periods.size(); ++kind) {
      lookup.board = owner->find(owner->periods()->current(kind));
      lookups.add(lookup);
    }
  }
  lookups.finish();
}

}  // namespace rankd::commands
