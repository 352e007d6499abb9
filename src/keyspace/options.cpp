#include "rankd/keyspace/options.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "rankd/base/number.h"
#include "rankd/base/text.h"

namespace rankd::keyspace {
namespace {

using calendar::Unit;
using Given = std::map<std::string_view, std::string_view>;

template <typename T>
struct Named {
  std::string_view name;
  T value;
};

constexpr std::array<Named<Unit>, 5> kCalendarKinds = {{{"day", Unit::kDay},
                                                        {"week", Unit::kWeek},
                                                        {"month", Unit::kMonth},
                                                        {"quarter", Unit::kQuarter},
                                                        {"year", Unit::kYear}}};
constexpr std::array<Named<Unit>, 3> kBucketUnits = {
    {{"d", Unit::kDay}, {"h", Unit::kHour}, {"m", Unit::kMinute}}};
constexpr std::array<Named<Nanos>, 4> kDurationUnits = {
    {{"d", kDay}, {"h", kHour}, {"m", kMinute}, {"s", kSecond}}};
constexpr std::array<std::string_view, 7> kWeekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                                       "friday", "saturday", "sunday"};
constexpr Nanos kLongestDuration = 36'500 * kDay;

constexpr std::array<std::string_view, 11> kCreateOptions = {
    "FIELDS", "TIES", "MODE", "CAP", "DEDUPE", "PERIODS", "TZ", "DAYSTART", "WEEKSTART", "GRACE", "KEEP"};
constexpr std::array<std::string_view, 4> kAlterOptions = {"CAP", "DEDUPE", "GRACE", "KEEP"};
constexpr std::array<std::string_view, 5> kPeriodOptions = {"TZ", "DAYSTART", "WEEKSTART", "GRACE", "KEEP"};

Result<Given> pair_up(Texts words, Texts allowed) {
  Given given;
  for (size_t i = 0; i < words.size(); i += 2) {
    const auto name = std::find_if(allowed.begin(), allowed.end(), [&](std::string_view option) {
      return equals_ignoring_case(option, words[i]);
    });
    if (name == allowed.end()) {
      return fail("syntax error at {}: expected one of {}", quote(words[i]), fmt::join(allowed, ", "));
    }
    if (i + 1 == words.size()) return fail("syntax error: {} needs a value", *name);
    if (!given.emplace(*name, words[i + 1]).second) return fail("syntax error: {} is given twice", *name);
  }
  return given;
}

Result<int64_t> parse_count(std::string_view option, std::string_view text) {
  const auto count = parse_integer(text);
  if (!count || *count < 0)
    return fail("bad {} {}: expected a whole number, or 0 for no limit", option, quote(text));
  return *count;
}

Result<Nanos> parse_duration(std::string_view option, std::string_view text, Nanos least) {
  if (text == "0" && least == 0) return 0;
  for (const auto& unit : kDurationUnits) {
    if (!to_lower(text).ends_with(unit.name)) continue;
    const int64_t count = parse_integer(text.substr(0, text.size() - 1)).value_or(-1);
    if (count >= 0 && count <= kLongestDuration / unit.value && count * unit.value >= least)
      return count * unit.value;
  }
  return fail("bad {} {}: expected a duration such as 90s, 15m, 12h or 7d, from {}s to {}d", option,
              quote(text), least / kSecond, kLongestDuration / kDay);
}

std::string duration_text(Nanos duration) {
  if (duration == kForever) return "forever";
  const auto unit = std::find_if(kDurationUnits.begin(), kDurationUnits.end() - 1, [&](const auto& each) {
    return duration > 0 && duration % each.value == 0;
  });
  return fmt::format("{}{}", duration / unit->value, unit->name);
}

Result<int> parse_day_start(std::string_view text) {
  const std::string padded = (text.size() == 4 ? "0" : "") + std::string(text.substr(0, 6));
  if (padded.size() == 5 && padded[2] == ':' && std::count_if(padded.begin(), padded.end(), [](char letter) {
                                                  return letter >= '0' && letter <= '9';
                                                }) == 4) {
    const int hours = std::stoi(padded);
    const int minutes = std::stoi(padded.substr(3));
    if (hours < 24 && minutes < 60) return hours * 60 + minutes;
  }
  return fail("bad DAYSTART {}: expected a time from 00:00 to 23:59", quote(text));
}

Result<int> parse_week_start(std::string_view text) {
  for (int day = 0; day < static_cast<int>(kWeekdays.size()); ++day) {
    if (equals_ignoring_case(text, kWeekdays[day]) || equals_ignoring_case(text, kWeekdays[day].substr(0, 3)))
      return day;
  }
  return fail("bad WEEKSTART {}: expected mon, tue, wed, thu, fri, sat or sun", quote(text));
}

Result<std::vector<PeriodKind>> parse_periods(std::string_view text) {
  if (const size_t count = std::count(text.begin(), text.end(), ',') + 1; count > Options::kMaxKinds) {
    return fail("too many PERIODS: got {}, expected at most {}", count, Options::kMaxKinds);
  }
  std::vector<PeriodKind> kinds;
  for (const std::string_view item : split(text, ',')) {
    const auto kind = PeriodKind::parse(item);
    RANKD_TRY(kind);
    if (std::count(kinds.begin(), kinds.end(), *kind) > 0) return fail("PERIODS has {} twice", quote(item));
    kinds.push_back(*kind);
  }
  return kinds;
}

template <typename T>
Status assign(T& target, Result<T> parsed) {
  RANKD_TRY(parsed);
  target = std::move(*parsed);
  return {};
}

// For every option but FIELDS and TIES, which come first.
Status set_option(Options& options, std::string_view name, std::string_view text) {
  if (name == "MODE") return assign(options.mode, ranking::Mode::parse(text, *options.schema));
  if (name == "CAP") return assign(options.cap, parse_count(name, text));
  if (name == "DEDUPE") return assign(options.dedupe, parse_duration(name, text, kSecond));
  if (name == "PERIODS") return assign(options.periods, parse_periods(text));
  if (name == "TZ") options.zone = text;
  if (name == "DAYSTART") return assign(options.day_start_minutes, parse_day_start(text));
  if (name == "WEEKSTART") return assign(options.week_start, parse_week_start(text));
  if (name == "GRACE") {
    return assign(options.grace,
                  equals_ignoring_case(text, "forever") ? kForever : parse_duration(name, text, 0));
  }
  if (name == "KEEP") return assign(options.keep, parse_count(name, text));
  return {};
}

Status set_options(Options& options, const Given& given) {
  for (const auto& [name, text] : given) RANKD_TRY(set_option(options, name, text));
  for (const std::string_view name : kPeriodOptions) {
    if (options.periods.empty() && given.contains(name)) return fail("{} needs a board with PERIODS", name);
  }
  if (options.has_window() && options.cap != 0)
    return fail("a board with a rolling window cannot have a CAP");
  return {};
}

}  // namespace

