#include "rankd/storage/log.h"

#include <algorithm>

namespace rankd::storage {
namespace {

// Room is set aside in steps of this size, or of an eighth of what a small disk has left.
constexpr uint64_t kAllocationStep = uint64_t{4} << 20;
// This much is set aside beyond what reserve() grants, for record headers and for changes that are made
// without a reserve(), such as expiry. Growing asks for twice this, so a full disk refuses small writes too.
constexpr uint64_t kHeadroom = uint64_t{16} << 10;

constexpr Nanos kRetryPeriod = 100 * kMillisecond;

}  // namespace

void Log::resume(std::shared_ptr<File> file, uint64_t size, uint64_t sequence) {
  file_ = std::move(file);
  size_ = size;
  limit_ = 0;
  logged_ = sequence;
  trusted_ = true;
  unsynced_ = false;
  trouble_.reset();
  if (behind()) catch_up();
}

void Log::rotate(std::shared_ptr<File> file, uint64_t size, std::function<void()> then) {
  auto job = [this, old = file_, old_size = size_, file, then = std::move(then)]() -> Status {
    (void)old->truncate(old_size);  // This only gives back unused room, so it may fail.
    RANKD_TRY(sync(*old));
    RANKD_TRY(sync(*file));
    if (Status listed = files_.sync(); !listed.ok()) {
      trusted_ = false;
      return listed;
    }
    then();
    return {};
  };
  file_ = std::move(file);
  size_ = size;
  limit_ = 0;
  worker_.submit(std::move(job), [this](const Status& synced) {
    if (!synced.ok()) abandon(synced.error());
  });
  // A record in the new file is not safe until the file's name is.
  if (policy_ == SyncPolicy::kAlways) worker_.drain();
}

void Log::abandon(const Error& cause) {
  if (!abandoned() || !trouble_) set_trouble(cause);
  file_.reset();
}

Status Log::settle() {
  worker_.drain();
  if (!abandoned() && behind()) catch_up();
  if (abandoned()) return *trouble_;
  limit_ = 0;
  (void)file_->truncate(size_);  // This only gives back unused room, so it may fail.
  sync_now();
  if (abandoned()) return *trouble_;
  return {};
}

Status Log::grow(size_t bytes) {
  if (abandoned() || behind()) return *trouble_;
  free_space_ = files_.free_space();
  const uint64_t ceiling = files_.max_file_size();
  const uint64_t least = size_ + bytes + 2 * kHeadroom;
  if (least > ceiling) {
    set_trouble(fail("the log file would be too large for the process's limit of {} bytes", ceiling));
    return *trouble_;
  }
  uint64_t end = std::min(least + std::min(kAllocationStep, free_space_ / 8), ceiling);
  Status allocated = file_->allocate(size_, end);
  if (!allocated.ok() && end > least) allocated = file_->allocate(size_, end = least);
  if (!allocated.ok()) {
    set_trouble(allocated.error());
    return *trouble_;
  }
  limit_ = end - kHeadroom;
  trouble_.reset();
  return {};
}

void Log::append(const RecordHeader& header, std::string_view payload) {
  appended_ = header.sequence();
  if (!abandoned() && !behind() && write(header.bytes(), payload)) [[likely]] {
    return;
  }
  waiting_.append(header.bytes()).append(payload);
}

// A failed write leaves size_ alone, so the next try puts the same bytes over any that it left.
bool Log::write(std::string_view head, std::string_view body) {
  if (const Status written = file_->write(size_, head, body); !written.ok()) {
    set_trouble(written.error());
    return false;
  }
  size_ += head.size() + body.size();
  unsynced_ = true;
  if (policy_ == SyncPolicy::kAlways) sync_now();
  if (abandoned()) return false;
  logged_ = appended_;
  return true;
}

void Log::catch_up() {
  if (!write(waiting_, {})) return;
  drop_waiting();
  trouble_.reset();
}

void Log::tick(Nanos now) {
  if (trouble_ && !abandoned() && now >= next_retry_) {
    next_retry_ = now + kRetryPeriod;
    if (behind()) catch_up();
    (void)grow(0);
  }
  if (abandoned()) return;
  // Another process can lower the file size limit at any time.
  if (limit_ + kHeadroom > files_.max_file_size()) limit_ = 0;

  if (policy_ != SyncPolicy::kEverySecond || !unsynced_ || syncing_ || now < next_sync_) return;
  unsynced_ = false;
  syncing_ = true;
  next_sync_ = now + kSecond;
  worker_.submit([this, file = file_] { return sync(*file); },
                 [this](const Status& synced) {
                   syncing_ = false;
                   if (!synced.ok()) abandon(synced.error());
                 });
}

void Log::set_policy(SyncPolicy policy) {
  // A rotation that is under way must have synced its files before a record counts as safe.
  if (policy == SyncPolicy::kAlways && policy_ != policy) worker_.drain();
  policy_ = policy;
}

// The kernel reports a failure once, so it is remembered here for the syncs that follow.
Status Log::sync(File& file) {
  if (!trusted_) return fail("an earlier sync of the log failed");
  Status synced = file.sync();
  if (!synced.ok()) trusted_ = false;
  return synced;
}

void Log::sync_now() {
  unsynced_ = false;
  if (const Status synced = sync(*file_); !synced.ok()) abandon(synced.error());
}

void Log::set_trouble(const Error& cause) {
  limit_ = 0;
  trouble_ = Error{fmt::format("Errors writing to the log, so writes are refused until the disk recovers: {}",
                               cause.message),
                   "MISCONF"};
}

}  // namespace rankd::storage
