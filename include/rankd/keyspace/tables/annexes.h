#pragma once

#include "rankd/base/reclaimer.h"
#include "rankd/leaderboard/annex.h"
#include "rankd/ranking/name_map.h"

namespace rankd::keyspace {

using leaderboard::Annex;

// The annexes of a database's keys. A name may have an annex and no value, once its board has emptied.
class Annexes {
 public:
  const ranking::Index& names() const { return by_key_.index(); }
  const Annex* find(std::string_view key) const { return names().empty() ? nullptr : by_key_.find(key); }
  bool knows(std::string_view key, std::string_view member, Nanos now) const {
    return find(key) != nullptr && find(key)->knows(member, now);
  }

  // This gives the key an annex if it has none.
  Status apply(std::string_view key, const leaderboard::BoardChange& change, Nanos now);
  // Calls act(annex), if the key has one.
  template <typename Act>
  void work_on(std::string_view key, Act act) {
    Annex* const annex = by_key_.find(key);
    if (annex == nullptr) return;
    act(*annex);
    requeue(key, *annex);
  }

  void drop(std::string_view key, Reclaimer& reclaimer);
  // Null if the key has none.
  std::unique_ptr<Annex> take(std::string_view key) { return by_key_.take(key); }
  // The annex of `key` takes the place of any that `name` has in `target`.
  void move(std::string_view key, Annexes& target, std::string_view name);

  void tidy(Nanos now, Budget& budget, Reclaimer& reclaimer);

 private:
  void requeue(std::string_view key, const Annex& annex);

  ranking::NameMap<Annex> by_key_;  // in the order of when they are next tidied
};

}  // namespace rankd::keyspace