Result<PeriodKind> PeriodKind::parse(std::string_view text) {
  const std::string lower = to_lower(text.substr(0, 32));
  if (lower == "all") return PeriodKind{};
  for (const auto& kind : kCalendarKinds) {
    if (lower == kind.name) return PeriodKind{kCalendar, kind.value};
  }
  for (const auto& unit : kBucketUnits) {
    if (!lower.starts_with("last") || !lower.ends_with(unit.name)) continue;
    const int64_t buckets = parse_integer(lower.substr(4, lower.size() - 5)).value_or(0);
    if (buckets >= 1 && buckets <= kMaxWindow)
      return PeriodKind{kWindow, unit.value, static_cast<int>(buckets)};
  }
  return fail(
      "unknown period {}: expected day, week, month, quarter, year, all, or last<N>d, h or m with N from 1 "
      "to {}",
      quote(text), kMaxWindow);
}

std::string PeriodKind::text() const {
  const auto name_in = [&](const auto& table) {
    return std::find_if(table.begin(), table.end(), [&](const auto& each) { return each.value == unit; })
        ->name;
  };
  if (type == kWindow) return fmt::format("last{}{}", buckets, name_in(kBucketUnits));
  return std::string(type == kCalendar ? name_in(kCalendarKinds) : "all");
}

