#pragma once

#include <span>
#include <vector>

#include "rankd/leaderboard/parts/grouping.h"

namespace rankd::leaderboard {

// The ways in which a board's members are sorted into groups, each of which gives it more parts. The feature
// that lists a grouping here also fills its boards.
struct PartOptions {
  std::vector<Grouping> groupings;
  // These come after the others, and hold in the first kind of period only.
  std::span<const Grouping> round_groupings;
};

}  // namespace rankd::leaderboard
