// Looking keys up, and bringing them up to date with the time.

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {

Database::Database(int number, Common& common) : number_(number), common_(common) {
  on_closed_ = [this](std::string_view key, std::string_view period) {
    if (common_.on_closed)
      common_.on_closed({number_, key}, fmt::format("{}{}{}", key, period.empty() ? "" : "@", period));
  };
}

Millis Database::deadline(std::string_view name) const {
  ranking::Cursor key = keys().find(name);
  if (!key) key = keys().find(KeyName(name).base);
  return key ? KeyTable::deadline(key) : kForever;
}

Result<Reading> Database::catch_up_and_read(std::string_view name, Purpose purpose) {
  if (find_live(name) == nullptr || anything_due()) catch_up(name);
  auto reading = locate(name);
  note_access(name, purpose, !reading.ok() || reading->exists());
  return reading;
}

Result<Value*> Database::find(std::string_view name, Purpose purpose) {
  Value* const value = find_without_waiting(name);
  if (value == nullptr && KeyName(name).has_part) {
    find_without_waiting(KeyName(name).base);
    if (is_part_name(keys(), common_, name)) return find_part(name, purpose);
  }
  note_access(name, purpose, value != nullptr);
  return value;
}

Result<Value*> Database::find_part(std::string_view name, Purpose purpose) {
  const auto reading = purpose == Purpose::kReading ? read(name) : locate(name);
  RANKD_TRY(reading);
  if (purpose == Purpose::kWriting) return read_only(name, *reading);
  return reading->exists() ? reading->value : nullptr;
}

const Value* Database::peek(std::string_view name) {
  const ranking::Cursor key = keys().find(name);
  const bool exists = key && KeyTable::deadline(key) >= expiry_horizon();
  note_access(name, Purpose::kReading, exists);
  return exists ? &keys().open(key) : nullptr;
}

bool Database::has_expired_keys() const {
  return !keys().index().empty() && KeyTable::deadline(keys().index().first()) < expiry_horizon();
}

Value* Database::find_live(std::string_view name) {
  const ranking::Cursor key = keys().find(name);
  if (!key) return nullptr;
  if (KeyTable::deadline(key) >= expiry_horizon()) return &keys().open(key);
  record_and_apply(name, change::Drop{});
  ++counts_.expired_keys;
  return nullptr;
}

// Gives a leaderboard only a short slice, which is enough to remove a small one that time has emptied.
Value* Database::find_without_waiting(std::string_view name) {
  constexpr int64_t kBrief = 1024;
  Value* const value = find_live(name);
  if (value == nullptr || value->as<Leaderboard>() == nullptr) return value;
  Budget budget = Budget::of_steps(kBrief);
  catch_up(name, *value->as<Leaderboard>(), budget);
  return keys().peek(name);
}

bool Database::catch_up(std::string_view name, Budget& budget) {
  Seen seen;
  return catch_up(name, budget, seen);
}

void Database::catch_up(std::string_view name) {
  Budget unlimited = Budget::unlimited();
  catch_up(name, unlimited);
}

// Looking at a source that is up to date costs nothing from the budget. Otherwise a view with many sources
// could use up every slice before it came to its own work.
bool Database::catch_up(std::string_view name, Budget& budget, Seen& seen) {
  Value* value = find_live(name);
  if (View* const view = value != nullptr ? value->as<View>() : nullptr) {
    if (!anything_due() || !seen.insert(view).second) return true;
    for (const std::string& source : view->definition().sources) {
      if (!catch_up(source, budget, seen)) return false;
    }
    return views_.catch_up(*view, budget);
  }
  if (const KeyName parsed(name); value == nullptr && parsed.has_part) value = find_live(name = parsed.base);
  Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
  return board == nullptr || catch_up(name, *board, budget);
}

bool Database::catch_up(std::string_view name, Leaderboard& board, Budget& budget) {
  const Nanos now = common_.time;
  if (now < board.schedule().derived && (common_.following || now < board.schedule().duties)) return true;
  // Whoever replays the log must see the periods change at the same point among the writes.
  common_.record_time();
  bool done = false;
  change_leaderboard(name, board,
                     [&](const leaderboard::Feed& feed) { done = board.catch_up(now, budget, feed); });
  if (!done || common_.following) return done;

  done = board.do_duties(now, budget, [&](const leaderboard::BoardChange& change) {
    record_and_apply(name, to_change(change));
    return Status();
  });
  // The duties have changed the schedule both within their commits and after them.
  contents_.leaderboards.set(name, board.schedule().derived);
  contents_.duties.set(name, board.schedule().duties);
  contents_.histories.set(name, board.schedule().tidying);
  if (board.vacant()) {
    record_and_apply(name, change::Drop{.keep_tokens = true});
    return true;
  }
  return done && catch_up(name, board, budget);
}

void Database::work(Job job, Budget& budget) {
  const Nanos now = common_.time;
  // Each turn either finishes with its key or spends the budget, so these loops end.
  const auto work_through = [&](const Agenda& agenda, Nanos until) {
    for (; !budget.spent() && agenda.has_due(until); budget.spend()) catch_up(agenda.first(), budget);
  };
  switch (job) {
    case Job::kExpiry:
      for (; !budget.spent() && has_expired_keys(); budget.spend(kStepsPerKey)) {
        find_live(std::string(keys().index().first().member()));
      }
      return;
    case Job::kLeaderboards:
      return work_through(contents_.leaderboards, now);
    case Job::kDuties:
      return common_.following ? void() : work_through(contents_.duties, now);
    case Job::kViews:
      return work_through(views_.behind(), kForever);
    case Job::kHistory:
      for (; !budget.spent() && contents_.histories.has_due(now); budget.spend()) {
        // Otherwise the replicas of a quiet server would keep these records, and show them.
        common_.record_time();
        const std::string name = contents_.histories.first();
        Leaderboard& board = *keys().peek(name)->as<Leaderboard>();
        change_leaderboard(name, board, [&](const leaderboard::Feed&) { board.tidy(now, budget); });
      }
      return;
    case Job::kPacking:
      for (; !budget.spent() && keys().is_crowded(); budget.spend()) {
        contents_.keys.pack_oldest(
            [this](const ranking::Board& board) { return views_.reads(board) || watches_.reads(board); });
      }
      return;
    case Job::kTokens:
      return contents_.tokens.sweep(now, budget);
  }
}

}  // namespace rankd::keyspace
