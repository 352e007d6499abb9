#pragma once

#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {

// Decides the changes that make a member's entries what they would be had that write never been sent.
// Returns false, having emitted none, if the write is not remembered. `reserve` is told about how many
// bytes the changes take before the first is emitted, and may refuse.
//
// It undoes the member's writes from the newest back to that one, which leaves how things stood before
// it. A scratch leaderboard starts from there and takes the later writes again, each at its own moment and
// through the code that took it the first time. What the member then has there is emitted.
Result<bool> revoke(const Leaderboard& leaderboard, std::string_view member, uint64_t id, Nanos now,
                    const std::function<Status(size_t bytes)>& reserve, const Emit& emit);

}  // namespace rankd::leaderboard
