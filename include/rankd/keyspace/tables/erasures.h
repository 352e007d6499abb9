#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <string>

#include "rankd/keyspace/changes/change.h"

namespace rankd::keyspace {

// What has been erased in the log, and is still being erased from memory: long ranges, and members' entries
// in many past periods. Hiding or unhiding members in many periods is put off in the same way. Their keys are
// behind until that is done, so nobody sees half of it. A replica does the same with the same change, and a
// snapshot holds what is left to do.
class Erasures {
 public:
  struct Entries {
    leaderboard::PeriodId first;
    int64_t last = 0;
    std::string member;

    change::EraseEntries as_change() const { return {first, last, member}; }
  };
  struct Hiding {
    std::string member;
    bool hidden = false;

    change::SetHidden as_change() const { return {member, hidden}; }
  };
  // A key has only one of the three at a time.
  struct Pending {
    std::deque<change::EraseRange> ranges;
    std::deque<Entries> entries;
    std::deque<Hiding> hidings;
  };
  // A range of up to this many entries is erased on the spot, and so is a member in up to so many periods.
  static constexpr uint64_t kMostAtOnce = 256;
  static constexpr int64_t kMostPeriodsAtOnce = 8;

  bool empty() const { return by_key_.empty(); }
  // Null if the key has none.
  const Pending* find(std::string_view key) const {
    const auto found = by_key_.find(key);
    return found != by_key_.end() ? &found->second : nullptr;
  }
  // There must be one.
  std::string first_key() const { return by_key_.begin()->first; }

  void add(std::string_view key, const change::EraseRange& range) {
    by_key_[std::string(key)].ranges.push_back(range);
  }
  void add(std::string_view key, const change::EraseEntries& erase) {
    by_key_[std::string(key)].entries.push_back({erase.first, erase.last, std::string(erase.member)});
  }
  void add(std::string_view key, const change::SetHidden& set) {
    by_key_[std::string(key)].hidings.push_back({std::string(set.member), set.hidden});
  }
  void drop(std::string_view key) {
    if (!empty()) by_key_.erase(std::string(key));
  }
  void move(std::string_view key, Erasures& target, std::string_view name) {
    if (auto taken = by_key_.extract(std::string(key)))
      target.by_key_.emplace(name, std::move(taken.mapped()));
  }
  // Takes a short piece off the end of the key's first range, which leaves the other positions as they are.
  change::EraseRange take_positions(std::string_view key) {
    constexpr uint64_t kPiece = 32;
    auto& ranges = by_key_.find(key)->second.ranges;
    change::EraseRange piece = ranges.front();
    piece.from = piece.to - std::min(kPiece, piece.to - piece.from);
    ranges.front().to = piece.from;
    if (ranges.front().from == piece.from) ranges.pop_front();
    if (ranges.empty()) drop(key);
    return piece;
  }

  // Takes the next few periods of the key's first member.
  Entries take_periods(std::string_view key) {
    constexpr int64_t kPiece = 256;
    auto& entries = by_key_.find(key)->second.entries;
    Entries piece = entries.front();
    piece.last = std::min(piece.last, piece.first.number + kPiece - 1);
    entries.front().first.number = piece.last + 1;
    if (entries.front().last == piece.last) entries.pop_front();
    if (entries.empty()) drop(key);
    return piece;
  }
  Hiding take_hiding(std::string_view key) {
    auto& hidings = by_key_.find(key)->second.hidings;
    Hiding first = std::move(hidings.front());
    hidings.pop_front();
    if (hidings.empty()) drop(key);
    return first;
  }

 private:
  std::map<std::string, Pending, std::less<>> by_key_;
};

}  // namespace rankd::keyspace
