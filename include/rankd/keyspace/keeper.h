#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "rankd/base/budget.h"
#include "rankd/keyspace/key.h"

namespace rankd::leaderboard {
class Annex;
}

namespace rankd::keyspace {

using leaderboard::Annex;

class Value;
struct Tables;

// Reads keys as they were at some earlier moment, and cannot begin again if one is replaced under it. So it
// is asked before anything is done to a key that no Observer hears of, and it inherits what is deleted.
class Keeper {
 public:
  // The key may be about to change. Returns whether it has still to be read, in part or whole.
  virtual bool needs(Key) = 0;
  // Reads on in the key, and returns whether it then has all of it.
  virtual bool finish(Key, Budget&) = 0;
  // The same if the work that time has made due on the key would take away what is needed. Otherwise true.
  virtual bool make_way_for_time(Key, Budget&) = 0;

  // These follow a true answer of needs(). The annex is null if the key had none.
  virtual void value_dropped(Key, const std::shared_ptr<const Value>&) = 0;
  virtual void annex_dropped(Key, const std::shared_ptr<const Annex>&) = 0;

  virtual void renamed(Key from, Key to) = 0;
  virtual void flushed(int db, const std::shared_ptr<const Tables>&) = 0;

 protected:
  ~Keeper() = default;
};

// Those of one keyspace. Mostly there are none.
class Keepers {
 public:
  void add(Keeper& keeper) { all_.push_back(&keeper); }
  void remove(Keeper& keeper) { std::erase(all_, &keeper); }
  bool empty() const { return all_.empty(); }
  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }

  // Each of them must hear the question, whatever the others answer.
  bool need(Key key) const {
    return std::ranges::count_if(all_, [&](Keeper* keeper) { return keeper->needs(key); }) > 0;
  }
  bool finish(Key key, Budget& budget) const {
    return std::ranges::all_of(all_, [&](Keeper* keeper) { return keeper->finish(key, budget); });
  }
  bool make_way_for_time(Key key, Budget& budget) const {
    return std::ranges::all_of(all_, [&](Keeper* keeper) { return keeper->make_way_for_time(key, budget); });
  }

 private:
  std::vector<Keeper*> all_;
};

}  // namespace rankd::keyspace
