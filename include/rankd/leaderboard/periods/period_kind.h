#pragma once

#include <string>
#include <string_view>
#include <tuple>

#include "rankd/calendar/calendar.h"

namespace rankd::leaderboard {

// One item of `PERIODS`, such as `week`, `season`, `all` or `last7d`.
struct PeriodKind {
  static constexpr int kMaxWindow = 10'080;
  enum Type : uint8_t { kCalendar, kSeason, kAllTime, kWindow };

  static Result<PeriodKind> parse(std::string_view text);
  std::string text() const;
  // Whether it is a run of periods that begin and end, each with a board of its own.
  bool recurs() const { return type == kCalendar || type == kSeason; }
  friend bool operator==(const PeriodKind&, const PeriodKind&) = default;

  Type type = kAllTime;
  calendar::Unit unit = calendar::Unit::kDay;  // of a calendar period, or of a window's bucket
  int buckets = 0;                             // how many a window has
};

// Which of a key's boards: a kind, by its position in `PERIODS`, and the number of a period of that
// kind. In a window, the number is that of a bucket. Both are 0 for a key without periods.
struct PeriodId {
  uint8_t kind = 0;
  int64_t number = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): it objects to a 0 in the code that the compiler generates.
  friend auto operator<=>(const PeriodId&, const PeriodId&) = default;
  static auto parts(auto& self) { return std::tie(self.kind, self.number); }
};

}  // namespace rankd::leaderboard
