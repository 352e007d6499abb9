#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/clock.h"
#include "rankd/storage/file_system.h"
#include "rankd/storage/lineage.h"
#include "rankd/storage/log.h"
#include "rankd/storage/manifest.h"
#include "rankd/storage/snapshot.h"
#include "rankd/storage/task.h"
#include "rankd/storage/worker.h"

namespace rankd::storage {

struct Recovery;
class SnapshotFile;

// The three things that the store needs to do with the data, of which it knows nothing else.
struct Data {
  Sink replay;
  Dump dump;                       // It may run in a forked child.
  std::function<size_t()> memory;  // The bytes that the data takes, which a snapshot seldom exceeds.
};

// The log is replaced by a snapshot once it has `min_bytes` and `percent` of the last snapshot's
// size. A percentage of 0 turns that off.
struct Compaction {
  uint64_t min_bytes = uint64_t{64} << 20;
  uint64_t percent = 100;
};

struct Options {
  bool logging = true;
  SyncPolicy sync = SyncPolicy::kEverySecond;
  Compaction compaction;
  // This is called with what an operator should know, such as a torn tail or a failed snapshot.
  std::function<void(std::string_view)> warn = [](std::string_view) {};

  // Tests replace these two.
  bool threaded = true;
  std::function<Result<std::unique_ptr<Task>>(const std::function<Status()>&)> spawn =
      [](const std::function<Status()>& work) { return fork_task(work); };
};

struct SnapshotStatistics {
  uint64_t bytes = 0;  // the size of the snapshot that is in force
  uint64_t started = 0;
  uint64_t saved = 0;
  std::optional<Error> failure;  // why the last attempt failed, if it did
  std::optional<Nanos> running_since;
  std::optional<Nanos> last_duration;
  Nanos last_pause = 0;  // how long clients waited for the last background snapshot to start
};

// A primary's snapshot on its way in. It is checked, replayed and, if the store logs, written
// aside. Dropping it leaves no trace in the directory. It must not outlive its store.
class IncomingSnapshot {
 public:
  IncomingSnapshot(Sink replay, std::unique_ptr<SnapshotFile> file);
  ~IncomingSnapshot();

  // Returns how many of the bytes belong to the snapshot, as SnapshotReader::feed() does.
  Result<size_t> feed(std::string_view bytes);
  bool finished() const { return reader_.finished(); }

 private:
  friend class Store;

  SnapshotReader reader_;
  std::unique_ptr<SnapshotFile> file_;
};

// Keeps the data in a directory as a snapshot and the log of what followed it, and numbers the
// records. One thread calls it.
//
// Whenever a snapshot may start (tick, save, save_in_background, set_logging), every change made to
// the data so far must have been appended or skipped.
class Store {
 public:
  // Replays the directory into `data` and cuts off a torn tail. Damage is an error that leaves the
  // files untouched. Writes nothing unless `options.logging`.
  static Result<std::unique_ptr<Store>> open(FileSystem& files, Data data, Options options);
  // Stops as a crash would, except that a running snapshot is stopped too. See settle().
  ~Store();

  // Fails, with the code MISCONF, unless the log is in good health and has room for a unit this big.
  Status reserve(size_t bytes) { return options_.logging ? log_.reserve(bytes) : Status(); }
  // Logs a unit of this server's own making under the next sequence number, first calling
  // start_history() unless the history is this process's own. If the disk fails, the record waits
  // in memory and logged_sequence() stays behind until it is safe.
  void append(std::string_view unit);
  // Uses up a sequence number for changes of which no unit was kept. The log must be off.
  void skip();
  // Appends a kHistory record with a new random id, as a promoted replica must.
  void start_history();
  bool owns_history() const { return owns_history_; }
  // Logs a primary's record as it is, unless lineage().check() refuses it. The caller replays it.
  Status append_copy(const Record& record);
  // The listener is called with each record as it is appended, whether or not the log is on.
  using Listener = std::function<void(const RecordHeader&, std::string_view payload)>;
  void on_record(Listener listener) { listener_ = std::move(listener); }

