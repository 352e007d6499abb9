#include "prefetch.h"

#include <array>

#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::commands {
namespace {

// Lookups whose steps are taken together. A member's leaf is known only once its slot has arrived.
class Lookups {
 public:
  void add(const ranking::Board* board, ranking::Hash hash, bool writing) {
    if (board == nullptr) return;
    if (count_ == pending_.size()) finish();
    board->ranked().prefetch_slot(hash);
    pending_[count_++] = {&board->ranked(), hash, writing};
  }

  void finish() {
    for (const Lookup& each : std::span(pending_).first(std::exchange(count_, 0))) {
      each.index->prefetch_leaf(each.hash,
                                each.writing ? ranking::Leaf::kTypicalBytes : ranking::Leaf::kLookupBytes);
    }
  }

 private:
  struct Lookup {
    const ranking::Index* index;
    ranking::Hash hash;
    bool writing;
  };

  std::array<Lookup, 32> pending_;
  size_t count_ = 0;
};

}  // namespace

void prefetch(keyspace::Keyspace& keyspace, int db, std::span<const Invocation> batch) {
  if (batch.size() < 2) return;
  Lookups lookups;
  std::optional<std::string_view> key;
  const keyspace::Leaderboard* owner = nullptr;
  for (const auto& [row, request] : batch) {
    if (row == nullptr || row->prefetch == 0 || !row->accepts(request.size())) continue;
    if (key != request[1]) owner = keyspace.database(db).peek(key.emplace(request[1]));
    if (owner == nullptr) continue;
    const ranking::Hash hash(row->prefetch > 0 ? request[row->prefetch] : request.back());
    const bool writing = (row->flags & kWrite) != 0;
    lookups.add(owner->find(owner->first_place()), hash, writing);
    for (size_t kind = 1; writing && kind < owner->options().periods.size(); ++kind) {
      lookups.add(owner->find(owner->periods()->current(kind)), hash, writing);
    }
  }
  lookups.finish();
}

}  // namespace rankd::commands
