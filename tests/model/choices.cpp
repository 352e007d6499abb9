// The random parts of commands.

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "rankd/base/number.h"
#include "trial.h"

namespace rankd::model {

calendar::Calendar Trial::choose_calendar() {
  const auto zone = pick<std::string>({"UTC", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe"});
  const int day_start = pick<int>({0, 0, 90, 150, 300});
  const int week_start = pick<int>({0, 0, 2, 6});
  const Words weekdays = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};
  calendar_options_ = {"TZ",        zone,
                       "DAYSTART",  fmt::format("{:02}:{:02}", day_start / 60, day_start % 60),
                       "WEEKSTART", weekdays[week_start]};
  return *calendar::Calendar::make(zone, day_start, week_start);
}

std::vector<Field> Trial::choose_fields() {
  std::vector<Field> fields(pick<size_t>({1, 1, 1, 2, 3, 9}));
  for (Field& field : fields) {
    field = {pick<int>({Field::kFloat, 0, 1 + static_cast<int>(below(9))}), one_in(2)};
  }
  return fields;
}

std::vector<Kind> Trial::choose_kinds() {
  using calendar::Unit;
  std::vector<Kind> kinds = {{"day", Unit::kDay}};
  std::vector<Kind> others = {{"week", Unit::kWeek},
                              {"month", Unit::kMonth},
                              {"quarter", Unit::kQuarter},
                              {"year", Unit::kYear},
                              {"all"}};
  if (scenario_.with_derived && !one_in(4)) {
    others.insert(others.end(), {{"last1d", Unit::kDay, 1},
                                 {"last3d", Unit::kDay, 3},
                                 {"last7d", Unit::kDay, 7},
                                 {"last2h", Unit::kHour, 2},
                                 {"last30h", Unit::kHour, 30},
                                 {"last4m", Unit::kMinute, 4},
                                 {"last90m", Unit::kMinute, 90}});
  }
  if (one_in(3)) kinds.clear();
  for (size_t count = 1 + below(3); count > 0; --count) {
    const auto chosen = others.begin() + below(others.size());
    kinds.insert(kinds.begin() + below(kinds.size() + 1), *chosen);
    others.erase(chosen);
  }
  return kinds;
}

Mode Trial::choose_mode(const Schema& schema) {
  if (!one_in(4)) return {pick<std::string>({"SET", "BEST", "ADD"})};
  // A list of one `set` would be the mode SET.
  if (schema.fields.size() == 1) return {pick<std::string>({"max", "min"})};
  Mode rules(schema.fields.size());
  for (std::string& rule : rules) rule = pick<std::string>({"add", "max", "min", "set"});
  rules[below(rules.size())] = pick<std::string>({"max", "min"});
  return rules;
}

Options Trial::choose_options(bool with_periods) {
  Options options;
  options.schema = {one_in(6) ? choose_fields() : usual_fields_,
                    pick<Ties>({Ties::kFirst, Ties::kLast, Ties::kMember})};
  options.mode = choose_mode(options.schema);
  options.dedupe = pick<Nanos>({97 * kSecond, 7001 * kSecond});
  if (with_periods) {
    options.kinds = kinds_;
    options.grace = pick<std::optional<Nanos>>({15 * kMinute, 2 * kDay, std::nullopt});
    options.keep = pick<int64_t>({0, 0, 1, 3});
  }
  if (!options.has_window() && one_in(4)) options.cap = 1 + below(scenario_.members);
  return options;
}

Score Trial::choose_score(const Schema& schema) {
  constexpr long double kLowest = std::numeric_limits<int64_t>::min();
  constexpr long double kHighest = std::numeric_limits<int64_t>::max();
  constexpr long double kInfinity = std::numeric_limits<double>::infinity();
  Score score;
  for (const Field& field : schema.fields) {
    const double small = static_cast<double>(below(distinct_values_)) - 1;
    const bool is_extreme = !scenario_.with_derived && one_in(30);
    if (field.places != Field::kFloat) {
      score.push_back(is_extreme ? pick<long double>({kLowest, kLowest + 1, kHighest - 1, kHighest}) : small);
    } else if (is_extreme) {
      score.push_back(pick<long double>({kInfinity, -kInfinity, 1.5e308, -1.5e308, 5e-300}));
    } else {
      score.push_back(one_in(30) ? 1e17 : small * 0.1);  // sums of these depend on their order
    }
  }
  return score;
}

std::string Trial::choose_member() {
  const size_t number = below(scenario_.members);
  if (number == 0) return "";
  if (number == 1) return "\xff\xfe";
  return std::string(number % 50 == 2 ? 300 : number % 3 * 7, 'm') + std::to_string(number);
}

Nanos Trial::choose_event_time(const Value& value) {
  std::vector<Nanos> offsets = {0, 0, -kMillisecond, -kSecond, -2 * kMinute, -kHour, kSecond, 4 * kMinute};
  if (value.has_periods()) offsets.insert(offsets.end(), {-16 * kMinute, -kDay, -5 * kDay, 6 * kMinute});
  const Nanos offset = pick(offsets);
  return model_.now() + offset + pick<Nanos>({500'000, 500'001, 999'999});
}

std::string Trial::choose_key_to_write() {
  return scenario_.with_periods ? pick<std::string>({"a", "b", "game", "game", "game", "cup"})
                                : pick<std::string>({"a", "a", "a", "b"});
}

std::string Trial::choose_key_to_read() {
  if (scenario_.with_derived && one_in(3)) return pick<std::string>({"v1", "v2", "v3", "sum"});
  std::string key = choose_key_to_write();
  if (key.size() == 1 || one_in(5)) return key;
  const Kind kind = pick(kinds_);
  key += "@" + kind.name;
  if (!kind.is_dated() || one_in(2)) return key;
  const int64_t back = static_cast<int64_t>(below(3));
  if (one_in(2)) return fmt::format("{}:-{}", key, back + 1);
  const calendar::Unit unit = one_in(2) ? *kind.unit : calendar::Unit::kDay;
  return key + ":" + model_.calendar().name(unit, model_.calendar().period_at(unit, model_.now()) + 1 - back);
}

Trial::RowOptions Trial::choose_row_options(Words& command) {
  RowOptions options{pick<std::string>({"STRICT", "COMPETITION", "DENSE"}), one_in(2), one_in(2)};
  if (options.with_meta) command.emplace_back("withmeta");
  if (options.style != "STRICT" || one_in(2)) command.insert(command.end(), {"RANKS", options.style});
  if (options.exact_time) command.emplace_back("EXACTTIME");
  return options;
}

Union Trial::choose_union(Words& command) {
  Union sum{Words(1 + below(3)), {}, pick<std::string>({"SUM", "MIN", "MAX"})};
  command.push_back(std::to_string(sum.sources.size()));
  for (std::string& source : sum.sources) command.push_back(source = choose_key_to_read());
  if (one_in(3)) {
    command.emplace_back("WEIGHTS");
    while (sum.weights.size() < sum.sources.size()) {
      sum.weights.push_back(pick<double>({1, 0.5, 0.3, -2, 0}));
      command.push_back(double_text(sum.weights.back()));
    }
  }
  command.insert(command.end(), {"AGGREGATE", sum.aggregate});
  return sum;
}

}  // namespace rankd::model
