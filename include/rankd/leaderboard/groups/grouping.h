#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/ranking/schema.h"

namespace rankd::leaderboard {

// One item of `GROUPS`: a way of sorting members into groups, such as `country` or `guild:top3`.
struct Grouping {
  static constexpr size_t kMaxGroupings = 8;
  static constexpr size_t kMaxName = 64;
  static constexpr size_t kMaxGroupName = 256;
  static constexpr int kMaxTop = 1000;

  // What a team's score is made of.
  enum Total : uint8_t { kMembers, kSum, kTop };

  // Reads the value of `GROUPS` for a board with these fields.
  static Result<std::vector<Grouping>> parse_list(std::string_view text, const ranking::Schema& schema);
  std::string text() const;
  // The fields and tie rule of its team board.
  const ranking::Schema& team_schema(const ranking::Schema& members) const;
  friend bool operator==(const Grouping&, const Grouping&) = default;

  std::string name;
  Total total = kMembers;
  int top = 0;  // how many members count, for kTop
};

// A member's group in each grouping of `GROUPS`. It is empty where the member has none.
using Membership = std::array<std::string_view, Grouping::kMaxGroupings>;
inline constexpr Membership kNoGroups{};

// Refuses a name that no group can have. The empty name, which stands for no group, passes.
Status check_group_name(std::string_view group);

}  // namespace rankd::leaderboard
