// How a dump goes through the keys. dump_changes.cpp has how it meets what happens to them.

#include "rankd/keyspace/walk/dump.h"

#include "keyspace/walk/open_key.h"
#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/keyspace/walk/describe.h"

namespace rankd::keyspace {

Dump::Dump(Keyspace& keyspace, Receiver receiver, Selection selection)
    : keyspace_(keyspace),
      common_(keyspace.database(0).common()),
      receiver_(std::move(receiver)),
      filter_(std::move(selection.has)),
      chosen_(std::move(selection.names)),
      time_(common_.time.now()) {
  for (int db = 0; db <= kStagingDatabase; ++db) scans_[db].tables = &common_.databases[db]->tables();
  unit_.add({}, change::Advance{time_});
  if (common_.arrivals && !filter_) arrived_ = common_.arrivals->pieces();
  common_.observers.add(*this);
  common_.keepers.add(*this);
}

Dump::~Dump() {
  common_.observers.remove(*this);
  common_.keepers.remove(*this);
  for (Scan& scan : scans_) retire(scan);
  if (!open_.empty()) common_.reclaimer.retire(std::move(open_));
}

bool Dump::advance(Budget& budget) {
  work(budget);
  if (unit_.size() > 0) receiver_.take(unit_.take());
  return db_ <= kStagingDatabase || !open_.empty();
}

// The open keys come first, since it is they that take memory.
void Dump::work(Budget& budget) {
  while (!budget.spent() && !receiver_.is_full() && (db_ <= kStagingDatabase || !open_.empty())) {
    if (!open_.empty()) {
      read_some(*open_.front(), budget);
    } else if (!arrived_.empty()) {
      emit({kStagingDatabase}, arrived_.front()->change());
      budget.spend(static_cast<int64_t>(arrived_.front()->bytes.size() / 1024 + 1));
      arrived_.pop_front();
    } else if (db_ == 0 && filter_) {
      take_chosen(budget);
    } else if (scans_[db_].annex_spot) {
      scan_annexes(scans_[db_], budget);
    } else {
      scan_keys(scans_[db_], budget);
    }
  }
}

void Dump::take_chosen(Budget& budget) {
  Scan& scan = scans_[0];
  if (chosen_.empty()) {
    retire(scan);
    ++db_;
    return;
  }
  const std::string name = std::move(chosen_.back());
  chosen_.pop_back();
  budget.spend();
  if (scan.passed_over.find(name)) return;
  scan.passed_over.set(name, {});
  take({0, name}, budget);
}

void Dump::scan_annexes(Scan& scan, Budget& budget) {
  constexpr size_t kFew = 16;
  std::vector<ranking::Cursor> names;
  const uint64_t next = scan.tables->annexes.names().scan(*scan.annex_spot, kFew, names);
  for (const ranking::Cursor name : names) {
    const Key key{db_, name.member()};
    budget.spend();
    if (scan.tables->keys.find(key.name) || scan.passed_over.find(key.name) || (filter_ && !filter_(key)))
      continue;
    scan.passed_over.set(key.name, {});
    take(key, budget);
  }
  scan.annex_spot = next != 0 ? std::optional(next) : std::nullopt;
}

void Dump::scan_keys(Scan& scan, Budget& budget) {
  const ranking::Index& keys = scan.tables->keys.index();
  ranking::Cursor next = scan.place.next(keys);
  ranking::Cursor last;
  for (; next && !budget.spent() && open_.empty() && !(last && receiver_.is_full()); next.advance()) {
    last = next;
    const Key key{db_, next.member()};
    budget.spend();
    if ((!filter_ || filter_(key)) && !scan.passed_over.find(key.name)) take(key, budget);
  }
  if (next) {
    scan.place = {keys, last};
  } else {
    retire(scan);
    ++db_;
  }
}

void Dump::take(Key key, Budget& budget) {
  constexpr size_t kBytesPerStep = 32;
  // Reading a key in slices takes about this much memory.
  constexpr size_t kOpenKeyBytes = 2048;
  const Scan& scan = scans_[key.db];
  const auto handle = std::make_shared<KeyHandle>(*scan.tables, key.name);
  if (scan.flushed) handle->inherit(scan.flushed);
  const ranking::Cursor entry = scan.tables->keys.find(key.name);
  const Value* const value = entry ? &KeyTable::value(entry) : nullptr;
  const Annex* const annex = handle->annex();
  const bool may_grow =
      value != nullptr && value->as<View>() == nullptr && value->as<StringValue>() == nullptr;
  const size_t bytes = (may_grow ? value->bytes() : 0) + (annex != nullptr ? annex->bytes() : 0);

  const size_t most = common_.dump_pace.most_bytes_at_once;
  if (bytes <= (receiver_.is_full() ? std::min(most, kOpenKeyBytes) : most)) {
    RANKD_CHECK_OK(describe_held_key(handle, time_, [&](const Change& change) {
      emit(key, change);
      return Status();
    }));
    return budget.spend(
        static_cast<int64_t>(std::max(value != nullptr ? value->bytes() : 0, bytes) / kBytesPerStep));
  }

  OpenKey& open = *open_.emplace_back(std::make_unique<OpenKey>(key.db, std::string(key.name), handle));
  open.position = std::prev(open_.end());
  open.had_value = value != nullptr;
  open.was_turning =
      value != nullptr && value->as<Leaderboard>() != nullptr && is_turning(*value->as<Leaderboard>());
  outline_held_key(handle, time_, open.reader);
  if (scan.flushed) return;
  open.reachable_in = key.db;
  reachable_[key.db].emplace(key.name, &open);
}

bool Dump::read(OpenKey& open, Budget& budget) {
  while (!budget.spent()) {
    if (read_some(open, budget)) return true;
  }
  return false;
}

bool Dump::read_some(OpenKey& open, Budget& budget) {
  RANKD_CHECK_OK(open.reader.step(budget, [&](const Change& change) {
    emit({open.db, open.name}, change);
    return Status();
  }));
  if (!open.reader.finished()) return false;

  if (open.reachable_in) reachable_[*open.reachable_in].erase(open.handle->name());
  // It may hold the last of a large value.
  const bool is_heir = !open.reachable_in || open.handle->owns_value();
  const size_t bytes = is_heir ? Reclaimer::kWorthwhile : open.reader.bytes();
  const auto position = open.position;
  common_.reclaimer.retire(std::move(*position), bytes);
  open_.erase(position);
  return true;
}

void Dump::emit(Key key, const Change& change) {
  // A replica applies a unit without a pause.
  constexpr size_t kUnitBytes = 32 * 1024;
  unit_.add(key, change);
  if (unit_.size() >= kUnitBytes) receiver_.take(unit_.take());
}

void Dump::retire(Scan& scan) {
  const size_t bytes = scan.flushed ? Reclaimer::kWorthwhile : scan.passed_over.index().bytes();
  common_.reclaimer.retire(std::exchange(scan, {}), bytes);
}

}  // namespace rankd::keyspace
