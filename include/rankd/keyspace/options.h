#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rankd/calendar/calendar.h"
#include "rankd/ranking/board.h"
#include "rankd/ranking/mode.h"

namespace rankd::keyspace {

using Texts = std::span<const std::string_view>;

// As a duration, longer than any; as an instant, later than any.
inline constexpr Nanos kForever = std::numeric_limits<Nanos>::max();

// Stops at kForever. `duration` is not negative.
constexpr Nanos later_by(Nanos time, Nanos duration) {
  return duration == kForever || time > kForever - duration ? kForever : time + duration;
}

// One item of `PERIODS`.
struct PeriodKind {
  static constexpr int kMaxWindow = 10'080;
  enum Type : uint8_t { kCalendar, kAllTime, kWindow };

  static Result<PeriodKind> parse(std::string_view text);
  std::string text() const;
  friend bool operator==(const PeriodKind&, const PeriodKind&) = default;

  Type type = kAllTime;
  calendar::Unit unit = calendar::Unit::kDay;
  int buckets = 0;  // of a window
};

// What LB.CREATE or a template says of a board. Boards with the same options share them.
struct Options {
  static constexpr size_t kMaxKinds = 16;

  // From the words of LB.CREATE, with `ties` where they name none.
  static Result<Options> parse(Texts words, ranking::Ties ties = ranking::Ties::kFirst);
  // From the words of LB.ALTER.
  Result<Options> altered(Texts words) const;

  struct Setting {
    std::string_view name;
    std::string value;
  };
  // Every option that applies, spelt so that `parse` takes it back.
  std::vector<Setting> settings() const;
  // Names the first option in which `wanted` differs.
  Status require_same(const Options& wanted) const;

  // One line for the log, and back.
  std::string encode() const;
  static Result<Options> decode(std::string_view line);

  bool has_window() const;
  void set_schema(ranking::Schema fields);

  std::shared_ptr<const ranking::Schema> schema;
  std::shared_ptr<const ranking::Board> empty_board;  // what a missing key or period reads as
  ranking::Mode mode;
  int64_t cap = 0;
  Nanos dedupe = 10 * kMinute;

  std::vector<PeriodKind> periods;
  std::string zone = "UTC";
  int day_start_minutes = 0;
  int week_start = 0;  // Monday
  Nanos grace = 15 * kMinute;
  int64_t keep = 0;
  std::optional<calendar::Calendar> calendar;  // if there are periods

  bool declared = false;  // made by LB.CREATE or LB.VIEW, so it stays when it is empty
};

using SharedOptions = std::shared_ptr<const Options>;

}  // namespace rankd::keyspace
