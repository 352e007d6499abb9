// What time brings to a board's events: periods become final, rounds end, and old events go.

#include <algorithm>

#include "rankd/leaderboard/events/events.h"
#include "rankd/leaderboard/leaderboard.h"
#include "rankd/leaderboard/league/league.h"
#include "rankd/leaderboard/periods/finality.h"
#include "rankd/ranking/standings.h"

namespace rankd::leaderboard {
namespace {

constexpr size_t kContestSlot = 0;
constexpr CohortPlace kPastAllCohorts{.tier = UINT64_MAX};

}  // namespace

// Under a long GRACE, many periods from before the board's time are still open. Those are not told.
int64_t Events::first_to_tell(const Options& options, size_t slot, Nanos now) const {
  if (slot == kContestSlot) return options.final_at() <= now ? 1 : 0;
  const Periods::Series& series = owner().periods().series()[slot - 1];
  if (!series.timeline.kind().recurs()) return 0;
  int64_t first_in_use = series.timeline.period_at(now) - 1;
  if (!series.boards.empty()) first_in_use = std::min(first_in_use, series.boards.begin()->first);
  return std::max(first_open_period(options, series.timeline, now), first_in_use);
}

void Events::started(Nanos now) {
  progress_.altered_at = now;
  for (size_t slot = 0; slot <= owner().periods().series().size(); ++slot)
    progress_.next_final.push_back(first_to_tell(rules(), slot, now));
}

// What was open until now has yet to be told, and what the new options reopen is told again.
void Events::altered(const Options& before, Nanos now, const Feed& feed) {
  progress_.altered_at = now;
  std::vector<int64_t>& next = progress_.next_final;
  if (!before.raises(EventType::kFinal)) next.clear();
  next.resize(1 + owner().periods().series().size(), INT64_MAX);
  for (size_t slot = 0; slot < next.size(); ++slot) {
    next[slot] = std::min(next[slot], first_to_tell(rules(), slot, now));
    if (slot <= before.periods.size()) next[slot] = std::min(next[slot], first_to_tell(before, slot, now));
  }
  if (rules().has_events()) return;
  if (log_.size() > 0) progress_.dropped = progress_.last;
  clear(feed);
}

// Periods that are final at one moment are told in the order of PERIODS, and the contest after them.
Events::NextFinal Events::next_final() const {
  NextFinal next;
  if (!rules().raises(EventType::kFinal) || progress_.next_final.empty()) return next;
  const auto consider = [&](size_t slot, Nanos time) {
    time = std::max(time, progress_.altered_at);
    if (time < next.time) next = {slot, time};
  };
  for (size_t slot = 1; slot < progress_.next_final.size(); ++slot) {
    const Timeline& timeline = owner().periods().series()[slot - 1].timeline;
    if (timeline.kind().recurs()) consider(slot, final_time(rules(), timeline, progress_.next_final[slot]));
  }
  if (progress_.next_final[kContestSlot] == 0) consider(kContestSlot, rules().final_at());
  return next;
}

Nanos Events::moves_due() const {
  if (!rules().raises(EventType::kTier)) return kForever;
  const League& league = owner().feature<League>();
  const bool told =
      league.undecided() == progress_.round && progress_.next_mover.tier == kPastAllCohorts.tier;
  return told ? kForever : league.ended_at();
}

// Events go on whole seconds, so that a busy board logs one change a second for that.
Nanos Events::expiry_due() const {
  const auto run = log_.oldest_run();
  if (!run) return kForever;
  const Nanos due = later_by(static_cast<Nanos>(run->first.millis) * kMillisecond, rules().events_kept);
  return later_by(due, (kSecond - due % kSecond) % kSecond);
}

Schedule Events::schedule() const {
  if (progress_.restoring) return {};
  return {.duties = std::min({next_final().time, moves_due(), expiry_due()})};
}

void Events::do_duties(Nanos now, Budget& budget, const Emit& commit) {
  const Nanos due = schedule().duties;
  if (const NextFinal next = next_final(); next.time == due) {
    tell_final(next, now, commit);
    budget.spend(8);
  } else if (moves_due() == due) {
    tell_moves(budget, commit);
  } else {
    const size_t before = log_.size();
    const auto cutoff = static_cast<uint64_t>(to_millis(now - now % kSecond - rules().events_kept));
    RANKD_CHECK_OK(
        commit(change::DropEvents{std::min(EventId{cutoff, UINT64_MAX}, log_.oldest_run()->second)}));
    budget.spend(8 + static_cast<int64_t>(before - log_.size()));
  }
}

void Events::tell_final(NextFinal next, Nanos now, const Emit& commit) const {
  const int64_t period = progress_.next_final[next.slot];
  std::string part;
  if (next.slot != kContestSlot) {
    const Timeline& timeline = owner().periods().series()[next.slot - 1].timeline;
    // After a long stop, the events that would be dropped at once are left out, but for the last of them.
    const Nanos cutoff = now - now % kSecond - rules().events_kept;
    if (const int64_t last = first_open_period(rules(), timeline, cutoff) - 1;
        next.time <= cutoff && period < last) {
      change::EventProgress progress = progress_;
      progress.next_final[next.slot] = last;
      RANKD_CHECK_OK(commit(progress));
      return;
    }
    part = fmt::format("@{}:{}", timeline.kind().text(), timeline.name(period));
  }
  raise(next.time, EventType::kFinal, {}, {part}, commit);
  change::EventProgress progress = progress_;
  progress.next_final[next.slot] = period + 1;
  RANKD_CHECK_OK(commit(progress));
}

// The league ends its round only after this, so the cohorts still stand as its moves were worked out.
void Events::tell_moves(Budget& budget, const Emit& commit) const {
  const League& league = owner().feature<League>();
  const int64_t round = *league.undecided();
  CohortPlace next = progress_.round == round ? progress_.next_mover : CohortPlace();
  for (; !budget.spent(); budget.spend()) {
    const ranking::Board* const cohort = league.seek_cohort(round, next);
    if (cohort == nullptr) {
      next = kPastAllCohorts;
      break;
    }
    const ranking::Standings standings(*cohort);
    for (; next.place < standings.size() && !budget.spent(); ++next.place, budget.spend()) {
      const change::Move move = league.move_at(static_cast<uint8_t>(next.tier), next.place, standings.size());
      if (move == change::Move::kStay) continue;
      const size_t to = move == change::Move::kUp ? next.tier + 1 : next.tier - 1;
      raise(league.ended_at(), EventType::kTier, standings.at(next.place).member(),
            {rules().tiers[next.tier].name, rules().tiers[to].name}, commit);
    }
    if (next.place >= standings.size()) next = next.next_cohort();
  }
  change::EventProgress progress = progress_;
  progress.round = round;
  progress.next_mover = next;
  RANKD_CHECK_OK(commit(progress));
}

}  // namespace rankd::leaderboard
