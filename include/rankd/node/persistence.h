#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "rankd/config/settings.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/node/footprint.h"
#include "rankd/node/info.h"
#include "rankd/node/unit_gate.h"
#include "rankd/storage/store.h"

namespace rankd::node {

class LogArchive;
class Purge;
class Timekeeper;

// Joins the keyspace to a store: loads it, logs its units, and keeps the store in line with the settings.
// Whatever may start a snapshot (tick, the saves and configure) needs every change to be logged first.
//
// When the disk fails, writes are refused before they run. Only the round that met the failure has
// changes that the log lacks. Its replies wait, and so do later reads of the keys that it changed.
class Persistence {
 public:
  // Who asked for a background snapshot. The snapshot is the same for all.
  enum class Asker : uint8_t { kStore, kBgsave, kBgrewriteaof };

  Persistence(Clock& clock, keyspace::Keyspace& keyspace);
  Persistence(const Persistence&) = delete;
  ~Persistence();

  // Loads `files` into the empty keyspace. They and the settings, which override `options`, must outlive
  // this.
  Status open(storage::FileSystem& files, const config::Settings& settings, storage::Options options);
  // Fails, and changes nothing, if the log is to be turned on and cannot be.
  Status configure(const config::Settings& next);

  storage::Store& store() { return *store_; }
  Timekeeper& timekeeper() { return *timekeeper_; }
  Purge& purge() { return *purge_; }
  UnitGate& unit_gate() { return unit_gate_; }
  // Why writes are refused, if they are.
  std::optional<Error> trouble() const;
  // Has changes numbered and kept as units even while the log is off, as replication needs.
  void keep_units(bool keep);

  // Appends the unit, which is often empty. Returns whether the log has every write of a client.
  bool log(std::string_view unit);
  // While log() returns false: whether reading these keys could show a write that the log lacks. With no
  // names, the question is about which keys the database has.
  bool shows_unlogged(int db, std::vector<std::string_view> names) const;
  void tick(Nanos now);
  // Makes more of the snapshots that are being written. Returns whether more waits.
  bool work(Budget& budget);

  Status save();
  Status save_in_background(Asker asker);
  // Has a background snapshot start at the first tick that finds none running.
  void schedule_save(Asker asker) { scheduled_ = asker; }
  bool saving_for(Asker asker) const { return store_->snapshots().saving() && asker_ == asker; }
  // When the last snapshot was finished, by the wall clock, or else when the data was loaded.
  Nanos last_save() const { return last_save_; }

  void describe(Info& info) const;

 private:
  void set_journal(bool logging);
  void count_changes();
  void observe_snapshots();

  Clock& clock_;
  keyspace::Keyspace& keyspace_;
  std::unique_ptr<storage::Store> store_;
  std::unique_ptr<Timekeeper> timekeeper_;
  std::unique_ptr<LogArchive> archive_;
  std::unique_ptr<Purge> purge_;
  UnitGate unit_gate_;
  Nanos archive_span_ = 0;

  bool keep_units_ = false;
  bool journaling_ = false;
  uint64_t version_counted_ = 0;

  bool client_wrote_ = false;  // Whether a write has been admitted since the last call of log().
  uint64_t awaited_ = 0;       // The last record that holds a client's write, until it is logged.
  Footprint unlogged_;

  Asker asker_ = Asker::kStore;
  std::optional<Asker> scheduled_;
  uint64_t snapshots_started_ = 0;
  uint64_t snapshots_saved_ = 0;
  uint64_t changes_at_start_ = 0;
  uint64_t changes_saved_ = 0;
  Nanos last_save_ = 0;
};

}  // namespace rankd::node