  const Lineage& lineage() const { return lineage_; }
  uint64_t sequence() const { return lineage_.position().sequence; }
  // The last record that a reply may show. While not logging, that is every record.
  uint64_t logged_sequence() const { return options_.logging ? log_.logged() : sequence(); }

  // Call ten or more times a second with monotonic time. Starts syncs, retries what failed, and
  // starts and finishes background snapshots.
  void tick(Nanos now);
  // Waits until the log is synced through logged_sequence(), as before a shutdown. Records that
  // wait for the disk get one more try, but no reply has shown them, so their loss is no error.
  Status settle();

  // Writes a snapshot on this thread, in place of any that is running.
  Status save();
  // Starts a snapshot in a forked child. It is refused while saving().
  Status save_in_background();
  bool saving() const { return statistics_.running_since.has_value(); }
  // Stops a background snapshot, unless it is as good as finished. That is not counted as a failure.
  void cancel_snapshot();

  // Prepares for a primary's snapshot.
  // `replay` should fill a second keyspace, to be swapped in once install() has succeeded.
  Result<std::unique_ptr<IncomingSnapshot>> receive(Sink replay);
  // Makes a finished snapshot the whole of the store's state, lineage included. After an error the
  // store goes on with the old data. A crash at any point leaves the old or the new, whole.
  Status install(std::unique_ptr<IncomingSnapshot> incoming);

  // Turning the log on first saves, on this thread, so that the log has something to follow.
  Status set_logging(bool logging);
  void set_sync(SyncPolicy policy);
  void set_compaction(Compaction compaction) { options_.compaction = compaction; }

  bool logging() const { return options_.logging; }
  // Why writes are refused, if they are.
  std::optional<Error> trouble() const { return options_.logging ? log_.trouble() : std::nullopt; }
  // The size of the logs that follow the snapshot, and of the records that wait for the disk.
  uint64_t log_bytes() const { return older_log_bytes_ + log_.size(); }
  size_t waiting_bytes() const { return log_.waiting_bytes(); }
  const SnapshotStatistics& snapshots() const { return statistics_; }

 private:
  // A snapshot that is being written.
  struct Attempt {
    uint64_t number = 0;
    Lineage lineage;
    uint64_t next_log = 0;  // the log that starts where it ends; 0 if there is none yet
    size_t memory = 0;
    uint64_t bytes = 0;  // its size, once it is written
  };

  Store(FileSystem& files, Data data, Options options);

  Status adopt(const Recovery& recovery);
  Status reopen_log(const Recovery& recovery);
  Status start_log(uint64_t snapshot, const Position& position);
  void report_trouble();
  void emit(const Record& record);

  bool wants_snapshot();
  bool would_free_the_log();
  bool snapshot_fits_in(uint64_t room);
  uint64_t next_snapshot_number();
  Status begin_snapshot();
  Status rotate_log();
  Status write_attempt() const;
  void finish_snapshot(const Status& written);
  Status rebase();
  void conclude_snapshot(const Status& outcome);

  FileSystem& files_;
  Data data_;
  Options options_;
  Listener listener_;

  Lineage lineage_;
  bool owns_history_ = false;

  Manifest manifest_;  // The files that it names exist, though a newer manifest may be in force.
  uint64_t log_number_ = 0;
  uint64_t snapshot_number_ = 0;
  uint64_t older_log_bytes_ = 0;
  std::vector<uint64_t> own_snapshots_;  // No other snapshot is ever removed, since it may be a backup.

  Attempt attempt_;
  std::unique_ptr<Task> child_;
  SnapshotStatistics statistics_;
  size_t memory_at_snapshot_ = 0;
  bool reported_trouble_ = false;
  Nanos now_ = 0;
  Nanos next_measure_ = 0;
  Nanos retry_at_ = 0;
  Nanos retry_delay_ = 0;

  Log log_;
  Worker worker_;  // It is destroyed first, because its jobs use the other members.
};

}  // namespace rankd::storage
