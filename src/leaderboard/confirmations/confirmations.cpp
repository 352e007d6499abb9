#include "rankd/leaderboard/confirmations/confirmations.h"

#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {

Nanos Confirmations::confirmed_at(PeriodId period, std::string_view member) const {
  const auto table = tables_.find(period);
  const auto row = table != tables_.end() ? table->second.find(member) : std::nullopt;
  return row ? ranking::integer_from_word((*row)[0]) : kLongAgo;
}

Status Confirmations::apply(const change::Confirm& change, Applying& applying) {
  const auto& [period, member, time] = change;
  const Periods& periods = applying.periods;
  RANKD_TRY(require_period(periods, period));
  const Window* const window = periods.window(period.kind);
  const bool has_entry = window != nullptr ? window->bucket(member, period.number).has_value()
                                           : periods.entry(period, member).has_value();
  if (time != kLongAgo && has_entry && periods.keeps(period)) {
    tables_[period].set(member, {ranking::word_from_integer(time)});
  } else if (const auto table = tables_.find(period); table != tables_.end()) {
    erase(table, member);
  }
  return {};
}

Confirmations::Tables::iterator Confirmations::erase(Tables::iterator table, std::string_view member) {
  table->second.erase(member);
  return table->second.index().empty() ? tables_.erase(table) : std::next(table);
}

Confirmations::Tables::iterator Confirmations::drop(Tables::iterator table, const Feed& feed) {
  const size_t freed = table->second.index().bytes();
  feed.reclaimer().retire(tables_.extract(table++), freed);
  return table;
}

void Confirmations::plan_store(std::string_view member, Stored stored, Nanos, Changes& changes) const {
  if (const Nanos time = confirmed_at({}, member); stored == Stored::kSameEntry && time != kLongAgo)
    changes.add(change::Confirm{{}, changes.keep(std::string(member)), time});
}

void Confirmations::leaving(PeriodId period, std::string_view member) {
  const bool is_window = owner().periods().window(period.kind) != nullptr;
  const PeriodId last{period.kind, is_window ? INT64_MAX : period.number};
  auto table = tables_.lower_bound({period.kind, is_window ? INT64_MIN : period.number});
  while (table != tables_.end() && table->first <= last) table = erase(table, member);
}

void Confirmations::cleared(const Feed& feed) {
  while (!tables_.empty()) drop(tables_.begin(), feed);
}

void Confirmations::rename(std::string_view member, std::string_view name) {
  for (auto& [period, times] : tables_) times.rename(member, name);
}

void Confirmations::rolled(const Feed& feed) {
  for (auto table = tables_.begin(); table != tables_.end();)
    table = owner().periods().keeps(table->first) ? std::next(table) : drop(table, feed);
}

size_t Confirmations::bytes() const {
  size_t total = sizeof *this;
  for (const auto& [period, times] : tables_) total += sizeof times + times.index().bytes();
  return total;
}

void Confirmations::outline(Nanos, Outline& outline) const {
  for (const auto& each : tables_) {
    const PeriodId period = each.first;
    outline.add(
        Table{[this, period] { return tables_.contains(period) ? &tables_.at(period).index() : nullptr; },
              [period](ranking::Cursor row, const Emit& emit) {
                return emit(change::Confirm{period, row.member(),
                                            ranking::integer_from_word(Times::numbers(row)[0])});
              }});
  }
}

bool has_later_event(const Leaderboard& leaderboard, const Submission& submission) {
  if (!submission.at) return false;
  const Periods& periods = leaderboard.periods();
  const auto is_later = [&](PeriodId period, const ranking::Entry& entry) {
    const Nanos confirmed = leaderboard.feature<Confirmations>().confirmed_at(period, submission.member);
    return submission.is_older_than(std::max(entry.time, confirmed));
  };
  for (size_t position = 0; position < periods.series().size(); ++position) {
    const Periods::Series& series = periods.series()[position];
    const PeriodId own = periods.period_at(static_cast<uint8_t>(position), *submission.at);
    for (auto board = series.boards.lower_bound(own.number); board != series.boards.end(); ++board) {
      const PeriodId period{own.kind, board->first};
      if (const auto entry = periods.entry(period, submission.member); entry && is_later(period, *entry))
        return true;
    }
    if (!series.window) continue;
    for (const Window::Bucket& bucket : series.window->buckets(submission.member)) {
      if (is_later({own.kind, bucket.number}, bucket.entry)) return true;
    }
  }
  return false;
}

}  // namespace rankd::leaderboard
