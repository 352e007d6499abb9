// What each kind of change does to a leaderboard.

#include <array>

#include "rankd/leaderboard/history/remembered_write.h"
#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {

// Only a change that can bring work forward reschedules, and the frequent ones do it cheaply.
struct Leaderboard::Applier {
  Status operator()(const change::Put& put) const {
    RANKD_TRY(require_entry(put));
    self.put(put, std::nullopt, feed.outward());
    return {};
  }

  Status operator()(const change::Restore& put) const {
    RANKD_TRY(require_entry(put));
    Window* const window = self.periods_.window(put.period.kind);
    if (window == nullptr || !self.periods_.keeps(put.period)) return (*this)(change::Put(put));
    window->put(put.member, {put.period.number, put.entry, put.meta}, true);
    self.schedule_.derived = kLongAgo;
    return {};
  }

  Status operator()(const change::Load& load) const {
    RANKD_TRY(require_stored(load.period));
    if (!self.periods_.keeps(load.period)) return {};
    Status loaded;
    self.write_board(load.period, feed, [&](BoardWriter writer) { loaded = writer.load(load); });
    self.reschedule();
    return loaded;
  }

  Status operator()(const change::Erase& erase) const {
    everywhere(erase.member, [&](auto&& boards, const auto&... on) { boards.erase(erase.member, on...); });
    drop_records(erase.member);
    return {};
  }

  Status operator()(const change::EraseRange& range) const {
    RANKD_TRY(require_stored(range.period));
    if (self.options_->is_league()) return fail("a league loses its entries only one at a time");
    if (!self.periods_.keeps(range.period)) return {};
    const ranking::Board& board = self.periods_.make(range.period, self.options_, feed);
    if (self.options_->idle != 0 || self.options_->history != 0) {
      ranking::Cursor entry = board.ranked().at(range.from);
      for (uint64_t at = range.from; entry && at < range.to; ++at, entry.advance())
        drop_records(entry.member());
    }
    Status erased;
    self.write_board(range.period, feed, [&](BoardWriter writer) {
      erased = writer.erase({range.from, range.to});
    });
    if (self.groups_.behind()) self.schedule_.derived = kLongAgo;
    return erased;
  }

  Status operator()(const change::Clear&) const {
    if (!self.options_->periods.empty()) return fail("a board with periods cannot be cleared");
    self.write_board({}, feed, [&](BoardWriter writer) { writer.clear(*self.options_->schema); });
    const size_t bytes = self.idleness_.members().bytes() + self.history_.bytes();
    feed.reclaimer().retire(std::pair(std::exchange(self.idleness_, Idleness()),
                                      std::exchange(self.history_, self.history_.emptied())),
                            bytes);
    return {};
  }

  Status operator()(const change::SetMeta& set) const {
    RANKD_TRY(require_period(set.period));
    if (Window* const window = self.periods_.window(set.period.kind)) {
      if (window->pin_meta(set.member, set.meta)) window->refresh(set.member, self.hides(set.member), feed);
    } else if (self.periods_.find(set.period) != nullptr) {
      self.write_board(set.period, feed, [&](BoardWriter writer) { writer.set_meta(set.member, set.meta); });
    }
    return {};
  }

  Status operator()(const change::SetHidden& set) const {
    set.hidden ? self.hidden_.put(set.member, std::array{ranking::Word{0}}) : self.hidden_.erase(set.member);
    everywhere(set.member,
               [&](auto&& boards, const auto&... on) { boards.set_hidden(set.member, set.hidden, on...); });
    return {};
  }

  Status operator()(const change::EraseEntry& erase) const {
    RANKD_TRY(require_period(erase.period));
    if (Window* const window = self.periods_.window(erase.period.kind)) {
      window->erase(erase.member, feed);
    } else if (self.periods_.find(erase.period) != nullptr) {
      self.write_board(erase.period, feed, [&](BoardWriter writer) { writer.erase(erase.member); });
    }
    self.idleness_.erase(erase.member);
    return {};
  }

  Status operator()(const change::EraseMeta& erase) const {
    RANKD_TRY(require_stored(erase.period));
    if (self.periods_.find(erase.period) == nullptr) return {};
    self.write_board(erase.period, feed,
                     [&](BoardWriter writer) { writer.set_meta(erase.member, std::nullopt); });
    return {};
  }

  // The new name gets its groups and seats first, so that its entries land on the right boards.
  Status operator()(const change::RenameMember& rename) const {
    const auto [member, name] = rename;
    if (member == name) return fail("a member cannot be renamed to itself");
    RANKD_TRY((*this)(change::Forget{name}));
    if (self.hides(member)) self.hidden_.put(name, std::array{ranking::Word{0}});
    self.groups_.copy(member, name);
    self.league_.copy(member, name);
    self.attempts_.rename(member, name);
    self.idleness_.rename(member, name);
    self.history_.rename(member, name);
    everywhere(member,
               [&](auto&& boards, const auto&... on) { boards.rename(rename.member, rename.name, on...); });
    self.reschedule();
    return (*this)(change::Forget{member});
  }

  Status operator()(const change::Forget& forget) const {
    RANKD_TRY((*this)(change::Erase{forget.member}));
    self.hidden_.erase(forget.member);
    self.groups_.forget(forget.member);
    self.league_.forget(forget.member);
    self.attempts_.forget(forget.member);
    return {};
  }

  Status operator()(const change::SetGroups& set) const {
    return self.groups_.apply(set, self.periods_, feed);
  }

