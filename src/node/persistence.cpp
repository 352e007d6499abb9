#include "rankd/node/persistence.h"

#include <algorithm>
#include <utility>

#include "rankd/base/memory.h"
#include "rankd/node/dumps.h"
#include "rankd/node/log_archive.h"
#include "rankd/node/purge.h"
#include "rankd/node/timekeeper.h"

namespace rankd::node {
namespace {

storage::SyncPolicy sync_policy(const config::Settings& settings) {
  if (settings.appendfsync == config::AppendFsync::kAlways) return storage::SyncPolicy::kAlways;
  if (settings.appendfsync == config::AppendFsync::kNo) return storage::SyncPolicy::kNever;
  return storage::SyncPolicy::kEverySecond;
}

storage::Compaction compaction_rule(const config::Settings& settings) {
  return {settings.auto_aof_rewrite_min_size, static_cast<uint64_t>(settings.auto_aof_rewrite_percentage)};
}

}  // namespace

Persistence::Persistence(Clock& clock, keyspace::Keyspace& keyspace) : clock_(clock), keyspace_(keyspace) {}

Persistence::~Persistence() {
  if (store_) keyspace_.journal().on_reserve({});
}

Status Persistence::open(storage::FileSystem& files, const config::Settings& settings,
                         storage::Options options) {
  keyspace::Keyspace& data = keyspace_;
  options.logging = settings.appendonly;
  options.sync = sync_policy(settings);
  options.compaction = compaction_rule(settings);

  last_save_ = clock_.now();
  changes_saved_ = data.journal().changes();
  // A snapshot holds the keyspace's time as it was when it was taken.
  const auto note_snapshot = [this] {
    last_save_ = keyspace_.time();
    changes_saved_ = keyspace_.journal().changes();
  };
  data.follow(true);
  auto store = storage::Store::open(files,
                                    {.replay = [&data](std::string_view unit) { return data.replay(unit); },
                                     .dump = dump_at_once(data),
                                     .start_dump = dump_in_slices(data),
                                     .memory = used_memory,
                                     .on_snapshot_loaded = note_snapshot},
                                    options);
  RANKD_TRY(store);
  store_ = std::move(*store);
  timekeeper_ = std::make_unique<Timekeeper>(settings, clock_, data, files, *store_, options);
  purge_ = std::make_unique<Purge>(*store_, *timekeeper_);
  archive_ = std::make_unique<LogArchive>(files, store_->directory(), options.warn);
  archive_span_ = settings.log_archive;
  archive_->tick(archive_span_, timekeeper_->settled_time());
  version_counted_ = data.journal().version();

  set_journal(settings.appendonly);
  data.journal().on_reserve([this](size_t bytes) {
    Status reserved =
        unit_gate_.admit(store_->reserve(bytes + unit_gate_.expected()), keyspace_.journal().changes());
    client_wrote_ = client_wrote_ || reserved.ok();
    return reserved;
  });
  data.follow(false);
  return {};
}

std::optional<Error> Persistence::trouble() const {
  return store_->log() != nullptr ? store_->log()->trouble() : std::nullopt;
}

void Persistence::keep_units(bool keep) {
  keep_units_ = keep;
  set_journal(store_->log() != nullptr);
}

void Persistence::set_journal(bool logging) {
  if (!journaling_) count_changes();
  journaling_ = logging || keep_units_;
  keyspace_.journal().keep(journaling_);
}

// Changes of which no unit is kept still move the position, so that it never names two states.
void Persistence::count_changes() {
  const uint64_t version = keyspace_.journal().version();
  if (std::exchange(version_counted_, version) != version && !journaling_) store_->skip();
}

bool Persistence::log(std::string_view unit) {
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

bool Persistence::shows_unlogged(int db, std::vector<std::string_view> names) const {
  if (client_wrote_) return true;  // The disk has recovered within this round.
  if (unlogged_.flushed.contains(db)) return true;
  if (names.empty()) return unlogged_.rekeyed.contains(db);
  const auto sources = keyspace_.dependencies(db, std::move(names));
  return std::any_of(sources.begin(), sources.end(), [&](std::string_view name) {
    return unlogged_.keys.contains({db, std::string(name)});
  });
}

Status Persistence::save() {
  Status saved = store_->snapshots().save();
  observe_snapshots();
  return saved;
}

Status Persistence::save_in_background(Asker asker) {
  Status started = store_->snapshots().save_in_background();
  observe_snapshots();
  asker_ = asker;
  return started;
}

void Persistence::tick(Nanos now) {
  if (scheduled_ && !store_->snapshots().saving()) {
    (void)save_in_background(*std::exchange(scheduled_, std::nullopt));  // INFO tells of a failure.
  }
  timekeeper_->tick();
  archive_->tick(archive_span_, timekeeper_->settled_time());
  store_->tick(now);
  purge_->tick();
  observe_snapshots();
}

bool Persistence::work(Budget& budget) {
  const bool copying = timekeeper_->work(budget);
  return store_->snapshots().work(budget) || copying;
}

void Persistence::observe_snapshots() {
  const storage::SnapshotStatistics& snapshots = store_->snapshots().statistics();
  const bool saved = std::exchange(snapshots_saved_, snapshots.saved) != snapshots.saved;
  if (saved) {
    last_save_ = clock_.now();
    changes_saved_ = changes_at_start_;
  }
  if (std::exchange(snapshots_started_, snapshots.started) == snapshots.started) return;
  asker_ = Asker::kStore;
  changes_at_start_ = keyspace_.journal().changes();
  if (saved && !store_->snapshots().saving()) changes_saved_ = changes_at_start_;
}

Status Persistence::configure(const config::Settings& next) {
  const bool switches = next.appendonly != (store_->log() != nullptr);
  const Status configured = store_->configure(next.appendonly, sync_policy(next), compaction_rule(next));
  if (switches) set_journal(store_->log() != nullptr);
  observe_snapshots();
  RANKD_TRY(configured);
  archive_span_ = next.log_archive;
  archive_->tick(archive_span_, timekeeper_->settled_time());
  return {};
}

void Persistence::describe(Info& info) const {
  const storage::SnapshotStatistics& snapshots = store_->snapshots().statistics();
  const std::optional<Error> trouble = this->trouble();
  const storage::Log* const log = store_->log();
  const int busy = store_->snapshots().saving() || scheduled_ ? 1 : 0;
  const std::string_view status = snapshots.failure ? "err" : "ok";
  const int64_t last_seconds = snapshots.last_duration ? *snapshots.last_duration / kSecond : -1;
  const int64_t seconds =
      snapshots.running_since ? (monotonic_now() - *snapshots.running_since) / kSecond : -1;

  // One kind of snapshot does the work of both of Redis's, so it is reported as both.
  Info::Section& section = info.section("Persistence");
  section.set("rdb_changes_since_last_save", keyspace_.journal().changes() - changes_saved_);
  section.set("rdb_bgsave_in_progress", busy);
  section.set("rdb_last_save_time", floor_divide(last_save_, kSecond));
  section.set("rdb_last_bgsave_status", status);
  section.set("rdb_last_bgsave_time_sec", last_seconds);
  section.set("rdb_current_bgsave_time_sec", seconds);
  section.set("rdb_saves", snapshots.saved);
  section.set("aof_enabled", log != nullptr ? 1 : 0);
  section.set("aof_rewrite_in_progress", busy);
  section.set("aof_rewrite_scheduled", scheduled_ ? 1 : 0);
  section.set("aof_last_rewrite_time_sec", last_seconds);
  section.set("aof_current_rewrite_time_sec", seconds);
  section.set("aof_last_bgrewrite_status", status);
  section.set("aof_rewrites", snapshots.saved);
  section.set("aof_last_write_status", trouble ? "err" : "ok");
  section.set("aof_current_size", snapshots.bytes + (log != nullptr ? store_->directory().log_bytes() : 0));
  section.set("aof_base_size", snapshots.bytes);
  section.set("aof_buffer_length", log != nullptr ? log->waiting_bytes() : 0);
  section.set("log_sequence", store_->sequence());
  if (trouble) section.set("log_last_error", trouble->message);
  if (snapshots.failure) section.set("snapshot_last_error", snapshots.failure->message);
  info.section("Stats").set("latest_fork_usec", snapshots.last_pause * 1000 / kMillisecond);
  archive_->describe(info);
  purge_->describe(info);
  timekeeper_->describe(info);
}

}  // namespace rankd::node
