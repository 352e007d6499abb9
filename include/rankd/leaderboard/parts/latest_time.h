#pragma once

#include <vector>

#include "rankd/ranking/board.h"

namespace rankd::leaderboard {

// The latest time of any entry on a board whose entries come and go.
//
// An index by time would double a group's memory. This keeps only the latest times, about one in 64,
// and no time that it lacks is later than any that it has. It reads the board through only when all of
// those have gone, which takes so many removals that each pays for a constant part of the reading.
class LatestTime {
 public:
  // Call it after one entry of the board has changed, with that entry's old time and its new one.
  void change(const ranking::Board& board, std::optional<Nanos> before, std::optional<Nanos> after);
  // The board must not be empty.
  Nanos get() const { return latest_.back(); }
  size_t bytes() const { return latest_.capacity() * sizeof(Nanos); }
  void prefetch() const { prefetch_bytes(latest_.data()); }

 private:
  std::vector<Nanos> latest_;  // in rising order
};

}  // namespace rankd::leaderboard
