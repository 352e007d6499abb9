#include "rankd/commands/persistence.h"

#include "rankd/base/memory.h"
#include "rankd/commands/engine.h"
#include "rankd/commands/info.h"
#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/keyspace/unit.h"

namespace rankd::commands {
namespace {

storage::SyncPolicy sync_policy(const config::Settings& settings) {
  if (settings.appendfsync == config::AppendFsync::kAlways) return storage::SyncPolicy::kAlways;
  if (settings.appendfsync == config::AppendFsync::kNo) return storage::SyncPolicy::kNever;
  return storage::SyncPolicy::kEverySecond;
}

storage::Compaction compaction_rule(const config::Settings& settings) {
  return {settings.auto_aof_rewrite_min_size, static_cast<uint64_t>(settings.auto_aof_rewrite_percentage)};
}

template <typename... Kinds>
bool is_any_of(const keyspace::Change& change) {
  return (std::holds_alternative<Kinds>(change) || ...);
}

}  // namespace

void Footprint::add(std::string_view unit) {
  namespace kind = keyspace::change;
  (void)keyspace::read_unit(unit, [this](keyspace::Key key, const keyspace::Change& change) {
    if (is_any_of<kind::Advance>(change)) return Status();
    if (is_any_of<kind::Flush>(change)) {
      flushed.insert(key.db);
    } else {
      keys.emplace(key.db, key.name);
    }
    if (is_any_of<kind::Flush, kind::Declare, kind::DeclareView, kind::Drop, kind::Rename, kind::Expire>(
            change)) {
      rekeyed.insert(key.db);
    }
    if (const auto* const rename = std::get_if<kind::Rename>(&change)) {
      keys.emplace(rename->db, rename->name);
      rekeyed.insert(rename->db);
    }
    return Status();
  });
}

Persistence::~Persistence() {
  if (store_) engine_.keyspace().on_reserve({});
}

Status Persistence::open(storage::FileSystem& files, storage::Options options) {
  keyspace::Keyspace& data = engine_.keyspace();
  const config::Settings& settings = engine_.settings();
  options.logging = settings.appendonly;
  options.sync = sync_policy(settings);
  options.compaction = compaction_rule(settings);

  data.follow(true);
  auto store = storage::Store::open(files,
                                    {.replay = [&data](std::string_view unit) { return data.replay(unit); },
                                     .dump = [&data](const storage::Sink& sink) { return data.dump(sink); },
                                     .memory = used_memory},
                                    std::move(options));
  RANKD_TRY(store);
  store_ = std::move(*store);
  changes_counted_ = changes_saved_ = data.changes();
  last_save_ = engine_.clock().now();

  set_journal(settings.appendonly);
  data.on_reserve([this](size_t bytes) {
    Status reserved = store_->reserve(bytes);
    client_wrote_ = client_wrote_ || reserved.ok();
    return reserved;
  });
  data.follow(false);
  return {};
}

void Persistence::keep_units(bool keep) {
  keep_units_ = keep;
  set_journal(store_->logging());
}

void Persistence::set_journal(bool logging) {
  if (!journaling_) count_changes();
  journaling_ = logging || keep_units_;
  engine_.keyspace().keep_journal(journaling_);
}

// Changes of which no unit is kept still move the position, so that it never names two states.
void Persistence::count_changes() {
  const uint64_t changes = engine_.keyspace().changes();
  if (std::exchange(changes_counted_, changes) != changes && !journaling_) store_->skip();
}

bool Persistence::commit(std::string_view unit) {
  // No reply waits for what time alone changed, such as an expiry: it would happen again.
  const bool awaited = std::exchange(client_wrote_, false) && !unit.empty();
  if (!unit.empty()) store_->append(unit);
  if (awaited) awaited_ = store_->sequence();
  count_changes();

  // A primary's snapshot can take the sequence back, and leaves nothing to wait for.
  if (store_->logged_sequence() >= std::min(awaited_, store_->sequence())) [[likely]] {
    if (std::exchange(awaited_, 0) != 0) unlogged_ = {};
    return true;
  }
  if (awaited) unlogged_.add(unit);
  return false;
}

bool Persistence::shows_uncommitted(int db, const Invocation& invocation) {
  if (client_wrote_) return true;  // the disk has recovered within this round
  if (unlogged_.flushed.contains(db)) return true;
  std::vector<std::string_view> names;
  for_each_key(invocation.row->keys, invocation.request, [&](std::string_view key) { names.push_back(key); });
  if (names.empty()) return unlogged_.rekeyed.contains(db);
  const auto sources = engine_.keyspace().dependencies(db, std::move(names));
  return std::any_of(sources.begin(), sources.end(), [&](std::string_view name) {
    return unlogged_.keys.contains({db, std::string(name)});
  });
}

Status Persistence::save() {
  engine_.commit();
  Status saved = store_->save();
  observe_snapshots();
  return saved;
}

Status Persistence::save_in_background(Asker asker) {
  engine_.commit();
  Status started = store_->save_in_background();
  observe_snapshots();
  asker_ = asker;
  return started;
}

void Persistence::tick(Nanos now) {
  // Another extension may have refused the CONFIG SET for which check() turned the log on.
  configure(engine_.settings());
  engine_.commit();
  if (scheduled_ && !store_->saving()) {
    (void)save_in_background(*std::exchange(scheduled_, std::nullopt));  // INFO and the log tell of a failure
  }
  store_->tick(now);
  observe_snapshots();
}

void Persistence::observe_snapshots() {
  const storage::SnapshotStatistics& snapshots = store_->snapshots();
  const bool saved = std::exchange(snapshots_saved_, snapshots.saved) != snapshots.saved;
  if (saved) {
    last_save_ = engine_.clock().now();
    changes_saved_ = changes_at_start_;
  }
  if (std::exchange(snapshots_started_, snapshots.started) == snapshots.started) return;
  asker_ = Asker::kStore;
  changes_at_start_ = engine_.keyspace().changes();
  if (saved && !store_->saving()) changes_saved_ = changes_at_start_;
}

// Turning the log on can fail, so it is done here, where the failure becomes CONFIG SET's reply.
Status Persistence::check(const config::Settings& next) {
  if (next.appendonly == store_->logging()) return {};
  for (const auto& [id, session] : engine_.sessions()) {
    if (session.in_exec) return fail("appendonly cannot be changed inside a transaction");
  }
  engine_.commit();
  if (!next.appendonly) return {};
  Status started = store_->set_logging(true);
  set_journal(store_->logging());
  observe_snapshots();
  return started;
}

void Persistence::configure(const config::Settings& next) {
  store_->set_sync(sync_policy(next));
  store_->set_compaction(compaction_rule(next));
  if (next.appendonly || !store_->logging()) return;
  (void)store_->set_logging(false);  // which cannot fail
  set_journal(false);
}

void Persistence::describe(Info& info) {
  const storage::SnapshotStatistics& snapshots = store_->snapshots();
  const std::optional<Error> trouble = store_->trouble();
  const int busy = store_->saving() || scheduled_ ? 1 : 0;
  const std::string_view status = snapshots.failure ? "err" : "ok";
  const int64_t last_seconds = snapshots.last_duration ? *snapshots.last_duration / kSecond : -1;
  const int64_t seconds =
      snapshots.running_since ? (monotonic_now() - *snapshots.running_since) / kSecond : -1;

  // One kind of snapshot does the work of both of Redis's, so it is reported as both.
  Info::Section& section = info.section("Persistence");
  section.set("rdb_changes_since_last_save", engine_.keyspace().changes() - changes_saved_);
  section.set("rdb_bgsave_in_progress", busy);
  section.set("rdb_last_save_time", floor_divide(last_save_, kSecond));
  section.set("rdb_last_bgsave_status", status);
  section.set("rdb_last_bgsave_time_sec", last_seconds);
  section.set("rdb_current_bgsave_time_sec", seconds);
  section.set("rdb_saves", snapshots.saved);
  section.set("aof_enabled", store_->logging() ? 1 : 0);
  section.set("aof_rewrite_in_progress", busy);
  section.set("aof_rewrite_scheduled", scheduled_ ? 1 : 0);
  section.set("aof_last_rewrite_time_sec", last_seconds);
  section.set("aof_current_rewrite_time_sec", seconds);
  section.set("aof_last_bgrewrite_status", status);
  section.set("aof_rewrites", snapshots.saved);
  section.set("aof_last_write_status", trouble ? "err" : "ok");
  section.set("aof_current_size", snapshots.bytes + (store_->logging() ? store_->log_bytes() : 0));
  section.set("aof_base_size", snapshots.bytes);
  section.set("aof_buffer_length", store_->waiting_bytes());
  section.set("log_sequence", store_->sequence());
  if (trouble) section.set("log_last_error", trouble->message);
  if (snapshots.failure) section.set("snapshot_last_error", snapshots.failure->message);
  info.section("Stats").set("latest_fork_usec", snapshots.last_pause / kMicrosecond);
}

Status Persistence::prepare_shutdown(const ShutdownOptions& options) {
  if (options.save == ShutdownOptions::Save::kYes) RANKD_TRY(save());
  if (store_->settle().ok() || options.save == ShutdownOptions::Save::kNo) return {};
  return save();  // a snapshot needs nothing of a broken log
}

}  // namespace rankd::commands
