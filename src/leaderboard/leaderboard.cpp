// What a leaderboard holds, and what time does to it. apply.cpp has what each change does.

#include "rankd/leaderboard/leaderboard.h"

#include "rankd/leaderboard/contest/rules.h"

namespace rankd::leaderboard {

Leaderboard::Leaderboard(SharedOptions options)
    : options_(std::move(options)), first_options_(options_), periods_(*options_) {
  groups_.configure(options_);
  league_.configure(options_);
  history_.set_duration(options_->history, 0);
}

Leaderboard::Leaderboard(std::unique_ptr<PlainBoard> plain) : Leaderboard(plain->shared_options()) {
  stored_members_ = plain->board().ranked().size();
  periods_.adopt(std::move(plain));
}

bool Leaderboard::has_entry(std::string_view member) const {
  bool found = false;
  periods_.for_each_board(
      [&](PeriodId, const ranking::Board& board) { found = found || board.find(member); });
  periods_.for_each_window([&](uint8_t, const Window& window) { found = found || window.has(member); });
  return found;
}

bool Leaderboard::knows(std::string_view member, Nanos now) const {
  return has_entry(member) || hides(member) || groups_.roster().members().find(member) ||
         attempts_.knows(member) || league_.knows(member) || history_.knows(member, now);
}

bool Leaderboard::vacant() const {
  const auto is_empty = [](const Periods::Series& series) {
    return series.timeline.season_starts().empty() && (!series.window || series.window->empty()) &&
           std::all_of(series.boards.rbegin(), series.boards.rend(),
                       [](const auto& period) { return period.second->board().empty(); });
  };
  return !options_->declared && stored_members_ == 0 && hidden_.empty() &&
         groups_.roster().members().empty() && attempts_.empty() && league_.empty() &&
         std::all_of(periods_.series().begin(), periods_.series().end(), is_empty);
}

size_t Leaderboard::bytes() const {
  size_t total = sizeof *this + periods_.series().size_bytes() + hidden_.bytes() + groups_.bytes() +
                 attempts_.bytes() + idleness_.members().bytes() + league_.bytes() + history_.bytes();
  periods_.for_each_board(
      [&](PeriodId, const ranking::Board& board) { total += sizeof(PlainBoard) + board.bytes(); });
  periods_.for_each_window([&](uint8_t, const Window& window) { total += window.bytes(); });
  return total;
}

Status Leaderboard::alter(const Options& wanted, Nanos now, const Feed& feed) {
  RANKD_TRY(options_->require_alterable_to(wanted));
  // The boards point to the schema that they were made with, so it must stay.
  Options altered = wanted;
  altered.schema = options_->schema;
  altered.empty_board = options_->empty_board;
  const SharedOptions old = std::exchange(options_, std::make_shared<const Options>(std::move(altered)));
  if (first_options_ == old && old->require_same(wanted).ok()) first_options_ = options_;

  periods_.add_kinds(*options_);
  groups_.configure(options_);
  league_.configure(options_);
  if (wanted.attempts == 0) attempts_.drop_before(INT64_MAX, feed.reclaimer());
  if ((wanted.idle == 0) != (old->idle == 0)) {
    const ranking::Board* const board = periods_.find({});
    const bool has_members = wanted.idle != 0 && board != nullptr && !board->empty();
    const size_t bytes = idleness_.members().bytes();
    feed.reclaimer().retire(
        std::exchange(idleness_, Idleness(has_members ? start_of_millisecond(now) : kForever)), bytes);
  }
  history_.set_duration(wanted.history, now);
  if (const size_t bytes = history_.bytes(); wanted.history == 0) {
    feed.reclaimer().retire(std::exchange(history_, history_.emptied()), bytes);
  }
  roll_now(now, with_features(feed));
  return {};
}

Feed Leaderboard::with_features(const Feed& outside) {
  Feed feed = outside;
  feed.enter_key();
  // A group and its team each take about as long to follow as the entry itself, and are heard outside too.
  const int64_t steps_each = 2 * outside.steps_per_entry();
  if (!options_->groupings.empty()) feed.add(groups_, steps_each * std::ssize(options_->groupings));
  if (options_->is_league()) feed.add(league_, steps_each);
  return feed;
}

bool Leaderboard::roll(Nanos now, const Feed& feed) {
  if (now < next_roll_) return false;
  roll_now(now, with_features(feed));
  return true;
}

void Leaderboard::roll_now(Nanos now, const Feed& feed) {
  stored_members_ -= periods_.roll(*options_, now, league_.undecided(), feed);
  attempts_.drop_before(periods_.series()[0].oldest_kept, feed.reclaimer());
  league_.drop_before(periods_.series()[0].oldest_kept, feed);
  feed.announce(&Listener::boards_moved);

  const bool was_closed = std::exchange(closed_, now >= final_at(*options_));
  if (closed_ && !was_closed) feed.announce_closed({});
  next_roll_ = std::min(periods_.next_roll(), closed_ ? kForever : final_at(*options_));
  reschedule();
}

bool Leaderboard::catch_up(Nanos now, Budget& budget, const Feed& feed) {
  if (roll(now, feed)) budget.spend(4);
  if (now < schedule_.derived) return true;

  const Feed inside = with_features(feed);
  std::string member;
  periods_.for_each_window([&](uint8_t, Window& window) {
    for (ranking::Cursor due = window.overdue(); due && !budget.spent(); due = window.overdue()) {
      member = due.member();
      budget.spend(window.refresh(member, hides(member), inside));
    }
  });
  groups_.catch_up(budget, feed);
  league_.catch_up(periods_.current(0).number, budget, feed);
  reschedule();
  return now < schedule_.derived;
}

bool Leaderboard::do_duties(Nanos now, Budget& budget, const Emit& commit) {
  if (now < schedule_.duties) return true;
  if (league_.undecided() && periods_.has_ended({0, *league_.undecided()}))
    RANKD_CHECK_OK(commit(change::EndRound{}));
  while (options_->idle != 0 && later_by(idleness_.oldest(), options_->idle) <= now && !budget.spent()) {
    const ranking::Board* const board = periods_.find({});
    const auto overdue =
        idleness_.take_overdue(board != nullptr ? *board : *options_->empty_board, now - options_->idle);
    for (const std::string& member : overdue) RANKD_CHECK_OK(commit(change::Erase{member}));
    budget.spend(4 + 2 * std::ssize(overdue));
  }
  reschedule();
  return now < schedule_.duties;
}

void Leaderboard::tidy(Nanos now, Budget& budget) {
  history_.tidy(now, budget);
  schedule_.tidying = history_.next_expiry();
}

void Leaderboard::reschedule() {
  bool behind = groups_.behind() || league_.behind(periods_.current(0).number);
  periods_.for_each_window([&](uint8_t, const Window& window) { behind = behind || window.overdue(); });
  schedule_.derived = behind ? kLongAgo : next_roll_;
  schedule_.duties = options_->idle != 0 ? later_by(idleness_.oldest(), options_->idle) : kForever;
  if (league_.undecided() && periods_.has_ended({0, *league_.undecided()})) schedule_.duties = kLongAgo;
  schedule_.tidying = history_.next_expiry();
}

}  // namespace rankd::leaderboard
