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

bool Keyspace::work() {
  common_->reclaimer.release_if_shrunk();
  Database::Budget budget = kSlice;
  return std::any_of(databases_.begin(), databases_.end(),
                     [&](const auto& database) { return database->work(budget); });
}

bool Keyspace::ready(Key key) {
  Database::Budget budget = kSlice;
  return !database(key.db).anything_due() || database(key.db).catch_up(key.name, budget);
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
