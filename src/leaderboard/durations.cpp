#include "rankd/leaderboard/durations.h"

#include <array>

#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/calendar/calendar.h"

namespace rankd::leaderboard {
namespace {

constexpr std::array<std::pair<char, Nanos>, 4> kDurationUnits = {
    {{'d', kDay}, {'h', kHour}, {'m', kMinute}, {'s', kSecond}}};
constexpr Nanos kLongestDuration = 36'500 * kDay;

}  // namespace

Result<Nanos> parse_duration(std::string_view what, std::string_view text, Nanos least) {
  if (text == "0" && least == 0) return 0;
  for (const auto& [letter, unit] : kDurationUnits) {
    if (text.empty() || to_lower(text.back()) != letter) continue;
    const int64_t count = parse_integer(text.substr(0, text.size() - 1)).value_or(-1);
    if (count >= 0 && count <= kLongestDuration / unit && count * unit >= least) return count * unit;
  }
  return fail("bad {} {}: expected a duration such as 90s, 15m, 12h or 7d, from {}s to {}d", what,
              quote(text), least / kSecond, kLongestDuration / kDay);
}

Result<Nanos> parse_instant(std::string_view what, std::string_view text) {
  auto millis = parse_integer(text);
  if (!millis) millis = calendar::parse_rfc3339(text);
  if (millis && *millis > kLongAgo / kMillisecond && *millis < kForever / kMillisecond)
    return *millis * kMillisecond;
  return fail(
      "bad {} {}: expected Unix milliseconds, or a time with an offset such as 2026-05-02T18:00:00Z, between "
      "the years 1678 and 2262",
      what, quote(text));
}

std::string duration_text(Nanos duration, Nanos largest_unit) {
  if (duration == kForever) return "forever";
  const auto* const unit =
      std::find_if(kDurationUnits.begin(), kDurationUnits.end() - 1, [&](const auto& each) {
        return duration > 0 && each.second <= largest_unit && duration % each.second == 0;
      });
  return fmt::format("{}{}", duration / unit->second, unit->first);
}

}  // namespace rankd::leaderboard
