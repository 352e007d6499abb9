// How a dump meets what happens to the keys while it runs.

#include "keyspace/walk/open_key.h"
#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/keyspace/walk/dump.h"

namespace rankd::keyspace {

Dump::OpenKey* Dump::find_open(Key key) const {
  const auto found = reachable_[key.db].find(key.name);
  return found != reachable_[key.db].end() ? found->second : nullptr;
}

// A name that the scan has passed needs no note, unless it may come to lie ahead again. The keys are in the
// order of their deadlines.
Dump::OpenKey* Dump::prepare(Key key, bool may_move) {
  Scan& scan = scans_[key.db];
  if (scan.tables == nullptr || scan.flushed || (filter_ && !filter_(key))) return find_open(key);
  const ranking::Cursor entry = scan.tables->keys.find(key.name);
  const bool is_behind = entry && scan.place.has_passed(scan.tables->keys.index(), entry);
  if ((is_behind && !may_move) || scan.passed_over.find(key.name)) return find_open(key);

  scan.passed_over.set(key.name, {});
  steps_owed_ += common_.dump_pace.steps_per_kept;
  if (entry ? !is_behind : scan.annex_spot && scan.tables->annexes.find(key.name) != nullptr) {
    Budget unlimited = Budget::unlimited();
    take(key, unlimited);
  }
  return find_open(key);
}

void Dump::changing(Key key, const Change& change) {
  if (std::holds_alternative<change::Advance>(change) || std::holds_alternative<change::Flush>(change))
    return;
  const auto* const rename = std::get_if<change::Rename>(&change);
  if (rename != nullptr && rename->db < kDatabases) prepare({rename->db, rename->name});

  if (OpenKey* const open = prepare(key, std::holds_alternative<change::Expire>(change))) {
    const auto [reach, kept] = open->reader.foresee(keyspace_.database(key.db), key.name, change);
    steps_owed_ += static_cast<int64_t>(kept) * common_.dump_pace.steps_per_kept;

    const Value* const value = open->live_value();
    const Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
    // A plain board that is cleared is inherited, as if it were dropped.
    const bool is_inherited = std::holds_alternative<change::Drop>(change) ||
                              (std::holds_alternative<change::Clear>(change) && board == nullptr);
    bool cannot_wait = reach == leaderboard::Reach::kWholeKey && !is_inherited && value != nullptr;
    // A leaderboard rolls when it gets a new name.
    if (rename != nullptr) cannot_wait = faces_upheaval(*open);
    if (cannot_wait || (board != nullptr && reach == leaderboard::Reach::kUpheaval)) {
      Budget unlimited = Budget::unlimited();
      read(*open, unlimited);
    }
  }
  keep_pace();
}

// A debt that piled up while the receiver was full is paid off a little with each change.
void Dump::keep_pace() {
  constexpr int64_t kInstalment = 512;
  if (steps_owed_ < kInstalment || receiver_.is_full()) return;
  steps_owed_ -= kInstalment;
  Budget instalment = Budget::of_steps(kInstalment);
  work(instalment);
}

bool Dump::finish(Key key, Budget& budget) {
  OpenKey* const open = prepare(key);
  return open == nullptr || open->live_value() == nullptr || read(*open, budget);
}

bool Dump::faces_upheaval(const OpenKey& open) const {
  const Value* const value = open.live_value();
  const Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
  return board != nullptr &&
         (open.was_turning || is_upheaval_due(*board, common_.time.now(), !common_.time.following()));
}

bool Dump::make_way_for_time(Key key, Budget& budget) {
  OpenKey* const open = prepare(key);
  return open == nullptr || !faces_upheaval(*open) || read(*open, budget);
}

void Dump::value_dropped(Key key, const std::shared_ptr<const Value>& value) {
  if (OpenKey* const open = find_open(key); open != nullptr && open->had_value) open->handle->inherit(value);
}

void Dump::annex_dropped(Key key, const std::shared_ptr<const Annex>& annex) {
  OpenKey* const open = find_open(key);
  if (open == nullptr) return;
  reachable_[key.db].erase(open->handle->name());
  open->reachable_in.reset();
  open->handle->inherit(annex);
}

void Dump::renamed(Key from, Key to) {
  OpenKey* const open = find_open(from);
  if (open == nullptr) return;
  reachable_[from.db].erase(open->handle->name());
  reachable_[to.db].emplace(to.name, open);
  open->reachable_in = to.db;
  open->handle->follow(common_.databases[to.db]->tables(), to.name);
}

void Dump::flushed(int db, const std::shared_ptr<const Tables>& tables) {
  for (const auto& [name, open] : std::exchange(reachable_[db], {})) {
    open->reachable_in.reset();
    open->handle->inherit(tables);
  }
  Scan& scan = scans_[db];
  if (scan.tables == nullptr || scan.flushed) return;
  scan.flushed = tables;
  scan.tables = tables.get();
}

}  // namespace rankd::keyspace
