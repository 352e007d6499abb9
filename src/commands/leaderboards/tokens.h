#pragma once

#include "rankd/keyspace/edits/edit.h"
#include "rankd/leaderboard/tokens/tokens.h"

// How a command uses a member's `ID` tokens.
namespace rankd::commands {

// When the token was first used; none unless that was within DEDUPE.
std::optional<Nanos> token_spent_at(const keyspace::Edit& edit, std::string_view member,
                                    std::string_view token);

void spend_token(keyspace::Edit& edit, std::string_view member, std::string_view token);

}  // namespace rankd::commands
