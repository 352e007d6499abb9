// The moves that declare boards and alter their options.

#include <fmt/core.h>

#include <algorithm>

#include "model/moves/choices.h"
#include "model/moves/moves.h"
#include "model/moves/option_words.h"
#include "model/moves/text.h"

namespace rankd::model {
namespace {

void choose_keep(Trial& trial, Options& options) {
  options.keep = trial.pick<int64_t>({0, 0, 1, 3});
  options.keep_by_kind.clear();
  if (!trial.scenario.with_seasons) return;
  for (const Kind& kind : options.kinds) {
    if (kind.is_dated() && trial.one_in(3)) options.keep_by_kind[kind.name] = 1 + trial.below(2);
  }
}

// Now and then its total is one that the board's fields rule out.
void add_grouping(Trial& trial, Options& options) {
  const Words names = {"guild", "land", "club", "Team_4", "team-5"};
  if (options.groupings.size() == names.size()) return;
  options.groupings.push_back({names[options.groupings.size()],
                               trial.pick<size_t>({0, 1, 2, 3, Grouping::kEveryone, Grouping::kEveryone})});
  if (options.contradict() && !trial.one_in(8)) options.groupings.back().counted = 0;
}

std::vector<Range> choose_ranges(Trial& trial, const Schema& schema) {
  const Score first = choose_score(trial, schema);
  const Score second = choose_score(trial, schema);
  std::vector<Range> ranges(schema.fields.size());
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (trial.one_in(1 + ranges.size())) ranges[i].min = std::min(first[i], second[i]);
    if (trial.one_in(1 + ranges.size())) ranges[i].max = std::max(first[i], second[i]);
  }
  ranges.front().min = ranges.front().min.value_or(std::min<long double>(0, ranges.front().max.value_or(0)));
  return ranges;
}

void choose_track(Trial& trial, Options& options) {
  const Kind day{"day", calendar::Unit::kDay};
  const Kind kind =
      options.track
          ? options.track->kind
          : trial.pick<Kind>({day, day, {"hour", calendar::Unit::kHour}, {"week", calendar::Unit::kWeek}});
  options.track = Track{kind, trial.pick<int64_t>({1, 2, 3, 6})};
  if (trial.one_in(6)) options.track.reset();
}

// Gives the option a new value, which may be none.
void choose_option(Trial& trial, const std::string& name, Options& options) {
  const auto one_or_none = [&](const std::vector<int64_t>& choices, int64_t base = 0) {
    return trial.one_in(2) ? std::nullopt : std::optional(base + trial.pick(choices));
  };
  const Nanos now = trial.model.now();
  if (name == "CAP") options.cap = trial.one_in(2) ? 0 : 1 + trial.below(trial.scenario.members);
  if (name == "GRACE")
    options.grace = trial.pick<std::optional<Nanos>>({0, 15 * kMinute, 2 * kDay, std::nullopt});
  if (name == "KEEP") choose_keep(trial, options);
  if (name == "GROUPS") add_grouping(trial, options);
  if (name == "OPENS") options.opens = one_or_none({-kDay, -kSecond, 0, 30 * kSecond}, now);
  if (name == "CLOSES")
    options.closes = one_or_none({-kMinute, 3 * kMinute, 2 * kHour, 5 * kDay, 400 * kDay}, now);
  if (name == "ATTEMPTS") options.attempts = one_or_none({1, 3, 8});
  if (name == "ACCEPT")
    options.accept = trial.one_in(2) ? std::vector<Range>() : choose_ranges(trial, options.schema);
  if (name == "IDLE") options.idle = one_or_none({45 * kSecond, 3 * kMinute, 2 * kDay});
  if (name == "HISTORY")
    options.history =
        trial.pick<std::optional<Nanos>>({2 * kMinute, 2 * kDay, 900 * kDay, 900 * kDay, std::nullopt});
  if (name == "TRACK") choose_track(trial, options);
  if (name == "PERIODS") {
    const Kind kind =
        trial.pick<Kind>({{"day", calendar::Unit::kDay}, {"week", calendar::Unit::kWeek}, {"all"}});
    if (std::ranges::count(options.kinds, kind.name, &Kind::name) == 0) options.kinds.push_back(kind);
  }
}

Words alterable_options(const Scenario& scenario, const Options& options) {
  Words names;
  if (scenario.with_corrections) append(names, {"HISTORY"});
  if (scenario.with_groups) append(names, {"GROUPS"});
  if (scenario.with_contests) append(names, {"CLOSES", "ATTEMPTS", "ACCEPT", "IDLE"});
  if (scenario.with_contests && !options.season) append(names, {"OPENS"});
  if (options.has_periods() || options.closes) append(names, {"GRACE"});
  if (options.has_periods()) append(names, {"KEEP"});
  if (options.has_periods() && scenario.with_seasons) append(names, {"PERIODS"});
  if (scenario.with_marks) append(names, {"TRACK"});
  append(names, {"CAP"});
  return names;
}

void choose_season_length(Trial& trial, Options& options) {
  // 01:30 comes twice on the day that the clocks go back in New York.
  const auto days = *calendar::Calendar::make(trial.world.zone, trial.pick<int>({0, 90, 18 * 60}), 0);
  const int64_t today = days.period_at(calendar::Unit::kDay, trial.model.now());
  options.opens = days.start(calendar::Unit::kDay, today + trial.pick<int>({-30, -1, 0, 0, 1}));
  options.season = trial.pick<SeasonLength>({{1, days}, {3, days}, {5}, {36}});
}

void choose_tiers(Trial& trial, Options& options) {
  options.grace = 0;
  options.cohort = 1 + trial.below(trial.scenario.members / 2);
  for (const char* name : {"iron", "silver", "gold"}) {
    const size_t up = trial.below(options.cohort + 1);
    options.tiers.push_back({name, up, trial.below(options.cohort - up + 1)});
  }
  options.tiers.front() = {"iron", 1 + trial.below(options.cohort), 0};
  options.tiers.back().up = 0;
}

Options choose_options(Trial& trial, bool with_periods) {
  Options options;
  options.schema = {trial.one_in(6) ? choose_fields(trial) : trial.world.fields,
                    trial.pick<Ties>({Ties::kFirst, Ties::kLast, Ties::kMember})};
  options.mode = choose_mode(trial, options.schema);
  options.dedupe = trial.pick<Nanos>({97 * kSecond, 7001 * kSecond});
  if (with_periods) options.kinds = trial.world.kinds;
  if (std::ranges::any_of(options.kinds, &Kind::is_season) && trial.one_in(2))
    choose_season_length(trial, options);
  if (trial.scenario.with_leagues && options.kind(0).is_dated() && !trial.one_in(4))
    choose_tiers(trial, options);
  for (const std::string& name : alterable_options(trial.scenario, options)) {
    if (name == "PERIODS" || (name != "HISTORY" && name != "GROUPS" && name != "TRACK" && trial.one_in(2)))
      continue;
    Options with_it = options;
    choose_option(trial, name, with_it);
    if (name == "GROUPS" && trial.one_in(2)) add_grouping(trial, with_it);
    if (!with_it.contradict() || trial.one_in(30)) options = with_it;
  }
  return options;
}

}  // namespace

