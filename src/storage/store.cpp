// Opening a store and appending to it. store_snapshots.cpp has the rest.

#include "rankd/storage/store.h"

#include "format.h"
#include "rankd/base/check.h"
#include "rankd/storage/recovery.h"

namespace rankd::storage {
namespace {

// Marks a log that an earlier release began as being of this release's version, before anything new is
// added to it. That release then refuses the log by its version, where it would otherwise meet a record
// that it does not know and call it damage. The signature is overwritten in place, within one sector.
Status raise_version(File& log) {
  const std::string present = signature(kLogMagic);
  std::string found;
  RANKD_TRY(log.read(0, kSignatureSize, found));
  return found == present ? Status() : log.write(0, present, {});
}

}  // namespace

Store::Store(FileSystem& files, Data data, Options options)
    : files_(files),
      data_(std::move(data)),
      options_(std::move(options)),
      log_(files, worker_, options_.sync),
      worker_(options_.threaded) {}

Store::~Store() {
  if (!child_) return;
  child_.reset();
  // If this fails, the next start removes the file.
  (void)files_.remove(temporary_name(snapshot_name(attempt_.number)));
}

Result<std::unique_ptr<Store>> Store::open(FileSystem& files, Data data, Options options) {
  const auto recovery = recover(files, data.replay);
  RANKD_TRY(recovery);
  if (recovery->stop && !recovery->stop->torn) return Error{recovery->stop->description, kDamaged};
  std::unique_ptr<Store> store(new Store(files, std::move(data), std::move(options)));
  RANKD_TRY(store->adopt(*recovery));
  return store;
}

Status Store::adopt(const Recovery& recovery) {
  const auto names = files_.list();
  RANKD_TRY(names);
  const Listing listing(*names);
  lineage_ = recovery.lineage;
  manifest_ = recovery.loaded;
  log_number_ = listing.logs.empty() ? 0 : listing.logs.back();
  snapshot_number_ = listing.snapshots.empty() ? 0 : listing.snapshots.back();
  own_snapshots_ = recovery.own_snapshots;
  statistics_.bytes = recovery.snapshot_bytes;
  memory_at_snapshot_ = data_.memory();

  if (recovery.stop) options_.warn(fmt::format("{}; the log is cut off there", recovery.stop->description));
  for (const std::string& warning : recovery.warnings) options_.warn(warning);
  if (!options_.logging) return {};

  for (const std::string& name : listing.temporaries) RANKD_TRY(files_.remove(name));
  if (manifest_.last_log == 0) return start_log(manifest_.snapshot, lineage_.position());
  for (const uint64_t log : listing.logs) {
    if (log > manifest_.last_log) RANKD_TRY(files_.remove(log_name(log)));
  }
  return reopen_log(recovery);
}

// This needs no free space, so that a server starts, and serves reads, on a full disk.
Status Store::reopen_log(const Recovery& recovery) {
  std::shared_ptr<File> last;
  for (log_number_ = recovery.manifest->last_log;; ++log_number_) {
    auto file = files_.open(log_name(log_number_), FileSystem::Mode::kWrite);
    RANKD_TRY(file);
    last = std::move(*file);
    if (log_number_ == manifest_.last_log) break;
    RANKD_TRY(last->sync());
  }
  if (recovery.stop) RANKD_TRY(last->truncate(recovery.last_log_bytes));
  RANKD_TRY(raise_version(*last));
  // What was replayed may be only in the page cache, and replies are about to show it.
  RANKD_TRY(last->sync());
  RANKD_TRY(files_.sync());
  // A failure does no harm, since a start also follows logs that the manifest does not name yet.
  if (manifest_ != *recovery.manifest) (void)write_manifest(files_, manifest_);

  older_log_bytes_ = recovery.log_bytes - recovery.last_log_bytes;
  log_.resume(std::move(last), recovery.last_log_bytes, sequence());
  return {};
}

// Puts a new log in force, behind a snapshot that ends at `position`.
Status Store::start_log(uint64_t snapshot, const Position& position) {
  // A number is never used twice, because even an attempt that failed may have put its log in force.
  const uint64_t number = ++log_number_;
  auto file = files_.open(log_name(number), FileSystem::Mode::kCreate);
  RANKD_TRY(file);
  RANKD_TRY((*file)->write(0, log_head(position), {}));
  RANKD_TRY((*file)->sync());
  const Manifest manifest{snapshot, number, number};
  RANKD_TRY(write_manifest(files_, manifest));

  manifest_ = manifest;
  older_log_bytes_ = 0;
  log_.resume(std::move(*file), kLogHeadSize, position.sequence);
  return {};
}

void Store::append(std::string_view unit) {
  if (!owns_history_) start_history();
  emit({RecordType::kUnit, sequence() + 1, unit});
}

void Store::skip() {
  RANKD_CHECK(!options_.logging);
  if (!owns_history_) start_history();
  lineage_.advance({RecordType::kUnit, sequence() + 1, {}});
}

void Store::start_history() {
  owns_history_ = true;
  emit({RecordType::kHistory, sequence() + 1, lineage_.branch_to(HistoryId::random())});
}

Status Store::append_copy(const Record& record) {
  RANKD_TRY(lineage_.check(record));
  owns_history_ = false;
  emit(record);
  return {};
}

void Store::emit(const Record& record) {
  lineage_.advance(record);
  if (!options_.logging && !listener_) return;
  const RecordHeader header(record);
  if (options_.logging) log_.append(header, record.payload);
  if (listener_) listener_(header, record.payload);
}

void Store::tick(Nanos now) {
  now_ = now;
  report_trouble();
  worker_.poll();
  if (child_) {
    if (const std::optional<Status> written = child_->poll()) {
      child_.reset();
      finish_snapshot(*written);
    }
  }
  if (options_.logging) log_.tick(now);
  if (wants_snapshot()) (void)save_in_background();  // It reports its own failure.
}

void Store::report_trouble() {
  const std::optional<Error> present = trouble();
  if (present.has_value() == reported_trouble_) return;
  reported_trouble_ = present.has_value();
  options_.warn(present ? present->message : "the log has recovered, and writes are accepted again");
}

Status Store::settle() {
  worker_.drain();
  return options_.logging ? log_.settle() : Status();
}

Status Store::set_logging(bool logging) {
  if (logging == options_.logging) return {};
  // A failure is ignored, because turning the log off is how an operator gets past a broken disk.
  if (!logging) (void)log_.settle();
  if (logging) cancel_snapshot();
  log_.abandon(fail("the log is off"));
  log_.drop_waiting();
  options_.logging = logging;
  if (!logging) return {};

  Status saved = save();
  options_.logging = saved.ok();
  return saved;
}

void Store::set_sync(SyncPolicy policy) {
  options_.sync = policy;
  log_.set_policy(policy);
}

}  // namespace rankd::storage
