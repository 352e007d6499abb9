#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "rankd/config/settings.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/node/pause.h"
#include "rankd/node/persistence.h"
#include "rankd/node/replication.h"

namespace rankd::node {

struct ShutdownOptions {
  enum class Save : uint8_t { kDefault, kYes, kNo };
  Save save = Save::kDefault;
  bool force = false;  // Stop even if the data cannot be made safe.
};

inline keyspace::Keyspace::Use use_of_keyspace(const config::Settings& settings) {
  return settings.in_cluster() ? keyspace::Keyspace::Use::kShard : keyspace::Keyspace::Use::kAlone;
}
// What a write to a missing key makes under these settings, or why the templates are wrong.
Result<keyspace::Defaults> defaults_from(const config::Settings& settings);

// One server's copy of the data, and the way that a change takes to become safe:
//
//   admit_write()  ->  the caller changes the keyspace  ->  commit(): log, then replicate
//
// The caller may show a change to clients only once commit() has returned true. A node starts with
// neither a data directory nor replication, which is how most tests use it.
class Node {
 public:
  // While one of these exists, the changes being made belong together, so nothing may commit them.
  // What would need a commit, such as a snapshot or a change of role, is put off or refused.
  class OpenUnit {
   public:
    // `expected_bytes` is a guess at what the unit will write; see UnitGate.
    OpenUnit(Node& node, size_t expected_bytes);
    OpenUnit(const OpenUnit&) = delete;
    ~OpenUnit();

   private:
    Node& node_;
  };

  Node(config::Settings& settings, Clock& clock, keyspace::Keyspace& keyspace)
      : settings_(settings), clock_(clock), keyspace_(keyspace) {}
  Node(const Node&) = delete;

  // Loads `files` into the empty keyspace, and logs to them from then on. They must last until close().
  Status open(storage::FileSystem& files, storage::Options options = {});
  // Takes the role that the `replicaof` setting names. The node must be open.
  Replication& start_replication(replication::Reporter reporter);
  void close();

  // Puts the settings for boards, the clock and the log into effect, or refuses them and changes nothing.
  Status configure(const config::Settings& next);
  void set_observer(Observer observer) { observer_ = std::move(observer); }
  // `listener` sees each unit as it is committed, provided that the keyspace keeps a journal.
  void on_unit(std::function<void(std::string_view unit)> listener) { on_unit_ = std::move(listener); }

  // The gate that a write passes before it changes anything. `bytes` is about what it will add to the
  // log, and `grows` says whether it may add data.
  Status admit_write(size_t bytes, bool grows);
  // The part of the gate that enforces maxmemory, as if so many more bytes were in use already.
  Status admit_growth(size_t more = 0);
  // Logs and replicates all that has changed since the last commit, as one unit. Returns false while
  // the log lacks a client's write.
  bool commit();
  // What the last commit returned.
  bool committed() const { return committed_; }

  // Drives syncs, snapshots and timeouts. Call it every few milliseconds with the monotonic time.
  void tick(Nanos now);

  Status save();
  // Starts a background snapshot and returns true, or returns false if it had to be scheduled instead.
  Result<bool> save_in_background(Persistence::Asker asker);
  // Takes the role that the `replicaof` setting now names. Within an open unit, a primary steps down
  // only at the next commit, because the unit's writes must be logged as its own.
  void change_role();

  // Which commands must wait, for CLIENT PAUSE or while roles are traded. From the next commit until the hold
  // ends, time does nothing to the data either, so that the log stands still.
  Hold hold() const { return hold_; }
  // Call review_hold() after changing the pause or the failover.
  Pause& pause() { return pause_; }
  void review_hold();
  // For a primary that is handing its shard of a cluster over.
  void hold_writes(bool held) {
    if (std::exchange(writes_held_, held) != held) review_hold();
  }

  // Makes the data safe, after which the node is stopping. An error leaves it running, unless forced.
  // Within an open unit, all that has not been committed is given up, as in a crash.
  Status shut_down(const ShutdownOptions& options);
  bool stopping() const { return stopping_; }

  // Why the log cannot be written, if it cannot.
  Status health() const;
  void describe(Info& info);

  // Each is null until it has been started.
  Persistence* persistence() { return persistence_ ? &*persistence_ : nullptr; }
  Replication* replication() { return replication_ ? &*replication_ : nullptr; }
  // The memory that unsent replies take, which their buffers keep up to date. It does not count against
  // maxmemory, or a client that never reads would stop all writers.
  size_t& reply_memory() { return reply_memory_; }

 private:
  void commit_for_snapshot();

  config::Settings& settings_;
  Clock& clock_;
  keyspace::Keyspace& keyspace_;
  Observer observer_;
  std::function<void(std::string_view)> on_unit_;
  std::optional<RoleNote> role_note_;
  std::optional<Persistence> persistence_;
  std::optional<Replication> replication_;

  size_t reply_memory_ = 0;
  Pause pause_;
  Hold hold_ = Hold::kNothing;
  bool writes_held_ = false;
  bool time_stopped_ = false;
  int open_units_ = 0;
  bool committed_ = true;
  bool stopping_ = false;
  bool abandoned_ = false;  // The node stopped in the middle of a unit, which must never be committed.
};

}  // namespace rankd::node
