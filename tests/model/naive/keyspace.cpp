#include "model/naive/keyspace.h"

#include <algorithm>

#include "model/naive/groups.h"
#include "model/naive/marks.h"
#include "rankd/base/text.h"

namespace rankd::model {
namespace {

// Reads week, week:-1, week:2022-W14 or season:3.
std::optional<Period> parse_period(const Leaderboard& board, std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  const std::vector<Kind>& kinds = board.options.kinds;
  const auto kind = std::ranges::find(kinds, parts.front(), &Kind::name);
  if (kind == kinds.end()) return std::nullopt;
  Period period = board.current(kind - kinds.begin());
  if (parts.size() == 1) return period;
  const std::string name(parts[1]);
  if (name.starts_with('-')) {
    period.number += std::stoi(name);
  } else {
    period.number = kind->is_season() ? std::stoi(name) : *board.calendar.parse(*kind->unit, name);
  }
  return period;
}

}  // namespace

void NaiveKeyspace::set_clock(Nanos time) {
  wall_ = time;
  now_ = std::max(now_, time);
  std::erase_if(boards_, [&](const auto& key) { return key.second.expiry && *key.second.expiry < wall_; });
  for (auto& [key, board] : boards_) board.move_time(now_);
}

Leaderboard* NaiveKeyspace::find(const std::string& key) {
  const auto found = boards_.find(key);
  return found == boards_.end() ? nullptr : &found->second;
}

Leaderboard& NaiveKeyspace::find_or_make(const std::string& key) {
  return boards_.try_emplace(key, Leaderboard{calendar_, now_}).first->second;
}

void NaiveKeyspace::tidy(const std::string& key) {
  Leaderboard& board = boards_.at(key);
  board.tidy();
  if (!board.declared && board.is_empty()) boards_.erase(key);
}

std::optional<Address> NaiveKeyspace::locate(const std::string& key) const {
  if (const size_t mark = key.rfind("@mark:"); mark != std::string::npos) {
    std::optional<Address> address = locate(key.substr(0, mark));
    if (!address) return std::nullopt;
    const Options& options = address->board->options;
    if (!options.track && !options.has_periods() && options.groupings.empty()) return std::nullopt;
    address->mark = key.substr(key.find(':', mark) + 1);
    // A view's source may have been replaced by a board whose marks have names of another kind.
    const bool is_named = options.track && !address->mark->starts_with('-');
    if (is_named && !calendar_.parse(*options.track->kind.unit, *address->mark).ok()) return std::nullopt;
    return address;
  }
  const std::vector<std::string_view> halves = split(key, '@');
  const auto found = boards_.find(std::string(halves.front()));
  if (found == boards_.end()) return std::nullopt;
  const Leaderboard& board = found->second;
  Address address{&board, board.current(0)};
  if (halves.size() == 1) return address;

  std::string_view path = halves[1];
  if (const size_t equals = path.find('='); equals != std::string_view::npos) {
    address.group = path.substr(equals + 1);
    path = path.substr(0, equals);
  }
  const std::vector<std::string_view> steps = split(path, '/');
  if (const std::optional<Period> period = parse_period(board, steps.front())) {
    address.period = *period;
    address.has_number = steps.front().find(':') != std::string_view::npos;
    if (steps.size() == 1) return address;
  } else if (steps.size() > 1) {
    return std::nullopt;
  }
  for (const Grouping& grouping : board.options.groupings_of(address.period.kind)) {
    if (grouping.name == steps.back()) address.grouping = grouping;
  }
  return address.grouping ? std::optional(address) : std::nullopt;
}

std::optional<Board> NaiveKeyspace::read(const std::string& key) const {
  const std::optional<Address> address = locate(key);
  if (!address) return std::nullopt;
  if (address->board->view) return read_view(*address->board);
  const Leaderboard& board = *address->board;
  Board whole = address->mark
                    ? read_mark(board, find_mark(board, *address->mark), address->period, address->has_number)
                    : board.read(address->period);
  if (!address->grouping) return whole;
  if (address->group.empty()) return team_board(whole, *address->grouping);
  return group_board(whole, address->grouping->name, address->group);
}

Board NaiveKeyspace::read_view(const Leaderboard& view) const {
  const Union& sum = *view.view;
  Schema schema = view.options.schema;
  std::vector<std::optional<Board>> sources;
  std::vector<Schema> present;
  for (const std::string& key : sum.sources) {
    if (const auto& source = sources.emplace_back(read(key))) present.push_back(source->schema);
  }
  const auto all_match = [&](const Schema& wanted) {
    return sum.weights.empty() &&
           std::ranges::all_of(present, [&](const Schema& each) { return each.fields == wanted.fields; });
  };
  if (!sum.formulas.fields.empty()) {
    if (sources.front()) schema.ties = sources.front()->schema.ties;
  } else if (present.size() == sources.size() || !all_match(schema)) {
    if (!present.empty() && all_match(present.front())) {
      schema = present.front();
    } else {
      schema = {{{Field::kFloat, sum.lowest_wins(sources)}}, schema.ties};
    }
  }
  const std::vector<Board> boards = read_sources(sum);
  // Where formulas give the scores, the union only says who the members are.
  Entries united = sum.combine(sum.formulas.fields.empty() ? schema : Schema(), boards);
  return {schema, sum.formulas.apply(schema, boards, united, now_)};
}

std::vector<Board> NaiveKeyspace::read_sources(const Union& sum) const {
  std::vector<Board> sources;
  sources.reserve(sum.sources.size());
  for (const std::string& source : sum.sources) sources.push_back(read(source).value_or(Board()));
  return sources;
}

bool NaiveKeyspace::reaches(const std::string& source, const std::string& key) const {
  if (source == key) return true;
  const auto found = boards_.find(source);
  return found != boards_.end() && found->second.view &&
         std::ranges::any_of(found->second.view->sources,
                             [&](const std::string& next) { return reaches(next, key); });
}

}  // namespace rankd::model
