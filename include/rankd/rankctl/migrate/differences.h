#pragma once

// Compares one key at the source with the same key in rankd.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/rankctl/migrate/board_rows.h"
#include "rankd/rankctl/migrate/key_copy.h"
#include "rankd/rankctl/migrate/scores.h"

namespace rankd::rankctl {

// A member, or a hash's field, that the two sides disagree on. The views point into what was compared.
struct Difference {
  std::string_view name;
  std::optional<ConvertedScore> at_source;  // A side that lacks it has no score or value.
  std::optional<std::string_view> in_rankd;
};

// Fails if the board cannot hold one of the source's scores. A member that a full board has no room
// for, because of its CAP, is no difference.
Result<std::vector<Difference>> compare_board(const KeyCopy& source, const Target& board,
                                              const BoardRows& rows, ScoreConverter& scores);

// Compares two strings, two hashes or two sets. A string is like a hash with one nameless field.
std::vector<Difference> compare_values(const KeyCopy& source, const KeyCopy& in_rankd);

// The two are read at different moments, so they may be a little apart.
bool is_same_expiry(std::optional<Millis> left, std::optional<Millis> right);

}  // namespace rankd::rankctl
