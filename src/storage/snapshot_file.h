#pragma once

#include <memory>
#include <string>

#include "format.h"
#include "rankd/storage/file_system.h"

namespace rankd::storage {

// A snapshot being written under its temporary name. Unless finished, it removes itself.
class SnapshotFile {
 public:
  SnapshotFile(FileSystem& files, uint64_t number)
      : files_(files), number_(number), name_(temporary_name(snapshot_name(number))) {}
  SnapshotFile(const SnapshotFile&) = delete;
  SnapshotFile& operator=(const SnapshotFile&) = delete;
  ~SnapshotFile() {
    if (file_) (void)files_.remove(name_);  // If this fails, the next start removes it.
  }

  Status create() {
    auto file = files_.open(name_, FileSystem::Mode::kCreate);
    RANKD_TRY(file);
    file_ = std::move(*file);
    return {};
  }

  Status append(std::string_view bytes) {
    RANKD_TRY(file_->write(size_, bytes, {}));
    const bool sync_due = size_ / kSyncStep != (size_ + bytes.size()) / kSyncStep;
    size_ += bytes.size();
    return sync_due ? file_->sync() : Status();
  }

  // Leaves the file synced, and still under its temporary name.
  Status finish() {
    RANKD_TRY(file_->sync());
    file_.reset();
    return {};
  }

  uint64_t number() const { return number_; }
  uint64_t size() const { return size_; }

 private:
  // One sync at the end would keep the disk from the log's syncs for as long as it took.
  static constexpr uint64_t kSyncStep = uint64_t{16} << 20;

  FileSystem& files_;
  uint64_t number_;
  std::string name_;
  std::unique_ptr<File> file_;
  uint64_t size_ = 0;
};

}  // namespace rankd::storage
