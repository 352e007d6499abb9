#pragma once

#include "rankd/leaderboard/outline.h"
#include "rankd/leaderboard/parts/part.h"

namespace rankd::leaderboard {

// The copy of a part, such as `game@week:-1`, is a board of its own, with no periods and no rules.

Options options_of_copy(const Leaderboard& owner, const Part& part);
// Lists what would fill an empty board that has those options.
void outline_copy(const Leaderboard& owner, const Part& part, Outline& outline);

}  // namespace rankd::leaderboard
