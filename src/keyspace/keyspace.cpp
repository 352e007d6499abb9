#include "rankd/keyspace/keyspace.h"

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {
namespace {

// About a third of a millisecond.
constexpr Database::Budget kSlice = 256;

}  // namespace

Keyspace::Keyspace(const Clock& clock) : clock_(clock), common_(std::make_unique<Common>()) {
  for (int db = 0; db < kDatabases; ++db) databases_.push_back(std::make_unique<Database>(db, *common_));
}

Keyspace::~Keyspace() = default;

Defaults& Keyspace::defaults() { return common_->defaults; }

Statistics Keyspace::statistics(int db) const {
  const Database& database = *databases_[db];
  return {.keys = database.keys().size() - database.first_live(),
          .expiring = database.expiring_keys(),
          .members = database.stored_members(),
          .expired = database.expired_keys()};
}

void Keyspace::tick() {
  const Nanos now = clock_.now();
  common_->wall_clock = to_millis(now);
  if (!common_->following) common_->time = std::max(common_->time, now);
}

Nanos Keyspace::time() const { return common_->time; }

bool Keyspace::work(Budget& budget) {
  common_->reclaimer.release_if_shrunk();
  Database::Budget steps = kSlice;
  budget.spend(steps);
  return std::any_of(databases_.begin(), databases_.end(),
                     [&](const auto& database) { return database->work(steps); });
}

bool Keyspace::anything_due(int db) const { return databases_[db]->anything_due(); }

bool Keyspace::catch_up(Key key, Budget& budget) {
  if (!anything_due(key.db)) return true;
  Database::Budget steps = budget.spent() ? 0 : kSlice;
  budget.spend(steps);
  return database(key.db).catch_up(key.name, steps);
}

std::string_view Keyspace::owner_name(Key key) const {
  const auto reading = databases_[key.db]->locate(key.name);
  return !reading.ok() || reading->period_key ? key.name.substr(0, key.name.rfind('@')) : key.name;
}

std::set<std::string_view> Keyspace::dependencies(int db, std::vector<std::string_view> names) const {
  std::set<std::string_view> found;
  while (!names.empty()) {
    const std::string_view name = names.back();
    names.pop_back();
    if (!found.insert(name).second) continue;
    const Leaderboard* const owner = databases_[db]->peek(name);
    if (owner == nullptr) {
      names.push_back(name.substr(0, name.rfind('@')));
    } else if (const View* const view = owner->view()) {
      names.insert(names.end(), view->sources().begin(), view->sources().end());
    }
  }
  return found;
}

std::unique_ptr<Watch> Keyspace::watch(Key key, std::function<void()> on_change) {
  return std::make_unique<Watch>(database(key.db), key.name, std::move(on_change));
}

void Keyspace::finish_freeing() { common_->reclaimer.wait(); }

void Keyspace::keep_journal(bool keep) {
  common_->journalling = keep;
  if (!keep) common_->journal.take();
}

std::string Keyspace::take_unit() {
  // The stamps that the unit holds must never be given again.
  if (common_->journal.size() > 0) common_->record_time();
  return common_->journal.take();
}

uint64_t Keyspace::changes() const { return common_->changes; }

void Keyspace::on_reserve(std::function<Status(size_t)> check) { common_->check_room = std::move(check); }

Status Keyspace::reserve(size_t more) { return common_->reserve(more); }

void Keyspace::follow(bool following) { common_->following = following; }

Status Keyspace::replay(std::string_view unit) {
  const bool was_following = std::exchange(common_->following, true);
  Status status = read_unit(unit, [&](Key key, const Change& change) -> Status {
    ++common_->changes;
    const auto* const rename = std::get_if<change::Rename>(&change);
    if (rename == nullptr) return database(key.db).replay(key.name, change);
    if (rename->db >= kDatabases) return fail("there is no database {}", rename->db);
    return database(key.db).replay(key.name, *rename, database(rename->db));
  });
  common_->following = was_following;
  return status;
}

Status Keyspace::dump(const std::function<Status(std::string_view)>& emit) const {
  UnitWriter unit;
  unit.add({}, change::Advance{common_->time});
  for (const auto& database : databases_) {
    RANKD_TRY(database->describe_all([&](std::string_view name, const Change& change) {
      unit.add({database->number(), name}, change);
      return unit.size() >= change::Load::kChunkBytes ? emit(unit.take()) : Status();
    }));
  }
  return unit.size() > 0 ? emit(unit.take()) : Status();
}

void Keyspace::adopt(Keyspace&& loaded) {
  for (int db = 0; db < kDatabases; ++db) database(db).adopt(loaded.database(db));
  common_->time = loaded.common_->time;
  ++common_->changes;
}

}  // namespace rankd::keyspace
