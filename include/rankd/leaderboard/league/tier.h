#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"

namespace rankd::leaderboard {

// One item of `TIERS`, such as `silver:7:5`.
struct Tier {
  static constexpr size_t kMaxTiers = 32;
  static constexpr size_t kMaxName = 64;
  static constexpr int64_t kMaxCohort = 1'000'000;

  // Reads the value of `TIERS`, lowest first.
  static Result<std::vector<Tier>> parse_list(std::string_view text);
  std::string text() const { return fmt::format("{}:{}:{}", name, up, down); }

  std::string name;
  // How many members of a full cohort go up a tier when a round ends, and how many go down.
  int64_t up = 0;
  int64_t down = 0;
};

// The position of the tier that has this name, in any letter case. The error lists the tiers that there are.
Result<uint8_t> find_tier(const std::vector<Tier>& tiers, std::string_view name);

}  // namespace rankd::leaderboard
