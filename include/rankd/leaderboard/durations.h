#pragma once

#include <limits>
#include <string>
#include <string_view>

#include "rankd/base/clock.h"
#include "rankd/base/result.h"

namespace rankd::leaderboard {

// As a duration, it is longer than any other; as an instant, it is later than any other.
inline constexpr Nanos kForever = std::numeric_limits<Nanos>::max();
// An instant before any other. Work that is due then is due at once.
inline constexpr Nanos kLongAgo = std::numeric_limits<Nanos>::min();

// Stops at kForever. `duration` is not negative.
constexpr Nanos later_by(Nanos time, Nanos duration) {
  return duration == kForever || time > kForever - duration ? kForever : time + duration;
}

// Stamps within a millisecond only order the writes, so whatever goes by the clock counts from here.
constexpr Nanos start_of_millisecond(Nanos time) { return to_millis(time) * kMillisecond; }

// These two name `what` in their errors. A duration is like 90s, 15m, 12h or 7d.
Result<Nanos> parse_duration(std::string_view what, std::string_view text, Nanos least = kSecond);
// An instant is Unix milliseconds, or RFC 3339 with an offset.
Result<Nanos> parse_instant(std::string_view what, std::string_view text);

// Writes the duration in the largest unit that divides it, and is no larger than `largest_unit`.
std::string duration_text(Nanos duration, Nanos largest_unit = kDay);

}  // namespace rankd::leaderboard
