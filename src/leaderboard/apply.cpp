// What each kind of change does to a leaderboard.

#include <array>

#include "leaderboard/features.h"
#include "rankd/leaderboard/leaderboard.h"
#include "rankd/leaderboard/recorder.h"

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
    RANKD_TRY(require_stored(self.periods_, load.period));
    if (!self.periods_.keeps(load.period)) return {};
    Status loaded;
    self.write_board(load.period, feed, [&](BoardWriter writer) { loaded = writer.load(load); });
    self.reschedule();
    return loaded;
  }

  Status operator()(const change::Erase& erase) const {
    if (!self.features_.empty()) {
      self.periods_.for_each_board([&](PeriodId period, const ranking::Board& board) {
        if (board.find(erase.member)) note_leaving(period, erase.member);
      });
      self.periods_.for_each_window([&](uint8_t kind, const Window&) {
        note_leaving({kind, 0}, erase.member);
      });
    }
    everywhere(erase.member, [&](auto&& boards, const auto&... on) { boards.erase(erase.member, on...); });
    note_removal(erase.member, true);
    return {};
  }

  Status operator()(const change::EraseRange& range) const {
    RANKD_TRY(require_stored(self.periods_, range.period));
    if (!self.periods_.keeps(range.period)) return {};
    const ranking::Board& board = self.periods_.make(range.period, self.options_, feed);
    if (!self.features_.empty()) {
      ranking::Cursor entry = board.ranked().at(range.from);
      for (uint64_t at = range.from; entry && at < range.to; ++at, entry.advance()) {
        note_leaving(range.period, entry.member());
        note_removal(entry.member(), true);
      }
    }
    Status erased;
    self.write_board(range.period, feed, [&](BoardWriter writer) {
      erased = writer.erase({range.from, range.to});
    });
    self.reschedule();
    return erased;
  }

  Status operator()(const change::Clear&) const {
    if (!self.options_->periods.empty()) return fail("a board with periods cannot be cleared");
    self.write_board({}, feed, [&](BoardWriter writer) { writer.clear(*self.options_->schema); });
    for (const auto& feature : self.features_) feature->cleared(feed);
    return {};
  }

  Status operator()(const change::SetMeta& set) const {
    RANKD_TRY(require_period(self.periods_, set.period));
    if (Window* const window = self.periods_.window(set.period.kind)) {
      if (window->pin_meta(set.member, set.meta)) window->refresh(set.member, self.hides(set.member), feed);
    } else if (self.periods_.find(set.period) != nullptr) {
      self.write_board(set.period, feed, [&](BoardWriter writer) { writer.set_meta(set.member, set.meta); });
    }
    return {};
  }

  Status operator()(const change::SetHidden& set) const {
    note_correction(set.member);
    if (set.hidden) {
      self.hidden_.put(set.member, std::array{ranking::Word{0}});
    } else {
      self.hidden_.erase(set.member);
    }
    everywhere(set.member,
               [&](auto&& boards, const auto&... on) { boards.set_hidden(set.member, set.hidden, on...); });
    return {};
  }

  Status operator()(const change::EraseEntry& erase) const {
    RANKD_TRY(require_period(self.periods_, erase.period));
    note_leaving(erase.period, erase.member);
    if (Window* const window = self.periods_.window(erase.period.kind)) {
      window->erase(erase.member, feed);
    } else if (self.periods_.find(erase.period) != nullptr) {
      self.write_board(erase.period, feed, [&](BoardWriter writer) { writer.erase(erase.member); });
    }
    note_removal(erase.member, false);
    return {};
  }

  Status operator()(const change::EraseEntries& erase) const {
    RANKD_TRY(require_stored(self.periods_, erase.first));
    const auto& boards = self.periods_.series()[erase.first.kind].boards;
    for (auto each = boards.lower_bound(erase.first.number);
         each != boards.end() && each->first <= erase.last; ++each) {
      if (!each->second->board().find(erase.member)) continue;
      const PeriodId period{erase.first.kind, each->first};
      note_leaving(period, erase.member);
      self.write_board(period, feed, [&](BoardWriter writer) { writer.erase(erase.member); });
    }
    note_removal(erase.member, false);
    return {};
  }

  Status operator()(const change::EraseMeta& erase) const {
    RANKD_TRY(require_stored(self.periods_, erase.period));
    if (self.periods_.find(erase.period) == nullptr) return {};
    self.write_board(erase.period, feed,
                     [&](BoardWriter writer) { writer.set_meta(erase.member, std::nullopt); });
    return {};
  }

  // The features come first, so that the new name's entries land on the right boards.
  Status operator()(const change::RenameMember& rename) const {
    const auto [member, name] = rename;
    if (member == name) return fail("a member cannot be renamed to itself");
    RANKD_TRY((*this)(change::Forget{name}));
    if (self.hides(member)) self.hidden_.put(name, std::array{ranking::Word{0}});
    for (const auto& feature : self.features_) feature->rename(member, name);
    everywhere(member,
               [&](auto&& boards, const auto&... on) { boards.rename(rename.member, rename.name, on...); });
    self.reschedule();
    return (*this)(change::Forget{member});
  }

  Status operator()(const change::Forget& forget) const {
    note_correction(forget.member);
    RANKD_TRY((*this)(change::Erase{forget.member}));
    self.hidden_.erase(forget.member);
    for (const auto& feature : self.features_) feature->forget(forget.member);
    feed.announce(&Listener::events_changed);
    return {};
  }

  Status operator()(const change::StartSeason& start) const {
    RANKD_TRY(self.periods_.start_season(start.number, start.time));
    self.roll_now(now, feed);
    return {};
  }

  template <AnnexChange Kind>
  Status operator()(const Kind&) const {
    return fail("the change belongs to the key's annex");
  }

  // Every other kind is a feature's. A snapshot may hold one for a feature whose options have been lifted.
  template <typename Kind>
  Status operator()(const Kind& change) const {
    // It goes by the derived boards, so a replica that is behind with those must finish them.
    if constexpr (requires { Kind::kNeedsDerived; }) {
      Budget unlimited = Budget::unlimited();
      self.catch_up(now, unlimited, feed.outward());
    }
    Feature& feature = self.features_.require(Features::position_for<Kind>(), self);
    Applying applying{self.options_, self.periods_, now, feed, self.schedule_};
    RANKD_TRY(static_cast<Features::For<Kind>&>(feature).apply(change, applying));
    if (applying.must_roll) self.roll_now(now, feed);
    return {};
  }

  Status require_entry(const change::Put& put) const {
    RANKD_TRY(require_period(self.periods_, put.period));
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

  void note_correction(std::string_view member) const {
    if (Recorder* const recorder = self.features_.recorder()) recorder->correcting(member, feed);
  }

  void note_leaving(PeriodId period, std::string_view member) const {
    for (const auto& feature : self.features_) feature->leaving(period, member);
  }

  void note_removal(std::string_view member, bool outright) const {
    for (const auto& feature : self.features_) feature->removed(member, outright);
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
  } else {
    write_board(put.period, inside, [&](BoardWriter writer) {
      writer.put(lookup ? *lookup : periods_.find(put.period)->look_up(put.member), put.entry, hidden,
                 put.meta);
    });
  }
  if (Recorder* const recorder = features_.recorder()) recorder->written(schedule_);
}

}  // namespace rankd::leaderboard
