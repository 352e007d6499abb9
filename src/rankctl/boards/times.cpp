#include "rankd/rankctl/boards/times.h"

#include <chrono>
#include <ctime>
#include <limits>

#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

// Takes the parts of a date from left to right, and remembers whether any was missing.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  size_t digits_ahead() const {
    size_t count = 0;
    while (count < rest_.size() && rest_[count] >= '0' && rest_[count] <= '9') ++count;
    return count;
  }

  int number(size_t min_digits, size_t max_digits) {
    const size_t count = std::min(digits_ahead(), max_digits);
    require(count >= min_digits);
    int value = 0;
    for (const char digit : rest_.substr(0, count)) value = value * 10 + (digit - '0');
    rest_.remove_prefix(count);
    return value;
  }

  // The digits after a decimal mark, in nanoseconds. Finer ones are dropped.
  Nanos fraction() {
    require(digits_ahead() > 0);
    Nanos value = 0;
    for (int place = 0; place < 9; ++place) value = value * 10 + number(0, 1);
    rest_.remove_prefix(digits_ahead());
    return value;
  }

  // From 1, for an English name, its first three letters, or the British `Sept`.
  std::optional<int> month_name() {
    constexpr int kSeptember = 9;
    const std::string text(rest_);
    std::tm parts{};
    const char* const end = strptime(text.c_str(), "%b", &parts);
    if (end == nullptr) return std::nullopt;
    rest_.remove_prefix(end - text.c_str());
    if (parts.tm_mon + 1 == kSeptember) take("t");
    return parts.tm_mon + 1;
  }

  bool take(std::string_view word) {
    const bool found = equals_ignoring_case(rest_.substr(0, word.size()), word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  void skip_spaces() {
    while (take(" ") || take("\u202f")) continue;
  }
  void require(bool condition) { ok_ = ok_ && condition; }
  bool at_end() const { return rest_.empty(); }
  bool ok() const { return ok_; }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

// A date as it was written. If the year came last, `month` and `day` may be the other way round.
struct WrittenTime {
  int year = 0;
  int month = 0;
  int day = 0;
  bool year_last = false;
  bool short_year = false;
  bool dotted = false;       // nobody puts the month first in 03.04.2026
  Nanos since_midnight = 0;  // in UTC, so it may fall outside the day

  std::optional<DateOrder> evident_order() const {
    if (year_last && dotted) return DateOrder::kDayFirst;
    if (!year_last || (month > 12) == (day > 12)) return std::nullopt;
    return month > 12 ? DateOrder::kDayFirst : DateOrder::kMonthFirst;
  }
};

Nanos scan_clock(DateScanner& scanner) {
  int hour = scanner.number(1, 2);
  int minute = 0;
  int second = 0;
  Nanos fraction = 0;
  if (scanner.take(":") || scanner.digits_ahead() > 0) minute = scanner.number(2, 2);
  if (scanner.take(":") || scanner.digits_ahead() > 0) {
    second = scanner.number(2, 2);
    if (scanner.take(".") || scanner.take(",")) fraction = scanner.fraction();
  }
  scanner.skip_spaces();
  if (const bool afternoon = scanner.take("pm"); afternoon || scanner.take("am")) {
    scanner.require(hour >= 1 && hour <= 12);
    hour = hour % 12 + (afternoon ? 12 : 0);
  }
  const Nanos clock = hour * kHour + minute * kMinute + second * kSecond + fraction;
  // ISO 8601 allows a leap second, and 24:00 for the end of a day.
  scanner.require(minute < 60 && second <= 60 && (hour < 24 || clock == kDay));
  return clock;
}

Nanos scan_offset(DateScanner& scanner) {
  scanner.skip_spaces();
  if (scanner.take("z")) return 0;
  if (!scanner.take("utc")) scanner.take("gmt");
  const bool behind = scanner.take("-");
  if (!behind && !scanner.take("+")) return 0;
  const int hours = scanner.number(1, 2);
  const int minutes = scanner.take(":") || !scanner.at_end() ? scanner.number(2, 2) : 0;
  scanner.require(hours < 24 && minutes < 60);
  return (behind ? -1 : 1) * (hours * kHour + minutes * kMinute);
}

// Two digits stand for 1969 to 2068, as in POSIX.
void scan_final_year(DateScanner& scanner, WrittenTime& time) {
  time.short_year = scanner.digits_ahead() == 2;
  time.year = time.short_year ? scanner.number(2, 2) : scanner.number(4, 4);
  if (time.short_year) time.year += time.year < 69 ? 2000 : 1900;
}

WrittenTime scan_date_in_digits(DateScanner& scanner) {
  const bool compact = scanner.digits_ahead() == 8;
  WrittenTime time{.year_last = scanner.digits_ahead() <= 2};
  const auto take_mark = [&] {
    time.dotted = scanner.take(".");
    scanner.require(compact || time.dotted || scanner.take("-") || scanner.take("/"));
  };
  if (!time.year_last) {
    time.year = scanner.number(4, 4);
    take_mark();
  }
  time.month = scanner.number(1, 2);
  take_mark();
  time.day = scanner.number(1, 2);
  if (time.year_last) {
    take_mark();
    scan_final_year(scanner, time);
  }
  return time;
}

// `4 Mar 2026`, `04-Mar-26` or `March 4, 2026`.
WrittenTime scan_date_in_words(DateScanner& scanner) {
  const auto take_mark = [&] {
    scanner.require(scanner.take(", ") || scanner.take(" ") || scanner.take("-"));
  };
  WrittenTime time;
  std::optional<int> month = scanner.month_name();
  if (month) take_mark();
  time.day = scanner.number(1, 2);
  take_mark();
  if (!month) {
    month = scanner.month_name();
    take_mark();
  }
  scanner.require(month.has_value());
  time.month = month.value_or(0);
  scan_final_year(scanner, time);
  return time;
}

std::optional<WrittenTime> scan_time(std::string_view text) {
  DateScanner scanner(text);
  WrittenTime time = scan_date_in_digits(scanner);
  if (!scanner.ok()) {
    scanner = DateScanner(text);
    time = scan_date_in_words(scanner);
  }
  if (scanner.take("t") || scanner.take(" ") || scanner.take(", ")) {
    scanner.skip_spaces();
    time.since_midnight = scan_clock(scanner);
    time.since_midnight -= scan_offset(scanner);
  }
  return scanner.ok() && scanner.at_end() ? std::optional(time) : std::nullopt;
}

// The one unit, if any, in which a Unix time is more than three years from 1970 and within range.
std::optional<TimeUnit> evident_unit(std::string_view number) {
  for (const TimeUnit unit :
       {TimeUnit::kSeconds, TimeUnit::kMilliseconds, TimeUnit::kMicroseconds, TimeUnit::kNanoseconds}) {
    const auto time = parse_scaled(number, static_cast<int>(unit));
    if (!time) break;
    if (time->fit == Scaled::kTooLow || time->fit == Scaled::kTooHigh) continue;
    if (time->floor >= kNearEpoch || time->floor <= -kNearEpoch) return unit;
    break;
  }
  return std::nullopt;
}

// A cell as a plain number, if it is one. A Unix time has no groups, so a comma is its decimal mark.
std::optional<std::string> unix_number(std::string_view cell) {
  if (cell.find(':') != std::string_view::npos) return std::nullopt;
  std::string number(cell);
  if (const size_t comma = number.find(','); comma != std::string::npos) number[comma] = '.';
  return parse_scaled(number, 0) ? std::optional(std::move(number)) : std::nullopt;
}

// Refuses the numbers that would pass for a Unix time, and are more likely something else.
Status refuse_lookalike(std::string_view number) {
  // A spreadsheet saves a long number as it shows it, in six digits.
  if (number.find("E+") <= std::string_view("1.23456").size()) {
    return fail(
        "{} seems to have been rounded by a spreadsheet; save the column with all its digits, or give "
        "--time-unit to take it as it is",
        quote(number));
  }
  if (number.size() == 12 && DateScanner(number).digits_ahead() == 12 && number.starts_with("20")) {
    return fail(
        "{} is ambiguous: if it is a Unix time in 1976, give --time-unit ms; if it is a date, write it "
        "as one such as 2026-03-04 10:15",
        quote(number));
  }
  return {};
}

template <typename T>
std::optional<T> only_one(const std::set<T>& seen) {
  return seen.size() == 1 ? std::optional(*seen.begin()) : std::nullopt;
}

Error outside_years(std::string_view cell) { return fail("{} is not between 1678 and 2262", quote(cell)); }

std::string civil_text(Nanos time, char separator) {
  const int64_t days = floor_divide(time, kDay);
  const Nanos clock = (time % kDay + kDay) % kDay;
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{days}}};
  return fmt::format("{}-{:02}-{:02}{}{:02}:{:02}:{:02}.{:09}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), separator,
                     clock / kHour, clock % kHour / kMinute, clock % kMinute / kSecond, clock % kSecond);
}

}  // namespace

