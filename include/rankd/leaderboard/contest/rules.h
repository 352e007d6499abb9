#pragma once

#include "rankd/leaderboard/options.h"

namespace rankd::leaderboard {

// Refuses a score write whose time is `time`, and which arrives at `now`, if it is early or late by
// OPENS and CLOSES, too far ahead of the clock, or outside ACCEPT.
Status check_rules(const Options& options, const ranking::Score& score, Nanos time, Nanos now);

// Refuses the write of a member that has spent so many of its ATTEMPTS.
Status check_attempts(const Options& options, std::string_view member, int64_t spent);

// From when the board takes no more score writes at all; kForever if it has no CLOSES.
inline Nanos final_at(const Options& options) {
  return options.closes ? later_by(*options.closes, options.grace) : kForever;
}

}  // namespace rankd::leaderboard
