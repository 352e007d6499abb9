#pragma once

// Groups and teams.

#include "model/naive/leaderboard.h"

namespace rankd::model {

// An empty `group` takes the member out. False if nothing changed.
bool set_group(Leaderboard& board, const std::string& name, const std::string& grouping,
               const std::string& group);

Board group_board(const Board& whole, const std::string& grouping, const std::string& group);
// The board of the member's own group, which is empty if it has none.
Board group_board_of(const Board& whole, const std::string& grouping, const std::string& member);
Board team_board(const Board& whole, const Grouping& grouping);

}  // namespace rankd::model