  Status operator()(const change::KeepGroups& keep) const {
    RANKD_TRY(require_stored(keep.period));
    if (!self.periods_.keeps(keep.period)) return {};
    self.periods_.make(keep.period, self.options_, feed);
    return self.groups_.apply(keep, self.periods_, feed);
  }

  Status operator()(const change::SetAttempts& set) const {
    RANKD_TRY(require_period({0, set.period}));
    if (std::abs(set.spent / 2) > INT64_MAX / 8) return fail("the number of attempts is out of range");
    if (self.periods_.keeps({0, set.period})) self.attempts_.apply(set);
    return {};
  }

  Status operator()(const change::Touch& touch) const {
    if (self.options_->idle == 0) return fail("the board has no IDLE");
    self.idleness_.apply(touch);
    self.schedule_.duties = std::min(self.schedule_.duties, later_by(touch.time, self.options_->idle));
    return {};
  }

  Status operator()(const change::StartSeason& start) const {
    RANKD_TRY(self.periods_.start_season(start.number, start.time));
    self.roll_now(now, feed);
    return {};
  }

  Status operator()(const change::SetTier& set) const { return self.league_.apply(set); }

  Status operator()(const change::Seat& seat) const {
    RANKD_TRY(require_period({0, seat.round}));
    const bool undecided = seat.move == change::Move::kUndecided;
    if (!undecided && !self.periods_.keeps({0, seat.round})) return {};
    const bool opens_round = undecided && !self.league_.undecided();
    const ranking::Board* const board = self.periods_.find({0, seat.round});
    RANKD_TRY(self.league_.apply(seat, board != nullptr ? *board : *self.options_->empty_board, feed));
    // In a snapshot, the round may have ended, and be held back from KEEP until it is decided.
    if (opens_round && self.periods_.has_ended({0, seat.round})) self.roll_now(now, feed);
    return {};
  }

  Status operator()(const change::CountSeats& count) const {
    RANKD_TRY(require_period({0, count.round}));
    return self.periods_.keeps({0, count.round}) ? self.league_.apply(count) : Status();
  }

  Status operator()(const change::EndRound& end) const {
    self.league_.apply(end);
    self.roll_now(now, feed);
    return {};
  }

  Status operator()(const change::Remember& remember) const {
    const auto write = RememberedWrite::decode(remember.record, *self.options_->schema);
    if (self.options_->history == 0 || !write || write->kinds > self.periods_.series().size()) {
      return fail("the record does not fit the board's HISTORY");
    }
    for (const Undo& undo : write->undos) {
      if (undo.period.kind >= write->kinds) return fail("the record names a period that the board lacks");
    }
    self.history_.apply(remember);
    self.schedule_.tidying = std::min(self.schedule_.tidying, later_by(write->clock, self.options_->history));
    return {};
  }

  Status operator()(const change::Unremember& unremember) const {
    self.history_.apply(unremember);
    return {};
  }

  Status operator()(const change::CountWrites& count) const {
    self.history_.apply(count);
    return {};
  }

  Status require_period(PeriodId period) const {
    constexpr int64_t kMostPeriods = 1 << 30;
    const auto series = self.periods_.series();
    if (period.kind >= series.size()) return fail("there is no such period");
    // A season may last just a second, but a window's buckets must fit in 31 bits.
    const PeriodKind::Type type = series[period.kind].timeline.kind().type;
    const int64_t most = type == PeriodKind::kAllTime  ? 0
                         : type == PeriodKind::kSeason ? INT64_MAX / 2
                                                       : kMostPeriods;
    return period.number >= -most && period.number <= most ? Status() : fail("there is no such period");
  }

  Status require_stored(PeriodId period) const {
    RANKD_TRY(require_period(period));
    if (self.periods_.window(period.kind) != nullptr)
      return fail("a window changes only through its buckets");
    return {};
  }

  Status require_entry(const change::Put& put) const {
    RANKD_TRY(require_period(put.period));
    return require_fit(*self.options_->schema, put.entry);
  }

  // Calls write(writer) for each board that has the member, and write(window, feed) for each window.
  template <typename Write>
  void everywhere(std::string_view member, Write write) const {
    self.periods_.for_each_board([&](PeriodId period, const ranking::Board& board) {
      if (board.find(member)) self.write_board(period, feed, write);
    });
    self.periods_.for_each_window([&](uint8_t, Window& window) { write(window, feed); });
  }

  // What goes when a member's entry is removed by anything but a correction.
  void drop_records(std::string_view member) const {
    self.idleness_.erase(member);
    self.history_.apply(change::Unremember{member});
  }

  Leaderboard& self;
  Nanos now;
  Feed feed;
};

Status Leaderboard::apply(const BoardChange& change, Nanos now, const Feed& feed) {
  return std::visit(Applier{*this, now, with_features(feed)}, change);
}

void Leaderboard::put(const change::Put& put, const std::optional<ranking::Lookup>& lookup,
                      const Feed& feed) {
  if (!periods_.keeps(put.period)) return;
  const Feed inside = with_features(feed);
  const bool hidden = hides(put.member);
  if (Window* const window = periods_.window(put.period.kind)) {
    window->put(put.member, {put.period.number, put.entry, put.meta}, false);
    window->refresh(put.member, hidden, inside);
    return;
  }
  write_board(put.period, inside, [&](BoardWriter writer) {
    writer.put(lookup ? *lookup : periods_.find(put.period)->look_up(put.member), put.entry, hidden,
               put.meta);
  });
}

}  // namespace rankd::leaderboard
