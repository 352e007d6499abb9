#include "rankd/leaderboard/parts/part.h"

#include "leaderboard/features.h"
#include "leaderboard/names.h"
#include "rankd/leaderboard/leaderboard.h"
#include "rankd/leaderboard/parts/group_boards.h"
#include "rankd/leaderboard/parts/part_name.h"
#include "rankd/leaderboard/recorder.h"

namespace rankd::leaderboard {
namespace {

// One word alone is the board's grouping of that name, even if another board might have it as a period.
PartName read_own_part_name(const Options& options, std::string_view text) {
  const PartName name = read_part_name(text);
  return name.period && find_named(options.groupings, text) ? name.as_grouping() : name;
}

}  // namespace

PartKinds part_kinds(const Options& options) {
  PartKinds parts{.boards = !options.periods.empty()};
  Features::add_parts(options, parts);
  return parts;
}

bool has_part(const Leaderboard& leaderboard, std::string_view text) {
  const PartKinds kinds = part_kinds(leaderboard.options());
  if (text == KeyName::kStream && kinds.stream) return true;
  const auto part = parse_part(leaderboard, text);
  return part.ok() && (!part->mark || kinds.marks);
}

size_t count_groupings(const Options& options) {
  return options.groupings.size() + options.round_groupings.size();
}

const Grouping& grouping_at(const Options& options, uint8_t grouping) {
  const size_t own = options.groupings.size();
  return grouping < own ? options.groupings[grouping] : options.round_groupings[grouping - own];
}

Result<uint8_t> find_grouping(const Options& options, std::string_view name) {
  const auto count = static_cast<uint8_t>(count_groupings(options));
  for (uint8_t grouping = 0; grouping < count; ++grouping) {
    if (equals_ignoring_case(grouping_at(options, grouping).name, name)) return grouping;
  }
  std::string names;
  for (uint8_t grouping = 0; grouping < count; ++grouping) {
    names.append(names.empty() ? "" : ", ").append(grouping_at(options, grouping).name);
  }
  return fail("the board has no grouping {}: it has {}", quote(name), names.empty() ? "no GROUPS" : names);
}

Result<uint8_t> find_grouping(const Options& options, std::string_view name, PeriodId period) {
  auto grouping = find_grouping(options, name);
  if (grouping.ok() && *grouping >= options.groupings.size() && period.kind != 0) {
    return fail("{} is a grouping of the league's rounds, which are the {} periods", quote(name),
                options.periods[0].text());
  }
  return grouping;
}

bool looks_like_part(const Options& options, std::string_view text) {
  if (text.starts_with(KeyName::kMark)) return part_kinds(options).marks;
  text = KeyName(text).base;
  const PartName name = read_own_part_name(options, text);
  return name.period ? !options.periods.empty() && names_period(name)
                     : find_grouping(options, *name.grouping).ok();
}

Result<Part> parse_part(const Leaderboard& leaderboard, std::string_view text) {
  const KeyName marked(text);
  if (marked.mark() || text.starts_with(KeyName::kMark)) {
    const auto part =
        marked.has_part ? parse_part(leaderboard, marked.base) : Part{leaderboard.periods().current(0)};
    RANKD_TRY(part);
    if (part->mark) return fail("the key names two marks");
    const Recorder* const recorder = leaderboard.features().recorder();
    if (recorder != nullptr)
      return recorder->part_at(*part, marked.mark().value_or(text.substr(KeyName::kMark.size())));
    Part never_kept = *part;
    never_kept.mark = INT64_MIN;
    return never_kept;
  }
  const Options& options = leaderboard.options();
  const PartName name =
      count_groupings(options) > 0 ? read_own_part_name(options, text) : PartName::parse(text);
  Part part{leaderboard.periods().current(0)};
  if (name.period) {
    if (options.periods.empty())
      return fail("the board has no period {}: it has no PERIODS", quote(*name.period));
    const auto named = leaderboard.periods().parse(*name.period);
    RANKD_TRY(named);
    part.period = *named;
    part.has_number = name.period != name.kind();
  }
  if (!name.grouping) return part;
  const auto found = find_grouping(options, *name.grouping, part.period);
  // A word that stands alone may just as well be a misspelt period.
  if (!found.ok() && name.grouping == text && !options.periods.empty()) {
    return fail("{}, and its PERIODS are {}", found.error().message, list_text(options.periods));
  }
  RANKD_TRY(found);
  part.grouping = *found;
  part.group = name.group;
  if (!part.group) return part;
  if (part.group->empty()) return fail("the key names no group after {}", quote(text));
  RANKD_TRY(check_group_name(*part.group));
  return part;
}

const GroupBoards* find_group_boards(const Leaderboard& leaderboard, PeriodId period, uint8_t grouping) {
  for (const auto& feature : leaderboard.features()) {
    if (const GroupBoards* const boards = feature->group_boards(period, grouping)) return boards;
  }
  return nullptr;
}

const ranking::Board* find_board(const Leaderboard& leaderboard, const Part& part) {
  if (part.mark) {
    const Recorder* const recorder = leaderboard.features().recorder();
    return recorder != nullptr ? recorder->board_of(part) : nullptr;
  }
  if (!part.grouping) return leaderboard.periods().find(part.period);
  const GroupBoards* const boards = find_group_boards(leaderboard, part.period, *part.grouping);
  if (boards == nullptr) return nullptr;
  return part.group ? boards->find(*part.group) : &boards->teams();
}

bool prepare_part(const Leaderboard& leaderboard, const Part& part, Budget& budget) {
  const Recorder* const recorder = leaderboard.features().recorder();
  return !part.mark || recorder == nullptr || recorder->make_ready(part, budget);
}

std::string find_group(const Leaderboard& leaderboard, PeriodId period, uint8_t grouping,
                       std::string_view member) {
  for (const auto& feature : leaderboard.features()) {
    if (std::string group = feature->group_of(period, grouping, member); !group.empty()) return group;
  }
  return {};
}

std::string find_group(const Leaderboard& leaderboard, const Part& part, uint8_t grouping,
                       std::string_view member) {
  if (!part.mark) return find_group(leaderboard, part.period, grouping, member);
  const Recorder* const recorder = leaderboard.features().recorder();
  return recorder != nullptr ? recorder->group_in(part, grouping, member) : std::string();
}

std::vector<double> find_numbers(const Leaderboard& leaderboard, const Part& part, std::string_view member) {
  std::vector<double> numbers;
  if (part.mark) {
    const Recorder* const recorder = leaderboard.features().recorder();
    return recorder != nullptr ? recorder->numbers_in(part, member) : numbers;
  }
  for (const auto& feature : leaderboard.features()) {
    const size_t before = numbers.size();
    numbers.resize(before + feature->number_names().size());
    if (numbers.size() > before)
      feature->read_numbers(part.period, member, std::span(numbers).subspan(before));
  }
  return numbers;
}

}  // namespace rankd::leaderboard
