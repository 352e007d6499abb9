#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "rankd/commands/extension.h"
#include "rankd/commands/session.h"
#include "rankd/storage/store.h"

namespace rankd::commands {

// What a unit changes, as far as a reader could tell.
struct Footprint {
  std::set<StoredKey> keys;
  std::set<int> flushed;  // databases
  std::set<int> rekeyed;  // databases in which a key may have come or gone

  // Stops at bytes that are no change.
  void add(std::string_view unit);
};

// Joins the keyspace to a store: loads it, logs each round's changes before their replies go out,
// and keeps the store in line with the settings.
//
// When the disk fails, writes are refused before they run. Only the round that met the failure has
// changes that the log lacks. Its replies wait, and so do later reads of the keys that it changed.
class Persistence final : public Extension {
 public:
  // Who asked for a background snapshot. The snapshot is the same for all.
  enum class Asker : uint8_t { kStore, kBgsave, kBgrewriteaof };

  explicit Persistence(Engine& engine) : engine_(engine) {}
  Persistence(const Persistence&) = delete;
  ~Persistence() override;

  // Loads `files`, which must outlive this, into the empty keyspace. Call it after
  // Engine::configure() and before Engine::add(). The settings override those of `options`.
  Status open(storage::FileSystem& files, storage::Options options = {});

  storage::Store& store() { return *store_; }
  // Has changes numbered and kept as units even while the log is off, as replication needs.
  void keep_units(bool keep);

  // Neither may be called within EXEC, since a snapshot would hold half of the transaction.
  Status save();
  Status save_in_background(Asker asker);
  // Starts one at the first tick that finds none running.
  void schedule_save(Asker asker) { scheduled_ = asker; }
  bool saving_for(Asker asker) const { return store_->saving() && asker_ == asker; }
  // By the keyspace's clock; the start if there has been none.
  Nanos last_save() const { return last_save_; }

  bool commit(std::string_view unit) override;
  bool shows_uncommitted(int db, const Invocation& invocation) override;
  void tick(Nanos now) override;
  Status check(const config::Settings& next) override;
  void configure(const config::Settings& next) override;
  void describe(Info& info) override;
  Status prepare_shutdown(const ShutdownOptions& options) override;

 private:
  void set_journal(bool logging);
  void count_changes();
  void observe_snapshots();

  Engine& engine_;
  std::unique_ptr<storage::Store> store_;

  bool keep_units_ = false;
  bool journaling_ = false;
  uint64_t changes_counted_ = 0;

  bool client_wrote_ = false;  // since the last commit
  uint64_t awaited_ = 0;       // the last record that holds a client's write
  Footprint unlogged_;

  Asker asker_ = Asker::kStore;
  std::optional<Asker> scheduled_;
  uint64_t snapshots_started_ = 0;
  uint64_t snapshots_saved_ = 0;
  uint64_t changes_at_start_ = 0;
  uint64_t changes_saved_ = 0;
  Nanos last_save_ = 0;
};

}  // namespace rankd::commands
