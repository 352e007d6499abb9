// A snapshot is put in force in one of two ways.
//
// Normally the log moves to a new file as the snapshot starts. Writes go on there, and the worker
// later replaces the manifest and removes the older files. Nothing waits for the disk.
//
// When there is no sound log to go on from (it was off, a sync failed, or the snapshot is a
// primary's), the store rebases: it makes a new log once the snapshot is whole, on its own thread.

#include <algorithm>

#include "format.h"
#include "rankd/storage/store.h"
#include "snapshot_file.h"

namespace rankd::storage {
namespace {

constexpr Nanos kLongestRetryDelay = 8 * kSecond;
// Measuring a snapshot's size holds up clients, so the measuring stops after this many bytes.
constexpr uint64_t kMostMeasuredBytes = uint64_t{4} << 20;

// Gives a finished snapshot its real name, and returns its size.
Result<uint64_t> name_snapshot(FileSystem& files, uint64_t number) {
  const std::string name = snapshot_name(number);
  RANKD_TRY(files.rename(temporary_name(name), name));
  const auto file = files.open(name, FileSystem::Mode::kRead);
  RANKD_TRY(file);
  return (*file)->size();
}

// Removes a snapshot that could not be put in force, unless the manifest came to name it all the same.
void withdraw_snapshot(FileSystem& files, uint64_t number) {
  (void)files.remove(temporary_name(snapshot_name(number)));
  const auto manifest = read_manifest(files);
  if (manifest.ok() && manifest->snapshot != number) (void)files.remove(snapshot_name(number));
}

}  // namespace

bool Store::wants_snapshot() {
  if (!options_.logging || saving() || now_ < retry_at_) return false;
  if (log_.abandoned()) return true;
  const Compaction& rule = options_.compaction;
  if (rule.percent == 0 || log_.behind()) return false;

  const bool outgrown = log_bytes() * 100 / rule.percent >= statistics_.bytes && log_bytes() > kLogHeadSize;
  // On a small disk, the log must make way while a snapshot still fits. One that does not fit would
  // only take the room that writes have left.
  const uint64_t room = log_.free_space();
  const bool cramped = log_bytes() > room && room > 2 * data_.memory();
  if (outgrown && (log_bytes() >= rule.min_bytes || cramped)) return true;
  if (would_free_the_log()) return true;
  // Deleting data hardly grows the log, yet leaves files that are mostly dead.
  return statistics_.bytes + log_bytes() >= rule.min_bytes && data_.memory() < memory_at_snapshot_ / 2;
}

// Whether the log is out of room, or on its way to the file size limit, and a snapshot would fit and
// take at most half of what the files do now.
bool Store::would_free_the_log() {
  const uint64_t ceiling = files_.max_file_size();
  if (log_.size() == kLogHeadSize || (!log_.trouble() && log_.size() < ceiling / 2)) return false;
  return snapshot_fits_in(std::min({ceiling, log_.free_space() / 2, (statistics_.bytes + log_bytes()) / 2}));
}

// The memory in use is a safe guess at a snapshot's size. For little data it is far too high, so a small
// snapshot is measured instead.
bool Store::snapshot_fits_in(uint64_t room) {
  if (data_.memory() <= room) return true;
  if (now_ < next_measure_) return false;
  uint64_t bytes = 0;
  const Status fits = write_snapshot(lineage_, data_.dump, [&](std::string_view piece) -> Status {
    bytes += piece.size();
    return bytes <= std::min(room, kMostMeasuredBytes) ? Status() : fail("it does not fit");
  });
  if (!fits.ok()) next_measure_ = now_ + kSecond;
  return fits.ok();
}

// Returns a number above that of every snapshot in the directory, so that a copied one is not overwritten.
uint64_t Store::next_snapshot_number() {
  if (const auto names = files_.list(); names.ok()) {
    const std::vector<uint64_t> present = Listing(*names).snapshots;
    if (!present.empty()) snapshot_number_ = std::max(snapshot_number_, present.back());
    if (!saving()) {
      std::erase_if(own_snapshots_,
                    [&](uint64_t own) { return !std::binary_search(present.begin(), present.end(), own); });
    }
  }
  return ++snapshot_number_;
}

Status Store::save() {
  cancel_snapshot();
  RANKD_TRY(begin_snapshot());
  finish_snapshot(write_attempt());
  worker_.drain();
  if (statistics_.failure) return *statistics_.failure;
  return {};
}

Status Store::save_in_background() {
  if (saving()) return fail("Background save already in progress");
  const Nanos started = monotonic_now();
  RANKD_TRY(begin_snapshot());
  auto child = options_.spawn([this] { return write_attempt(); });
  statistics_.last_pause = monotonic_now() - started;
  if (!child.ok()) {
    conclude_snapshot(child.error());
    return child.error();
  }
  child_ = std::move(*child);
  return {};
}

void Store::cancel_snapshot() {
  worker_.drain();
  if (!child_) return;
  child_.reset();
  // If this fails, the next start removes the file.
  (void)files_.remove(temporary_name(snapshot_name(attempt_.number)));
  statistics_.running_since.reset();
}

Status Store::begin_snapshot() {
  attempt_ = {next_snapshot_number(), lineage_, 0, data_.memory()};
  ++statistics_.started;
  statistics_.running_since = monotonic_now();
  if (!options_.logging) return {};

  if (log_.behind()) log_.abandon(fail("a write failed, and a snapshot is to replace the log"));
  if (!log_.abandoned()) {
    if (Status rotated = rotate_log(); !rotated.ok()) {
      conclude_snapshot(rotated);
      return rotated;
    }
  }
  if (log_.abandoned()) {
    log_.drop_waiting();
  } else {
    attempt_.next_log = log_number_;
  }
  return {};
}

Status Store::rotate_log() {
  // An empty log is used again, so that failing snapshots do not pile up empty logs.
  if (log_.size() == kLogHeadSize) return {};
  const std::string name = log_name(log_number_ + 1);
  auto file = files_.open(name, FileSystem::Mode::kCreate);
  RANKD_TRY(file);
  if (Status written = (*file)->write(0, log_head(lineage_.position()), {}); !written.ok()) {
    (void)files_.remove(name);  // A start would otherwise find a log that follows nothing.
    return written;
  }
  manifest_.last_log = ++log_number_;
  older_log_bytes_ += log_.size();
  log_.rotate(std::move(*file), kLogHeadSize, [this, manifest = manifest_] {
    (void)write_manifest(files_, manifest);  // If this fails, a start still finds the new log.
  });
  return {};
}

Status Store::write_attempt() const {
  SnapshotFile file(files_, attempt_.number);
  RANKD_TRY(file.create());
  RANKD_TRY(write_snapshot(attempt_.lineage, data_.dump,
                           [&](std::string_view bytes) { return file.append(bytes); }));
  return file.finish();
}

void Store::finish_snapshot(const Status& written) {
  if (!written.ok()) return conclude_snapshot(written);
  if (options_.logging && attempt_.next_log == 0) return conclude_snapshot(rebase());

  own_snapshots_.push_back(attempt_.number);
  // Only the worker may touch attempt_ until it reports.
  const Manifest manifest{attempt_.number, attempt_.next_log, attempt_.next_log};
  auto publish = [this, manifest, own = own_snapshots_]() -> Status {
    if (manifest.first_log != 0 && !log_.trusted()) return fail("a sync of the log failed");
    const auto bytes = name_snapshot(files_, manifest.snapshot);
    RANKD_TRY(bytes);
    attempt_.bytes = *bytes;
    RANKD_TRY(write_manifest(files_, manifest));
    (void)remove_obsolete(files_, manifest, own);  // If this fails, the next snapshot tries again.
    return {};
  };
  worker_.submit(std::move(publish), [this, manifest](const Status& published) {
    if (published.ok()) {
      manifest_ = manifest;
      older_log_bytes_ = 0;
    }
    conclude_snapshot(published);
  });
}

Status Store::rebase() {
  worker_.drain();
  // From here a failure may leave either manifest in force, so the old log can take no more.
  log_.abandon(fail("a snapshot is replacing the log"));
  own_snapshots_.push_back(attempt_.number);
  const auto bytes = name_snapshot(files_, attempt_.number);
  RANKD_TRY(bytes);
  attempt_.bytes = *bytes;
  RANKD_TRY(start_log(attempt_.number, attempt_.lineage.position()));
  worker_.submit(
      [this, manifest = manifest_, own = own_snapshots_] { return remove_obsolete(files_, manifest, own); },
      [](const Status& /*or else the next snapshot does*/) {});
  return {};
}

void Store::conclude_snapshot(const Status& outcome) {
  if (statistics_.running_since) statistics_.last_duration = monotonic_now() - *statistics_.running_since;
  statistics_.running_since.reset();
  if (outcome.ok()) {
    ++statistics_.saved;
    statistics_.bytes = attempt_.bytes;
    statistics_.failure.reset();
    memory_at_snapshot_ = attempt_.memory;
    retry_at_ = retry_delay_ = 0;
    return;
  }
  statistics_.failure = outcome.error();
  worker_.submit(
      [this, number = attempt_.number] {
        withdraw_snapshot(files_, number);
        return Status();
      },
      [](const Status&) {});
  options_.warn(fmt::format("a snapshot failed: {}", outcome.error().message));
  retry_delay_ = std::clamp(2 * retry_delay_, kSecond, kLongestRetryDelay);
  retry_at_ = now_ + retry_delay_;
}

IncomingSnapshot::IncomingSnapshot(Sink replay, std::unique_ptr<SnapshotFile> file)
    : reader_(std::move(replay)), file_(std::move(file)) {}

IncomingSnapshot::~IncomingSnapshot() = default;

Result<size_t> IncomingSnapshot::feed(std::string_view bytes) {
  auto used = reader_.feed(bytes);
  RANKD_TRY(used);
  if (file_) RANKD_TRY(file_->append(bytes.substr(0, *used)));
  return used;
}

Result<std::unique_ptr<IncomingSnapshot>> Store::receive(Sink replay) {
  std::unique_ptr<SnapshotFile> file;
  if (options_.logging) {
    file = std::make_unique<SnapshotFile>(files_, next_snapshot_number());
    RANKD_TRY(file->create());
  }
  return std::make_unique<IncomingSnapshot>(std::move(replay), std::move(file));
}

Status Store::install(std::unique_ptr<IncomingSnapshot> incoming) {
  if (!incoming->finished()) return fail("the snapshot is cut short");
  const Lineage& lineage = incoming->reader_.lineage();
  if (options_.logging) {
    if (!incoming->file_) return fail("the log was turned on while the snapshot arrived");
    RANKD_TRY(incoming->file_->finish());
    cancel_snapshot();
    attempt_ = {incoming->file_->number(), lineage, 0, 0};
    log_.drop_waiting();
    Status rebased = rebase();
    conclude_snapshot(rebased);
    RANKD_TRY(rebased);
  }
  lineage_ = lineage;
  owns_history_ = false;
  return {};
}

}  // namespace rankd::storage
