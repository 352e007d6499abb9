#pragma once

#include <functional>

#include "rankd/leaderboard/change.h"

namespace rankd::leaderboard {

// What a change, or time, is about to do to the rows of an outline. Those who read a key in slices ask this.

class Leaderboard;

enum class Reach : uint8_t {
  kNamedRows,  // It alters only the rows that it names, which may be none.
  kRoll,       // Besides, it has the board roll, as the end of a period does.
  kUpheaval,   // Besides, it takes away other rows, but only ones that a copy of the key would lose as well.
  kWholeKey,
};

using VisitName = std::function<void(std::string_view name)>;

// Visits the names of the rows. It answers kNamedRows or kUpheaval in place of kRoll.
Reach reach_of(const Leaderboard& board, const BoardChange& change, const VisitName& visit);

// Whether the board is still working through a turn of its periods, as a window does.
bool is_turning(const Leaderboard& board);
// Whether catching up with `now` would be an upheaval, if the board is not turning already.
bool is_upheaval_due(const Leaderboard& board, Nanos now, bool with_duties);

}  // namespace rankd::leaderboard
