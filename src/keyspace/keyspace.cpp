#include "rankd/keyspace/keyspace.h"

#include "rankd/keyspace/slots/arrivals.h"
#include "rankd/keyspace/walk/describe.h"
#include "rankd/keyspace/walk/staged_key.h"

namespace rankd::keyspace {

Keyspace::Keyspace(const Clock& clock, Use use) : clock_(clock), common_(std::make_unique<Common>()) {
  common_->is_shard = use == Use::kShard;
  for (int db = 0; db <= kStagingDatabase; ++db)
    databases_.push_back(std::make_unique<Database>(db, *common_));
  common_->staging.database = &database(kStagingDatabase);
}

Keyspace::~Keyspace() = default;

Defaults& Keyspace::defaults() { return common_->defaults; }

Statistics Keyspace::statistics(int db) const {
  Database& database = *databases_[db];
  const size_t expired = database.keys().count_before(common_->time.expiry_horizon());
  return {.keys = database.keys().index().size() - expired,
          .expiring = database.keys().count_before(kForever) - expired,
          .members = database.contents().stored_members(),
          .expired = database.upkeep().expired_keys(),
          .hits = database.lookups().hits,
          .misses = database.lookups().misses};
}

void Keyspace::tick() {
  common_->time.tick(clock_.now());
  // This is more than a batch of commands usually opens, and the background work takes any rest.
  constexpr int64_t kPackedAtOnce = 128;
  pack_boards(Budget::of_steps(kPackedAtOnce));
}

void Keyspace::pack_boards(Budget budget) {
  for (int db = 0; db < kDatabases; ++db) {
    if (database(db).contents().is_crowded()) database(db).upkeep().work(Upkeep::Job::kPacking, budget);
  }
}

Nanos Keyspace::time() const { return common_->time.now(); }

bool Keyspace::work(Budget& budget) {
  common_->reclaimer.release_if_shrunk();
  // Time does nothing to a staged key, which would only be half there for it.
  if (!common_->time.following()) sweep_staging(database(kStagingDatabase));
  constexpr int kAllJobs = kDatabases * Upkeep::kJobs;
  // One job can make work for another, as when a period ends under a view. So once each has had its turn,
  // they go on for as long as anything is due.
  for (int turns = 0; !budget.spent(); ++turns) {
    if (turns >= kAllJobs && std::none_of(databases_.begin(), databases_.begin() + kDatabases,
                                          [](const auto& each) { return each->upkeep().anything_due(); })) {
      return common_->arrivals && common_->arrivals->work(budget);
    }
    const int job = std::exchange(next_job_, (next_job_ + 1) % kAllJobs);
    database(job / Upkeep::kJobs).upkeep().work(static_cast<Upkeep::Job>(job % Upkeep::kJobs), budget);
  }
  return true;
}

bool Keyspace::anything_due(int db) const { return databases_[db]->upkeep().anything_due(); }

bool Keyspace::catch_up(Key key, Budget& budget) {
  return !(anything_due(key.db) || KeyName(key.name).mark()) ||
         database(key.db).upkeep().catch_up(key.name, budget);
}

std::string_view Keyspace::owner_name(Key key) const {
  const Database& home = *databases_[key.db];
  // A board that has expired is removed by the next command on its part, which then has a name of its own.
  const bool is_part = is_part_name(home.keys(), *common_, key.name) &&
                       home.deadline(key.name) >= common_->time.expiry_horizon();
  return is_part ? base_of(home.keys(), key.name) : key.name;
}

std::set<std::string_view> Keyspace::dependencies(int db, std::vector<std::string_view> names) const {
  std::set<std::string_view> found;
  while (!names.empty()) {
    const std::string_view name = names.back();
    names.pop_back();
    if (!found.insert(name).second) continue;
    const Value* const value = databases_[db]->keys().peek(name);
    if (value == nullptr) {
      names.push_back(base_of(databases_[db]->keys(), name));
    } else if (const View* const view = value->as<View>()) {
      names.insert(names.end(), view->definition().sources.begin(), view->definition().sources.end());
    }
  }
  return found;
}

std::unique_ptr<Watch> Keyspace::watch(Key key, std::function<void()> on_change) {
  return std::make_unique<Watch>(database(key.db), key.name, std::move(on_change));
}

Observers& Keyspace::observers() { return common_->observers; }

void Keyspace::finish_freeing() { common_->reclaimer.wait(); }

Journal& Keyspace::journal() const { return common_->journal; }

void Keyspace::limit_growth(std::function<Status(size_t)> admit) { common_->admit_growth = std::move(admit); }

void Keyspace::follow(bool following) { common_->time.follow(following); }

Status Keyspace::replay(std::string_view unit) {
  const bool was_following = common_->time.follow(true);
  Status status = read_unit(
      unit, [&](Key key, const Change& change) { return database(key.db).replay(key.name, change); });
  follow(was_following);
  pack_boards(Budget::unlimited());
  return status;
}

Status Keyspace::dump(const std::function<Status(std::string_view)>& emit) const {
  UnitWriter unit;
  unit.add({}, change::Advance{time()});
  for (const auto& piece : common_->arrivals ? common_->arrivals->pieces() : Arrivals::Pieces()) {
    unit.add({kStagingDatabase}, piece->change());
    RANKD_TRY(emit(unit.take()));
  }
  for (const auto& database : databases_) {
    RANKD_TRY(describe_database(*database, [&](std::string_view name, const Change& change) {
      unit.add({database->number(), name}, change);
      return unit.size() >= change::Load::kChunkBytes ? emit(unit.take()) : Status();
    }));
  }
  return unit.size() > 0 ? emit(unit.take()) : Status();
}

void Keyspace::adopt(Keyspace&& loaded) {
  common_->time.reset_to(loaded.time());
  common_->journal.note_logged_time(loaded.time());
  common_->arrivals = std::move(loaded.common_->arrivals);
  for (int db = 0; db <= kStagingDatabase; ++db)
    database(db).contents().adopt(loaded.database(db).contents());
  common_->journal.count_change();
}

}  // namespace rankd::keyspace
