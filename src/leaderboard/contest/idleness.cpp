#include "rankd/leaderboard/contest/idleness.h"

#include <array>

namespace rankd::leaderboard {
namespace {

constexpr size_t kIdleBatch = 16;

Nanos recorded_time(ranking::Cursor record) { return ranking::integer_from_word(record.word(0)); }

}  // namespace

Nanos Idleness::since(std::string_view member) const {
  const ranking::Cursor record = records_.find(member);
  return record ? recorded_time(record) : unrecorded_since_;
}

Nanos Idleness::oldest() const {
  return records_.empty() ? unrecorded_since_ : std::min(unrecorded_since_, recorded_time(records_.first()));
}

void Idleness::apply(const change::Touch& touch) {
  records_.put(touch.member, std::array{ranking::word_from_integer(touch.time)});
}

void Idleness::rename(std::string_view member, std::string_view name) {
  if (!records_.find(member)) return;
  apply({name, since(member)});
  erase(member);
}

std::vector<std::string> Idleness::take_overdue(const ranking::Board& board, Nanos cutoff) {
  std::vector<std::string> overdue;
  for (ranking::Cursor record = records_.first();
       record && recorded_time(record) <= cutoff && overdue.size() < kIdleBatch; record.advance()) {
    overdue.emplace_back(record.member());
  }
  if (!overdue.empty() || unrecorded_since_ > cutoff) return overdue;

  const ranking::Index* const scanned = scanning_hidden_ ? board.hidden() : &board.ranked();
  std::vector<ranking::Cursor> found;
  scan_cursor_ = scanned != nullptr ? scanned->scan(scan_cursor_, kIdleBatch, found) : 0;
  for (const ranking::Cursor entry : found) {
    if (!records_.find(entry.member())) overdue.emplace_back(entry.member());
  }
  if (scan_cursor_ == 0 && std::exchange(scanning_hidden_, true)) unrecorded_since_ = kForever;
  return overdue;
}

Status Idleness::describe(const ranking::Board& board, const Emit& emit) const {
  for (const ranking::Index* const entries : {&board.ranked(), board.hidden()}) {
    if (entries == nullptr || unrecorded_since_ == kForever) continue;
    for (ranking::Cursor entry = entries->first(); entry; entry.advance()) {
      if (!records_.find(entry.member())) RANKD_TRY(emit(change::Touch{entry.member(), unrecorded_since_}));
    }
  }
  for (ranking::Cursor record = records_.first(); record; record.advance()) {
    RANKD_TRY(emit(change::Touch{record.member(), recorded_time(record)}));
  }
  return {};
}

}  // namespace rankd::leaderboard
