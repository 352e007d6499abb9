#pragma once

#include <functional>

#include "rankd/leaderboard/matches/matches.h"

namespace rankd::leaderboard::matches {

// Which of the remembered matches a reader wants.
struct MatchFilter {
  std::optional<PeriodId> period;
  std::optional<std::string_view> member;
  std::optional<std::string_view> versus;  // on another side than `member`
  uint64_t before = UINT64_MAX;            // an id
  std::optional<Serial> resume_at;         // what an earlier call has returned
};

// Calls `visit` with each, newest first, for as long as it returns true. It stops once it has looked at
// `most_looks` matches, and then returns the serial of the next.
std::optional<Serial> list_matches(const Matches& matches, const MatchFilter& filter, Nanos now,
                                   size_t most_looks,
                                   const std::function<bool(const RememberedMatch&)>& visit);

}  // namespace rankd::leaderboard::matches
