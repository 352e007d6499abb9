#pragma once

#include <span>

#include "rankd/keyspace/edits/edit.h"

// Committing what leaderboard/matches/match_plans.h has planned, with the events that it causes. Each
// finishes the edit. The one refusal is that the log has no room, which changes nothing.
namespace rankd::commands {

Status commit_match(keyspace::Edit& edit, const leaderboard::Changes& changes,
                    std::span<const std::string_view> members);

// Each member whose record it changes gets a `correction` event with that action.
Status commit_match_correction(keyspace::Edit& edit, const leaderboard::Changes& changes,
                               std::string_view action);

}  // namespace rankd::commands