void TimeReader::observe(std::string_view cell) {
  cell = trim(cell);
  if (const auto number = unix_number(cell)) {
    if (const auto unit = evident_unit(*number)) units_seen_.insert(*unit);
  } else if (DateScanner(cell).digits_ahead() <= 2) {
    const auto time = scan_time(cell);
    if (const auto order = time ? time->evident_order() : std::nullopt) orders_seen_.insert(*order);
  }
}

Result<Nanos> TimeReader::read(std::string_view cell) const {
  cell = trim(cell);
  if (cell.empty()) return fail("the time is missing");
  if (const auto number = unix_number(cell)) return read_unix(*number);
  auto written = scan_time(cell);
  if (!written) return fail("{} is neither a time such as 2026-03-04 10:15:00 nor a Unix time", quote(cell));

  if (written->year_last && written->short_year && !order_) {
    return fail(
        "{} is ambiguous, since its year has two digits; if the year is last, give --date-order dmy or "
        "--date-order mdy",
        quote(cell));
  }
  if (written->year_last && written->month != written->day) {
    const auto order = order_ ? order_ : only_one(orders_seen_);
    if (!order) {
      return fail(
          "{} is ambiguous, since {}; give --date-order dmy or --date-order mdy", quote(cell),
          orders_seen_.empty() ? "the day or the month may come first" : "the column has both orders");
    }
    if (*order == DateOrder::kDayFirst) std::swap(written->month, written->day);
  }
  const auto date = std::chrono::year(written->year) / written->month / written->day;
  if (!date.ok()) return fail("{} is not a day of the calendar", quote(cell));
  __extension__ using Wide = __int128;
  const Wide time =
      Wide{std::chrono::sys_days(date).time_since_epoch().count()} * kDay + written->since_midnight;
  if (time < std::numeric_limits<Nanos>::min() || time > std::numeric_limits<Nanos>::max()) {
    return outside_years(cell);
  }
  return static_cast<Nanos>(time);
}

