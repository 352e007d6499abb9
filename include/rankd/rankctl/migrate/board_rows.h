#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rankd/rankctl/boards/entries.h"
#include "rankd/rankctl/migrate/target.h"

namespace rankd::rankctl {

// This holds all entries of one board in rankd, hidden ones too, column by column and in no order.
struct BoardRows {
  Strings members;
  Strings scores;              // Each has all its fields, as rankd prints them.
  std::vector<int64_t> ranks;  // A hidden member has 0.
  std::vector<Millis> times;
  size_t with_metadata = 0;
  std::optional<Millis> expires_at;

  size_t size() const { return members.size(); }
};

// Finds every member that stays throughout the reading, however the standings move meanwhile.
Result<std::vector<BoardRows>> read_boards(Connection& rankd, std::span<const Placement> placements);

}  // namespace rankd::rankctl
