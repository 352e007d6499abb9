#pragma once

#include <cstdint>
#include <span>

#include "rankd/storage/file_system.h"

namespace rankd::storage {

// Says which files hold the data: a snapshot, then logs with consecutive numbers. 0 means none.
// Replacing it is the one step that switches from old files to new.
//
// Every log before `last_log` is whole and synced. Logs after it may exist, since the loop does not
// wait for the manifest before it writes to a new one.
struct Manifest {
  uint64_t snapshot = 0;
  uint64_t first_log = 0;
  uint64_t last_log = 0;

  bool operator==(const Manifest&) const = default;
};

Result<Manifest> read_manifest(FileSystem& files);
// The files it names must be synced. After a failure, either manifest may be the one in force.
Status write_manifest(FileSystem& files, const Manifest& manifest);
// Removes the files that `manifest`, which is in force, has left behind. Of snapshots, only those in `own`.
Status remove_obsolete(FileSystem& files, const Manifest& manifest, std::span<const uint64_t> own);

}  // namespace rankd::storage
