#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "rankd/storage/lineage.h"
#include "rankd/storage/record.h"

// A snapshot is the same stream of bytes in a file and on its way to a replica.
namespace rankd::storage {

// Gives a sink the units that rebuild all the data.
using Dump = std::function<Status(const Sink& unit_sink)>;

// Hands `out` the bytes of a snapshot, in pieces that are large enough to be written without buffering.
Status write_snapshot(const Lineage& lineage, const Dump& dump, const Sink& out);

// Checks a stream as it arrives and hands its units to `replay`. It is safe on hostile bytes.
class SnapshotReader {
 public:
  explicit SnapshotReader(Sink replay) : replay_(std::move(replay)) {}

  // Returns how many of the bytes belong to the snapshot: all of them, unless it ends among them.
  // After an error the reader is of no more use.
  Result<size_t> feed(std::string_view bytes);

  bool finished() const { return finished_; }
  // The lineage that the snapshot's first record states. It is empty until that record has arrived.
  const Lineage& lineage() const { return lineage_; }
  // The offset in the stream at which the last accepted record ends.
  uint64_t offset() const { return offset_; }

 private:
  Status accept(const Record& record);

  Sink replay_;
  std::string signature_;
  RecordReader records_;
  Lineage lineage_;
  uint64_t count_ = 0;
  uint64_t offset_ = 0;
  bool finished_ = false;
};

}  // namespace rankd::storage
