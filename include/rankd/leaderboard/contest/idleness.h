#pragma once

#include <string>
#include <vector>

#include "rankd/leaderboard/change.h"
#include "rankd/leaderboard/durations.h"
#include "rankd/ranking/board.h"

namespace rankd::leaderboard {

// Since when each member of a board with `IDLE` has had no score write.
//
// Setting the option on a large board takes no time: whoever is there already has no record, and counts
// from that moment. Those who still have none when it falls due are found by a scan of the board.
class Idleness {
 public:
  // `unrecorded_since` is when the option was set, or kForever if the board was empty then.
  explicit Idleness(Nanos unrecorded_since = kForever) : unrecorded_since_(unrecorded_since) {}

  // For a member that has an entry.
  Nanos since(std::string_view member) const;
  // The earliest of those times; kForever if there is none.
  Nanos oldest() const;
  // The members that have a record, longest idle first.
  const ranking::Index& members() const { return records_; }

  void apply(const change::Touch& touch);
  void erase(std::string_view member) { records_.erase(member); }
  void rename(std::string_view member, std::string_view name);

  // Gives a few of the members that have been idle since `cutoff` or before, which the caller erases.
  // It may give none and yet have advanced: oldest() says when there are no more.
  std::vector<std::string> take_overdue(const ranking::Board& board, Nanos cutoff);

  Status describe(const ranking::Board& board, const Emit& emit) const;

 private:
  ranking::Index records_{{.words = 1, .ordered = 1, .scored = 1}};
  Nanos unrecorded_since_;
  bool scanning_hidden_ = false;
  uint64_t scan_cursor_ = 0;
};

}  // namespace rankd::leaderboard
