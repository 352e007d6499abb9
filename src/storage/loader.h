#pragma once

#include "format.h"
#include "rankd/storage/recovery.h"

namespace rankd::storage {

// Replays the files of a directory in the order it is told to, and records in a Recovery what it found.
class Loader {
 public:
  Loader(FileSystem& files, const Listing& listing, const Sink& replay)
      : files_(files), listing_(listing), replay_(replay) {}

  // The number 0 stands for no snapshot, which leaves the data empty.
  Status load_snapshot(uint64_t number);
  // Follows the logs from `first` on, as far as they go. Those through `last` must exist, and those
  // before it must be whole. Loads none if `first` is 0.
  Status load_logs(uint64_t first, uint64_t last);

  // Decides which of the snapshots that were not loaded are leftovers, and warns of the others. Call it last.
  void review_snapshots();

  Recovery& recovery() { return recovery_; }

 private:
  Status read_snapshot(uint64_t number);
  bool is_leftover(uint64_t snapshot);
  Status load_log(uint64_t number);
  Status load_records(uint64_t number, const File& file);
  Status apply(std::string_view unit) const;
  void stop(bool torn, uint64_t log, uint64_t offset, const Error& cause);

  FileSystem& files_;
  const Listing& listing_;
  const Sink& replay_;
  uint64_t last_required_ = 0;
  Recovery recovery_;
};

// Whether the directory has logs that only a manifest could put in their place.
Result<bool> lacks_manifest(FileSystem& files, const Listing& listing);

// What a file holds from some offset on, found without trusting any of it.
struct Remains {
  uint64_t size = 0;           // of the file
  uint64_t zeros_from = 0;     // nothing but zeros lies beyond
  uint64_t last_sequence = 0;  // the highest in a sound record header; 0 if there is none
};

// Calls `found`, if given, with each sound record header and the offset of its payload.
Result<Remains> survey(const File& file, uint64_t offset,
                       const std::function<Status(const RecordHeader&, uint64_t)>& found = {});

}  // namespace rankd::storage
