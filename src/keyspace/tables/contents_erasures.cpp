// How a long erasure is done a piece at a time.

#include <algorithm>

#include "rankd/keyspace/tables/contents.h"

namespace rankd::keyspace {

namespace {

// Whether the change gives the same before the pending erasures as after them.
bool is_independent_of(const Erasures::Pending& pending, const Change& change) {
  if (const auto* const range = std::get_if<change::EraseRange>(&change)) {
    return !pending.ranges.empty() && std::ranges::none_of(pending.ranges, [&](const auto& other) {
      return other.period == range->period;
    });
  }
  if (std::holds_alternative<change::EraseEntries>(change)) return !pending.entries.empty();
  if (std::holds_alternative<change::SetHidden>(change)) return !pending.hidings.empty();
  return std::holds_alternative<change::Drop>(change) || std::holds_alternative<change::Rename>(change) ||
         std::holds_alternative<change::Expire>(change) || std::holds_alternative<change::Advance>(change) ||
         std::holds_alternative<change::Flush>(change);
}

// Erasing from the current period cannot wait, since events follow from that.
bool is_long_and_past(const change::EraseEntries& erase, const Value* value) {
  const Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
  if (board == nullptr || erase.first.kind >= board->periods().series().size()) return false;
  const leaderboard::Periods& periods = board->periods();
  return periods.window(erase.first.kind) == nullptr &&
         erase.first >= periods.period_at(erase.first.kind, leaderboard::kLongAgo) &&
         erase.last < periods.current(erase.first.kind).number && erase.first.number <= erase.last &&
         erase.last - erase.first.number >= Erasures::kMostPeriodsAtOnce;
}

int64_t count_boards(const Leaderboard& board) {
  int64_t boards = 0;
  for (const auto& series : board.periods().series()) boards += std::ssize(series.boards);
  return boards;
}

// Whether the key stays, and whom a cap drops for those that come back, would go by the outcome at once.
bool is_slow_to_hide(const change::SetHidden& set, const Value* value) {
  const Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
  return board != nullptr && (set.hidden || board->options().cap == 0) && board->stored_members() > 0 &&
         count_boards(*board) > Erasures::kMostPeriodsAtOnce;
}

}  // namespace

// Returns whether the change has been put off. If not, the key is ready for it.
bool Contents::put_off(std::string_view name, const Change& change) {
  const Erasures::Pending* const pending = erasures().find(name);
  if (pending != nullptr && !is_independent_of(*pending, change)) {
    Budget unlimited = Budget::unlimited();
    go_on_erasing(name, unlimited);
  }
  if (const auto* const set = std::get_if<change::SetHidden>(&change)) {
    if (!is_slow_to_hide(*set, keys().peek(name))) {
      Budget unlimited = Budget::unlimited();
      go_on_erasing(name, unlimited);
      return false;
    }
    common_.keepers.need({number_, name});
    tables_.erasures.add(name, *set);
    watches_.key_changed(name);
    return true;
  }
  if (const auto* const erase = std::get_if<change::EraseEntries>(&change)) {
    if (!is_long_and_past(*erase, keys().peek(name))) return false;
    const bool is_first = erasures().find(name) == nullptr;
    // A keeper must list the key while this is not yet among its erasures.
    common_.keepers.need({number_, name});
    tables_.erasures.add(name, *erase);
    Budget one_piece = Budget::of_steps(1);
    if (is_first) go_on_erasing(name, one_piece);
    return true;
  }
  const auto* const range = std::get_if<change::EraseRange>(&change);
  if (range == nullptr || range->from > range->to || range->to - range->from <= Erasures::kMostAtOnce)
    return false;

  const Value* const value = keys().peek(name);
  const ranking::Board* const board = value != nullptr ? value->stored_board(range->period) : nullptr;
  if (board == nullptr || range->to > board->ranked().size()) return false;
  // A plain board of which little stays is rebuilt from that, in no time.
  constexpr size_t kMostRebuilt = 4096;
  const size_t staying = board->ranked().size() - (range->to - range->from);
  const bool is_kept = common_.keepers.need({number_, name});
  if (!is_kept && value->as<PlainBoard>() != nullptr && staying <= kMostRebuilt &&
      2 * staying <= board->ranked().size())
    return false;

  tables_.erasures.add(name, *range);
  // With the first piece, those who follow the key hear that it has changed.
  Budget one_piece = Budget::of_steps(1);
  go_on_erasing(name, one_piece);
  return true;
}

bool Contents::go_on_erasing(std::string_view name, Budget& budget) {
  while (erasures().find(name) != nullptr) {
    if (budget.spent()) return false;
    // A keeper must list the key while the piece is still among its erasures.
    common_.keepers.need({number_, name});
    if (!erasures().find(name)->hidings.empty()) {
      const Erasures::Hiding hiding = tables_.erasures.take_hiding(name);
      RANKD_CHECK_OK(apply_now(name, hiding.as_change()));
      budget.spend(1 + count_boards(*keys().peek(name)->as<Leaderboard>()));
    } else if (erasures().find(name)->ranges.empty()) {
      const Erasures::Entries piece = tables_.erasures.take_periods(name);
      RANKD_CHECK_OK(apply_now(name, piece.as_change()));
      budget.spend(1 + piece.last - piece.first.number);
    } else {
      const change::EraseRange piece = tables_.erasures.take_positions(name);
      RANKD_CHECK_OK(apply_now(name, piece));
      budget.spend(static_cast<int64_t>(piece.to - piece.from));
    }
  }
  return true;
}

}  // namespace rankd::keyspace
