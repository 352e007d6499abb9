#pragma once

#include <algorithm>
#include <functional>
#include <string_view>
#include <vector>

#include "rankd/keyspace/changes/change.h"

namespace rankd::keyspace {

// Hears what happens to all the keys of a keyspace. To follow one name, use a Watch instead.
//
// It is called in the middle of a command or a change, so it may only take note.
class Observer {
 public:
  // A command has looked the key up. What views read is not told.
  virtual void looked_up(Key) {}
  // The change is about to be applied, whether it comes from a command, from time, a log or a primary.
  virtual void changing(Key, const Change&) {}
  // Whether it points into the key's leaderboard, which must then not be packed.
  virtual bool holds(Key) const { return false; }

 protected:
  ~Observer() = default;
};

// Those of one keyspace. Each must be removed before it is destroyed.
class Observers {
 public:
  using OnFinal = std::function<void(Key board, std::string_view final_key)>;

  void add(Observer& observer) { all_.push_back(&observer); }
  void remove(Observer& observer) { std::erase(all_, &observer); }
  // It hears that a period such as `game@week:2026-W10` has become final, or that a board's CLOSES and GRACE
  // have passed. It is no Observer, since every lookup and every write pays for each of those.
  void on_final(OnFinal listener) { on_final_ = std::move(listener); }

  void tell_lookup(Key key) const {
    for (Observer* const observer : all_) observer->looked_up(key);
  }
  template <typename Kind>
  void tell_change(Key key, const Kind& change) const {
    for (Observer* const observer : all_) observer->changing(key, change);
  }
  void tell_final(Key board, std::string_view final_key) const {
    if (on_final_) on_final_(board, final_key);
  }
  bool hold(Key key) const {
    return std::ranges::any_of(all_, [&](const Observer* observer) { return observer->holds(key); });
  }

 private:
  std::vector<Observer*> all_;
  OnFinal on_final_;
};

// Passes each change on to a function, for as long as it lasts.
class Tap final : private Observer {
 public:
  using Hear = std::function<void(Key, const Change&)>;

  Tap(Observers& observers, Hear hear) : observers_(observers), hear_(std::move(hear)) {
    observers_.add(*this);
  }
  Tap(const Tap&) = delete;
  ~Tap() { observers_.remove(*this); }

 private:
  void changing(Key key, const Change& change) override { hear_(key, change); }

  Observers& observers_;
  Hear hear_;
};

// Visits the names in that database which the change may make, alter or remove. Returns false if it is all.
template <typename Visit>
bool visit_changing_names(int db, Key key, const Change& change, Visit visit) {
  if (const auto* const rename = std::get_if<change::Rename>(&change); rename != nullptr && rename->db == db)
    visit(rename->name);
  if (key.db != db || std::holds_alternative<change::Advance>(change)) return true;
  if (std::holds_alternative<change::Flush>(change)) return false;
  visit(key.name);
  return true;
}

}  // namespace rankd::keyspace