Result<Nanos> TimeReader::read_unix(std::string_view cell) const {
  if (!unit_) RANKD_TRY(refuse_lookalike(cell));
  auto unit = unit_ ? unit_ : only_one(units_seen_);
  if (!unit) unit = evident_unit(cell);
  if (!unit) {
    return fail(
        "{} is ambiguous: if it is a Unix time, give --time-unit s, ms, us or ns; if it is a year or a "
        "spreadsheet's day number, write it as a date such as 2026-03-04",
        quote(cell));
  }
  const auto time = parse_scaled(cell, static_cast<int>(*unit));
  if (!time || time->fit == Scaled::kTooLow || time->fit == Scaled::kTooHigh) return outside_years(cell);
  return time->floor;
}

std::string iso_time(Nanos time) { return civil_text(time, 'T') + 'Z'; }

std::string readable_time(Nanos time) {
  std::string text = civil_text(time, ' ');
  return text.erase(text.size() - 6);
}

std::string exact_time(Nanos time) { return scaled_text(time, 6); }

Result<Nanos> parse_exact_time(std::string_view text) {
  const auto time = parse_scaled(text, 6);
  if (!time || time->fit != Scaled::kExact) return fail("the server gave {} as a time", quote(text));
  return time->floor;
}

}  // namespace rankd::rankctl
