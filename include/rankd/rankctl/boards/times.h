#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "rankd/base/clock.h"
#include "rankd/base/result.h"

namespace rankd::rankctl {

// March 1973. An earlier time is more likely a later one that was read in too small a unit.
inline constexpr Nanos kNearEpoch = 100'000'000 * kSecond;

// Each is the power of ten that turns it into nanoseconds.
enum class TimeUnit { kSeconds = 9, kMilliseconds = 6, kMicroseconds = 3, kNanoseconds = 0 };

enum class DateOrder { kDayFirst, kMonthFirst };

// Reads ISO 8601, Unix time, and dates such as `25/12/2026 9:30 PM` and `4 Mar 2026`.
//
// `03/04/2026` and a small Unix time can be read in several ways. The user settles that, or else
// the column's other times do, so `observe` all of them before reading any.
class TimeReader {
 public:
  TimeReader(std::optional<TimeUnit> unit, std::optional<DateOrder> order) : unit_(unit), order_(order) {}

  void observe(std::string_view cell);
  Result<Nanos> read(std::string_view cell) const;

 private:
  Result<Nanos> read_unix(std::string_view cell) const;

  std::optional<TimeUnit> unit_;
  std::optional<DateOrder> order_;
  std::set<TimeUnit> units_seen_;
  std::set<DateOrder> orders_seen_;
};

// `2026-03-04T10:15:00.250000000Z`.
std::string iso_time(Nanos time);
// `2026-03-04 10:15:00.250`, in UTC.
std::string readable_time(Nanos time);

// As AT takes a time and EXACTTIME gives it.
std::string exact_time(Nanos time);
Result<Nanos> parse_exact_time(std::string_view text);

}  // namespace rankd::rankctl