void declare(Trial& trial, const std::string& key, const Options& options) {
  Words command = {"LB.CREATE", key};
  append(command, declaration_words(options, trial.world));
  if (options.contradict()) return trial.check(command, "ERR*");
  Leaderboard& board = trial.model.find_or_make(key);
  board.options = options;
  board.options.schema.is_numbered = std::ranges::count(command, "FIELDS") > 0;
  board.declared = true;
  trial.check(command, "OK");
  if (trial.one_in(3)) trial.check_read(command, "OK");
}

void create(Trial& trial, const std::string& key) {
  if (trial.model.find(key) == nullptr) declare(trial, key, choose_options(trial, key.size() > 1));
}

void alter(Trial& trial, const std::string& key) {
  Leaderboard* board = trial.model.find(key);
  if (board == nullptr || !board->declared) return;
  const std::string name = trial.pick(alterable_options(trial.scenario, board->options));
  Options options = board->options;
  choose_option(trial, name, options);
  // Without periods, a board has the world's calendar only if it was made with TRACK.
  if (name == "TRACK" && !options.has_periods() && !board->options.track) return;
  Words command = {"LB.ALTER", key};
  append(command, option_words(options, name));
  if (options.contradict()) return trial.check(command, "ERR*");
  if (!options.has_periods() && !options.closes) options.grace = Options().grace;
  if (!board->options.idle) {
    for (auto& [member_name, member] : board->members) member.last_active = board->now;
  }
  board->options = options;
  trial.model.tidy(key);
  trial.check(command, "OK");
}

}  // namespace rankd::model