Result<Options> Options::parse(Texts words, ranking::Ties ties) {
  const auto given = pair_up(words, kCreateOptions);
  RANKD_TRY(given);
  if (given->contains("TIES")) RANKD_TRY(assign(ties, ranking::parse_ties(given->at("TIES"))));
  ranking::Schema fields(ties);
  if (given->contains("FIELDS")) RANKD_TRY(assign(fields, ranking::Schema::parse(given->at("FIELDS"), ties)));

  Options options;
  options.set_schema(std::move(fields));
  RANKD_TRY(set_options(options, *given));
  if (options.has_window() && !given->contains("MODE")) {
    return fail("a board with a rolling window must name its MODE, which says how its buckets combine");
  }
  if (!options.periods.empty()) {
    const auto made = calendar::Calendar::make(options.zone, options.day_start_minutes, options.week_start);
    RANKD_TRY(made);
    options.calendar = *made;
  }
  return options;
}

Result<Options> Options::altered(Texts words) const {
  const auto given = pair_up(words, kAlterOptions);
  RANKD_TRY(given);
  Options options = *this;
  RANKD_TRY(set_options(options, *given));
  return options;
}

std::vector<Options::Setting> Options::settings() const {
  std::vector<Setting> all = {{"FIELDS", schema->fields_text()},
                              {"TIES", std::string(ranking::ties_text(schema->ties()))},
                              {"MODE", mode.text()},
                              {"CAP", std::to_string(cap)},
                              {"DEDUPE", duration_text(dedupe)}};
  if (periods.empty()) return all;
  std::string kinds;
  for (const PeriodKind& kind : periods) kinds += (kinds.empty() ? "" : ",") + kind.text();
  all.insert(all.end(),
             {{"PERIODS", kinds},
              {"TZ", zone},
              {"DAYSTART", fmt::format("{:02}:{:02}", day_start_minutes / 60, day_start_minutes % 60)},
              {"WEEKSTART", std::string(kWeekdays[week_start].substr(0, 3))},
              {"GRACE", duration_text(grace)},
              {"KEEP", std::to_string(keep)}});
  return all;
}

Status Options::require_same(const Options& wanted) const {
  const auto have = settings();
  const auto want = wanted.settings();
  const auto value = [](const std::vector<Setting>& all, size_t i) {
    return i < all.size() ? quote(all[i].value) : "none";
  };
  for (size_t i = 0; i < std::max(have.size(), want.size()); ++i) {
    if (i < have.size() && i < want.size() && have[i].value == want[i].value) continue;
    return fail("the board exists with other options: it has {} {}, not {}", kCreateOptions[i],
                value(have, i), value(want, i));
  }
  return {};
}

// No option's value can hold a tab.
std::string Options::encode() const {
  std::string line = declared ? "declared" : "implicit";
  for (const Setting& setting : settings())
    line.append("\t").append(setting.name).append("\t").append(setting.value);
  return line;
}

Result<Options> Options::decode(std::string_view line) {
  const auto words = split(line, '\t');
  auto options = parse(Texts(words).subspan(1));
  if (options.ok()) options->declared = words[0] == "declared";
  return options;
}

bool Options::has_window() const {
  return std::any_of(periods.begin(), periods.end(),
                     [](const PeriodKind& kind) { return kind.type == PeriodKind::kWindow; });
}

void Options::set_schema(ranking::Schema fields) {
  schema = std::make_shared<const ranking::Schema>(std::move(fields));
  empty_board = std::make_shared<const ranking::Board>(*schema);
}

}  // namespace rankd::keyspace
