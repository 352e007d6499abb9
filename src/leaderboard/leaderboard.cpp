// What a leaderboard holds, and what time does to it. apply.cpp has what each change does.

#include "rankd/leaderboard/leaderboard.h"

#include "rankd/leaderboard/recorder.h"

namespace rankd::leaderboard {
namespace {

bool has_entry(const Periods& periods, std::string_view member) {
  bool found = false;
  periods.for_each_board([&](PeriodId, const ranking::Board& board) { found = found || board.find(member); });
  periods.for_each_window([&](uint8_t, const Window& window) { found = found || window.has(member); });
  return found;
}

}  // namespace

Leaderboard::Leaderboard(SharedOptions options)
    : options_(std::move(options)), first_options_(options_), periods_(*options_) {
  features_.match_options(*this);
}

Leaderboard::Leaderboard(std::unique_ptr<PlainBoard> plain) : Leaderboard(plain->shared_options()) {
  stored_members_ = plain->board().ranked().size();
  periods_.adopt(std::move(plain));
}

const Leaderboard& blank_leaderboard() {
  static const Leaderboard board(std::make_shared<const Options>());
  return board;
}

bool Leaderboard::knows(std::string_view member, Nanos now) const {
  return has_entry(periods_, member) || hides(member) ||
         std::any_of(features_.begin(), features_.end(),
                     [&](const auto& feature) { return feature->knows(member, now); });
}

bool Leaderboard::vacant() const {
  const auto is_empty = [](const Periods::Series& series) {
    return series.timeline.season_starts().empty() && (!series.window || series.window->empty()) &&
           std::all_of(series.boards.rbegin(), series.boards.rend(),
                       [](const auto& period) { return period.second->board().empty(); });
  };
  // Stored data may hold a board that was altered and not declared.
  return !options_->declared && first_options_ == options_ && stored_members_ == 0 && hidden_.empty() &&
         std::none_of(features_.begin(), features_.end(), std::mem_fn(&Feature::keeps_key)) &&
         std::all_of(periods_.series().begin(), periods_.series().end(), is_empty);
}

size_t Leaderboard::bytes() const {
  size_t total = sizeof *this + periods_.series().size_bytes() + hidden_.bytes();
  for (const auto& feature : features_) total += feature->bytes();
  periods_.for_each_board(
      [&](PeriodId, const ranking::Board& board) { total += sizeof(PlainBoard) + board.bytes(); });
  periods_.for_each_window([&](uint8_t, const Window& window) { total += window.bytes(); });
  return total;
}

Status Leaderboard::alter(const Options& wanted, Nanos now, const Feed& feed) {
  RANKD_TRY(options_->require_alterable_to(wanted));
  // A period that a replica has yet to drop must not be saved by a longer KEEP.
  while (periods_.is_dropping()) roll(now, feed);
  // The boards point to the schemas that they were made with, so those must stay.
  Options altered = wanted;
  altered.schema = options_->schema;
  altered.empty_board = options_->empty_board;
  for (const auto& feature : features_) feature->altering(altered, feed);
  const SharedOptions old = std::exchange(options_, std::make_shared<const Options>(std::move(altered)));
  const bool only_declares =
      old->require_same(wanted).ok() && old->dedupe_may_be_old_default == wanted.dedupe_may_be_old_default;
  if (first_options_ == old && only_declares) first_options_ = options_;

  periods_.add_kinds(*options_);
  features_.match_options(*this);
  for (const auto& feature : features_) feature->altered(*old, now, feed);
  roll_now(now, with_features(feed));
  return {};
}

void Leaderboard::begin(Nanos now, const Feed& feed) {
  if (Recorder* const recorder = features_.recorder()) recorder->begin(now);
  // A key that is renamed begins again.
  if (!std::exchange(started_, true)) {
    for (const auto& feature : features_) feature->started(now);
  }
  roll(now, feed);
}

Nanos Leaderboard::own_time(Nanos now) const {
  return features_.recorder() != nullptr ? std::min(now, features_.recorder()->horizon()) : now;
}

bool Leaderboard::roll(Nanos now, const Feed& feed) {
  if (own_time(now) < periods_.next_roll()) return false;
  roll_now(now, with_features(feed));
  return true;
}

void Leaderboard::roll_now(Nanos now, const Feed& feed) {
  int64_t oldest_needed = INT64_MAX;
  for (const auto& feature : features_) oldest_needed = std::min(oldest_needed, feature->oldest_needed());
  const auto lets_go = [recorder = features_.recorder()](PeriodId period) {
    return recorder == nullptr || recorder->lets_go(period);
  };
  stored_members_ -= periods_.roll(*options_, own_time(now), oldest_needed, lets_go, feed);
  for (const auto& feature : features_) feature->rolled(feed);
  feed.announce(&Listener::boards_moved);
  reschedule();
}

bool Leaderboard::catch_up(Nanos now, Budget& budget, const Feed& feed) {
  if (roll(now, feed)) budget.spend(4);
  for (; periods_.is_dropping() && !budget.spent(); budget.spend(32)) roll(now, feed);
  if (now < schedule_.derived) return true;

  const Feed inside = with_features(feed);
  std::string member;
  periods_.for_each_window([&](uint8_t, Window& window) {
    for (ranking::Cursor due = window.overdue(); due && !budget.spent(); due = window.overdue()) {
      member = due.member();
      budget.spend(window.refresh(member, hides(member), inside));
    }
  });
  for (const auto& feature : features_) feature->catch_up(budget, feed);
  reschedule();
  return now < schedule_.derived;
}

bool Leaderboard::do_duties(Nanos now, Budget& budget, const Emit& commit) {
  if (now < schedule_.duties) return true;
  const Nanos until = own_time(now);
  do {
    Feature* first = nullptr;
    Nanos earliest = until;
    for (const auto& feature : features_) {
      if (const Nanos due = feature->schedule().duties; due <= earliest) {
        first = feature.get();
        earliest = due;
      }
    }
    if (first == nullptr) break;
    first->do_duties(until, budget, commit);
  } while (!budget.spent());
  reschedule();
  if (now < schedule_.duties) return true;
  if (until >= schedule_.duties) return false;
  // The duties may have left something to derive, which must come first.
  if (until < schedule_.derived) {
    if (budget.spent()) return false;
    features_.recorder()->pass_horizon(now, commit);
    budget.spend(4);
  }
  return true;
}

void Leaderboard::tidy(Nanos now, Budget& budget) {
  schedule_.tidying = kForever;
  for (const auto& feature : features_) {
    feature->tidy(now, budget);
    schedule_.tidying = std::min(schedule_.tidying, feature->schedule().tidying);
  }
}

void Leaderboard::reschedule() {
  schedule_ = {.derived = periods_.next_roll()};
  periods_.for_each_window([&](uint8_t, const Window& window) {
    if (window.overdue()) schedule_.derived = kLongAgo;
  });
  for (const auto& feature : features_) schedule_.bring_forward(feature->schedule());
  // Whatever lies beyond the horizon waits for the duty that moves it.
  const Nanos horizon = own_time(kForever);
  if (schedule_.derived > horizon) schedule_.derived = kForever;
  if (schedule_.duties > horizon) schedule_.duties = features_.recorder()->schedule().duties;
}

}  // namespace rankd::leaderboard
