#include "naive_keyspace.h"

#include <algorithm>

#include "rankd/base/text.h"

namespace rankd::model {

bool Options::has_window() const {
  return std::ranges::any_of(kinds, [](const Kind& kind) { return kind.window > 0; });
}

void NaiveKeyspace::set_clock(Nanos time) {
  wall_ = time;
  now_ = std::max(now_, time);
  std::erase_if(keys_, [&](const auto& key) { return key.second.expiry && *key.second.expiry < wall_; });
  for (const auto& [key, value] : keys_) {
    if (value.has_periods()) tidy(key);
  }
}

Value* NaiveKeyspace::find(const std::string& key) {
  const auto found = keys_.find(key);
  return found == keys_.end() ? nullptr : &found->second;
}

int64_t NaiveKeyspace::period_at(const Kind& kind, Nanos time) const {
  return kind.unit ? calendar_.period_at(*kind.unit, time) : 0;
}

bool NaiveKeyspace::is_kept(const Value& value, const Kind& kind, int64_t period) const {
  const int64_t age = period_at(kind, now_) - period;
  if (kind.window > 0) return age < kind.window;
  return value.options.keep == 0 || age <= value.options.keep;
}

bool NaiveKeyspace::is_closed(const Value& value, Nanos time) const {
  return value.options.grace && std::ranges::any_of(value.options.kinds, [&](const Kind& kind) {
           return kind.is_dated() &&
                  now_ - calendar_.start(*kind.unit, period_at(kind, time) + 1) >= *value.options.grace;
         });
}

Board NaiveKeyspace::read_period(const Value& value, size_t kind, int64_t period) const {
  Board board{value.options.schema, {}, value.hidden};
  if (!value.periods.contains(kind)) return board;
  for (const auto& [number, entries] : value.periods.at(kind)) {
    if (value.kind(kind).window > 0 ? number > period : number != period) continue;
    for (const auto& [member, entry] : entries) {
      const auto [place, is_first] = board.entries.emplace(member, entry);
      if (is_first) continue;
      place->second =
          board.schema.written(place->second, value.options.mode, entry.score, entry.time).value();
    }
  }
  return board;
}

Board NaiveKeyspace::read(const Value& value, size_t kind, Nanos time) const {
  return read_period(value, kind, period_at(value.kind(kind), value.kind(kind).window > 0 ? now_ : time));
}

Board NaiveKeyspace::read_view(const Value& value) const {
  Schema schema = value.options.schema;
  const Union& sum = *value.view;
  const std::vector<Board> sources = read_sources(sum);
  const auto matches_first = [&](const std::string& source) {
    const std::optional<Board> board = read(source);
    return board && board->schema.fields == sources.front().schema.fields;
  };
  const auto matches_own = [&](const std::string& source) {
    const std::optional<Board> board = read(source);
    return !board || board->schema.fields == schema.fields;
  };
  if (sum.weights.empty() && std::ranges::all_of(sum.sources, matches_first)) {
    schema = sources.front().schema;
  } else if (!std::ranges::all_of(sum.sources, matches_own)) {
    schema.fields = Schema().fields;
  }
  return {schema, sum.combine(schema, sources)};
}

std::optional<Board> NaiveKeyspace::read(const std::string& key) const {
  const std::vector<std::string_view> parts = split(key, '@');
  const auto found = keys_.find(std::string(parts.front()));
  if (found == keys_.end()) return std::nullopt;
  const Value& value = found->second;
  if (parts.size() == 1) return value.view ? read_view(value) : read(value, 0, now_);

  const std::vector<std::string_view> period = split(parts[1], ':');
  for (size_t i = 0; i < value.options.kinds.size(); ++i) {
    const Kind& kind = value.options.kinds[i];
    if (kind.name != period.front()) continue;
    if (period.size() == 1) return read(value, i, now_);
    return read_period(value, i,
                       period[1].starts_with('-') ? period_at(kind, now_) + std::stoi(std::string(period[1]))
                                                  : *calendar_.parse(*kind.unit, period[1]));
  }
  return std::nullopt;
}

std::vector<Board> NaiveKeyspace::read_sources(const Union& sum) const {
  std::vector<Board> boards;
  boards.reserve(sum.sources.size());
  for (const std::string& source : sum.sources) boards.push_back(read(source).value_or(Board()));
  return boards;
}

bool NaiveKeyspace::sources_have(const Union& sum, const std::vector<Field>& fields) const {
  return std::ranges::all_of(sum.sources, [&](const std::string& source) {
    const std::optional<Board> board = read(source);
    if (!board || board->schema.fields == fields) return true;
    // A period exists only while it has entries.
    const Value& owner = keys_.at(source.substr(0, source.find('@')));
    const bool is_window =
        source.find("@last") != std::string::npos || (keys_.contains(source) && owner.kind(0).window > 0);
    return owner.has_periods() && !is_window && board->entries.empty();
  });
}

bool NaiveKeyspace::reaches(const std::string& source, const std::string& key) const {
  if (source == key) return true;
  const auto found = keys_.find(source);
  return found != keys_.end() && found->second.view &&
         std::ranges::any_of(found->second.view->sources,
                             [&](const std::string& next) { return reaches(next, key); });
}

void NaiveKeyspace::tidy(const std::string& key) {
  Value& value = keys_.at(key);
  bool is_empty = value.hidden.empty();
  for (size_t kind = 0; kind < value.kind_count(); ++kind) {
    std::map<int64_t, Entries>& periods = value.periods[kind];
    std::erase_if(periods,
                  [&](const auto& period) { return !is_kept(value, value.kind(kind), period.first); });
    for (auto& [number, entries] : periods) {
      is_empty = is_empty && entries.empty();
      if (value.options.cap == 0 || entries.size() <= value.options.cap) continue;
      const Board board = read_period(value, kind, number);
      const Standings rows = board.standings();
      for (size_t i = value.options.cap; i < rows.size(); ++i) entries.erase(rows[i]->first);
    }
  }
  if (is_empty && !value.declared) keys_.erase(key);
}

}  // namespace rankd::model
