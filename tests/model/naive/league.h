#pragma once

// Seats, cohorts and the moves between tiers.

#include "model/naive/leaderboard.h"

namespace rankd::model {

// Gives the member a seat in the current round, in place of any that it has.
void give_seat(Leaderboard& board, Member& member);

// `up`, `stay` or `down`, if the round ended with the cohort in that order.
std::string move_for(const Options& options, size_t tier, const Standings& cohort, const std::string& member);

void end_round(Leaderboard& board, int64_t round);

}  // namespace rankd::model
