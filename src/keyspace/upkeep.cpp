#include "rankd/keyspace/upkeep.h"

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {

Upkeep::Upkeep(Database& database)
    : database_(database), contents_(database.contents()), time_(database.common().time) {}

bool Upkeep::has_expired_keys() const {
  const KeyTable& keys = contents_.keys();
  if (keys.index().empty()) return false;
  const Millis earliest = KeyTable::deadline(keys.index().first());
  if (!time_.following() && earliest < time_.expiry_horizon()) return true;
  return earliest < std::max(announced_horizon_, time_.expiry_horizon()) &&
         keys.count_before(announced_horizon_) != keys.count_before(time_.expiry_horizon());
}

// A follower keeps an expired key until its primary removes it, because the primary's clock may differ, and
// it may still change the key. Lookups pass such a key by, and this tells the views and watches to look
// again. If the clock has gone back, keys reappear in the same way, even if the server has been promoted
// meanwhile. Returns whether all have been told.
bool Upkeep::announce_expiry(Budget& budget) {
  const Millis horizon = time_.expiry_horizon();
  const bool forwards = announced_horizon_ <= horizon;
  if (forwards && (!time_.following() || !has_expired_keys())) return true;
  const KeyTable& keys = contents_.keys();
  const Millis end = std::max(announced_horizon_, horizon);
  ranking::Cursor key = keys.index().at(keys.count_before(std::min(announced_horizon_, horizon)));
  for (; key && KeyTable::deadline(key) < end; key.advance()) {
    if (forwards && KeyTable::deadline(key) > announced_horizon_) {
      announced_horizon_ = KeyTable::deadline(key);
      if (budget.spent()) return false;
    }
    contents_.announce_visibility(key.member());
    budget.spend();
  }
  announced_horizon_ = horizon;
  return true;
}

Value* Upkeep::find_live(std::string_view name) {
  const ranking::Cursor key = contents_.keys().find(name);
  if (!key) return nullptr;
  if (KeyTable::deadline(key) >= time_.expiry_horizon() || time_.following())
    return &contents_.keys().open(key);
  database_.commit(name, change::Drop{});
  ++expired_keys_;
  return nullptr;
}

Value* Upkeep::find_without_waiting(std::string_view name) {
  constexpr int64_t kBrief = 1024;
  Value* const value = find_live(name);
  if (time_.following() && database_.deadline(name) < time_.expiry_horizon()) return nullptr;
  if (value == nullptr || value->as<Leaderboard>() == nullptr || contents_.erasures().find(name) != nullptr)
    return value;
  Budget budget = Budget::of_steps(kBrief);
  catch_up(name, *value->as<Leaderboard>(), budget);
  return contents_.keys().peek(name);
}

bool Upkeep::catch_up(std::string_view name, Budget& budget) {
  Seen seen;
  return catch_up(name, budget, seen);
}

void Upkeep::catch_up(std::string_view name) {
  Budget unlimited = Budget::unlimited();
  catch_up(name, unlimited);
}

// Looking at a source that is up to date costs nothing from the budget. Otherwise a view with many sources
// could use up every slice before it came to its own work.
bool Upkeep::catch_up(std::string_view name, Budget& budget, Seen& seen) {
  Value* value = find_live(name);
  if (View* const view = value != nullptr ? value->as<View>() : nullptr) {
    if (!anything_due() || !seen.insert(view).second) return true;
    if (!announce_expiry(budget)) return false;
    for (const std::string& source : view->definition().sources) {
      if (!catch_up(source, budget, seen)) return false;
    }
    ViewGraph& views = contents_.views();
    // Replicas go by the time in the log, and must leave the same members out as too old.
    if (views.goes_by_time() && views.is_behind(*view)) database_.common().journal.record_time();
    return views.catch_up(*view, budget);
  }
  if (const KeyName parsed(name); value == nullptr && parsed.mark()) {
    if (!catch_up(parsed.base, budget, seen)) return false;
    const auto reading = contents_.locate(name);
    return !reading.ok() || prepare_mark(*reading, budget);
  }
  if (const KeyName parsed(name); value == nullptr && parsed.has_part) value = find_live(name = parsed.base);
  if (!contents_.go_on_erasing(name, budget)) return false;
  Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
  return board == nullptr || catch_up(name, *board, budget);
}

// Duties may bring more to derive, and after a long time there may be thousands of such turns.
bool Upkeep::catch_up(std::string_view name, Leaderboard& board, Budget& budget) {
  const Nanos now = time_.now();
  while (now >= board.schedule().derived || (!time_.following() && now >= board.schedule().duties)) {
    if (!database_.common().keepers.make_way_for_time({database_.number(), name}, budget)) return false;
    // Whoever replays the log must see the periods change at the same point among the writes.
    database_.common().journal.record_time();
    bool done = false;
    contents_.work_on(name, board,
                      [&](const leaderboard::Feed& feed) { done = board.catch_up(now, budget, feed); });
    if (!done || time_.following()) return done;

    done = board.do_duties(now, budget, [&](const leaderboard::BoardChange& change) {
      database_.commit(name, to_change(change));
      return Status();
    });
    // The duties have changed the schedule both within their commits and after them.
    contents_.reschedule(name, board);
    if (board.vacant()) {
      database_.commit(name, change::Drop{.keep_annex = true});
      return true;
    }
    if (!done) return false;
  }
  return true;
}

void Upkeep::work(Job job, Budget& budget) {
  const Nanos now = time_.now();
  const Agendas& agendas = contents_.agendas();
  const Keepers& keepers = database_.common().keepers;
  // Each turn either finishes with its key or spends the budget, so these loops end.
  const auto work_through = [&](const Agenda& agenda, Nanos until) {
    for (; !budget.spent() && agenda.has_due(until); budget.spend()) catch_up(agenda.first(), budget);
  };
  switch (job) {
    case Job::kExpiry:
      announce_expiry(budget);
      for (; !time_.following() && !budget.spent() && has_expired_keys(); budget.spend(kStepsPerKey)) {
        find_live(std::string(contents_.keys().index().first().member()));
      }
      return;
    case Job::kLeaderboards:
      return work_through(agendas.derived, now);
    case Job::kDuties:
      if (!time_.following()) work_through(agendas.duties, now);
      return;
    case Job::kViews:
      work_through(contents_.views().behind(), kForever);
      return work_through(contents_.views().ageing(), now);
    case Job::kTidying:
      for (; !budget.spent() && agendas.tidying.has_due(now); budget.spend()) {
        if (keepers.need({database_.number(), agendas.tidying.first()})) return;
        tidy_first(budget);
      }
      return;
    case Job::kPacking:
      for (; !budget.spent() && contents_.is_crowded(); budget.spend()) contents_.pack_oldest_board();
      return;
    case Job::kErasures:
      while (!budget.spent() && !contents_.erasures().empty())
        contents_.go_on_erasing(contents_.erasures().first_key(), budget);
      return;
    case Job::kAnnexes:
      // A sweep does not say which keys it changes, so no keeper could be asked.
      if (keepers.empty()) contents_.tidy_annexes(budget);
      return;
  }
}

void Upkeep::tidy_first(Budget& budget) {
  // Otherwise the replicas of a quiet server would keep what has aged, and show it.
  database_.common().journal.record_time();
  const std::string name = contents_.agendas().tidying.first();
  Leaderboard& board = *contents_.keys().peek(name)->as<Leaderboard>();
  contents_.work_on(name, board, [&](const leaderboard::Feed&) { board.tidy(time_.now(), budget); });
}

}  // namespace rankd::keyspace
