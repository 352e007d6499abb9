#include "rankd/leaderboard/league/tier.h"

#include "leaderboard/names.h"
#include "rankd/base/number.h"

namespace rankd::leaderboard {

Result<std::vector<Tier>> Tier::parse_list(std::string_view text) {
  const auto items = split_list("TIERS", text, kMaxTiers);
  RANKD_TRY(items);
  std::vector<Tier> tiers;
  for (const std::string_view item : *items) {
    const auto parts = split(item.substr(0, 2 * kMaxName), ':');
    const int64_t going_up = parts.size() == 3 ? parse_integer(parts[1]).value_or(-1) : -1;
    const int64_t going_down = parts.size() == 3 ? parse_integer(parts[2]).value_or(-1) : -1;
    if (std::min(going_up, going_down) < 0 || std::max(going_up, going_down) > kMaxCohort) {
      return fail("bad tier {} in TIERS: expected name:up:down, such as silver:7:5", quote(item));
    }
    RANKD_TRY(check_plain_name("tier", parts[0], kMaxName));
    if (find_named(tiers, parts[0])) return fail("TIERS has {} twice", quote(parts[0]));
    tiers.push_back({std::string(parts[0]), going_up, going_down});
  }
  if (tiers.front().down != 0) {
    return fail("bad TIERS: nobody can go down from the lowest tier, {}", quote(tiers.front().name));
  }
  if (tiers.back().up != 0) {
    return fail("bad TIERS: nobody can go up from the highest tier, {}", quote(tiers.back().name));
  }
  return tiers;
}

Result<uint8_t> find_tier(const std::vector<Tier>& tiers, std::string_view name) {
  if (const auto found = find_named(tiers, name)) return *found;
  std::string names;
  for (const Tier& tier : tiers) names.append(names.empty() ? "" : ", ").append(tier.name);
  return fail("the board has no tier {}: it has {}", quote(name), names.empty() ? "no TIERS" : names);
}

}  // namespace rankd::leaderboard
