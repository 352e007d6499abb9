#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "rankd/base/clock.h"
#include "rankd/storage/file_system.h"
#include "rankd/storage/record.h"
#include "rankd/storage/worker.h"

namespace rankd::storage {

enum class SyncPolicy { kAlways, kEverySecond, kNever };

// Appends records to the current log file, for Store. It can be in three kinds of trouble, and
// reserve() refuses in each:
//
//   full       No room could be set aside. Nothing is lost; tick() looks for room again.
//   behind     A write failed. Its record and later ones wait in memory; tick() writes them again.
//   abandoned  A sync failed, so the file may have holes that no retry would fill. Records wait in
//              memory until a snapshot replaces the file and resume() gives a new one.
class Log {
 public:
  Log(FileSystem& files, Worker& worker, SyncPolicy policy)
      : files_(files), worker_(worker), policy_(policy) {}

  // Starts appending to `file`, which has `size` bytes. Every record through `sequence` is on disk already.
  void resume(std::shared_ptr<File> file, uint64_t size, uint64_t sequence);
  // Moves a healthy log on to a new file. The worker syncs both files and then calls `then`.
  void rotate(std::shared_ptr<File> file, uint64_t size, std::function<void()> then);
  // Stops using the current file, which can no longer be trusted.
  void abandon(const Error& cause);
  // Forgets the waiting records, because a snapshot is about to hold their changes.
  void drop_waiting() { std::string().swap(waiting_); }
  // Tries once more to write the waiting records, gives back unused room, and syncs.
  Status settle();

  // Makes sure that the disk has room for that many more bytes, so that a later append() cannot run out.
  Status reserve(size_t bytes) {
    if (size_ + bytes <= limit_) [[likely]] {
      return {};
    }
    return grow(bytes);
  }
  void append(const RecordHeader& header, std::string_view payload);
  void tick(Nanos now);
  void set_policy(SyncPolicy policy);

  // The sequence number of the last record that has been written and, under kAlways, synced.
  uint64_t logged() const { return logged_; }
  uint64_t size() const { return size_; }
  size_t waiting_bytes() const { return waiting_.size(); }
  // The free space that the disk had when room was last set aside.
  uint64_t free_space() const { return free_space_; }
  const std::optional<Error>& trouble() const { return trouble_; }
  bool behind() const { return !waiting_.empty(); }
  bool abandoned() const { return file_ == nullptr; }
  // Whether no sync has failed since resume(). The worker's thread may call this too.
  bool trusted() const { return trusted_; }

 private:
  Status grow(size_t bytes);
  bool write(std::string_view head, std::string_view body);
  void catch_up();
  Status sync(File& file);
  void sync_now();
  void set_trouble(const Error& cause);

  FileSystem& files_;
  Worker& worker_;
  SyncPolicy policy_;

  std::shared_ptr<File> file_;
  uint64_t size_ = 0;
  uint64_t limit_ = 0;  // The size up to which the file has room set aside, or 0 while in trouble.
  uint64_t free_space_ = UINT64_MAX;
  std::string waiting_;
  uint64_t appended_ = 0;
  uint64_t logged_ = 0;
  std::optional<Error> trouble_;
  Nanos next_retry_ = 0;

  std::atomic<bool> trusted_ = true;
  bool unsynced_ = false;
  bool syncing_ = false;
  Nanos next_sync_ = 0;
};

}  // namespace rankd::storage
