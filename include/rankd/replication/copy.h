#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "rankd/storage/snapshot.h"

namespace rankd::replication {

// A snapshot on its way out, made no faster than it is read. Destroying it stops the work.
class OutgoingCopy {
 public:
  virtual ~OutgoingCopy() = default;

  // Returns up to `most` bytes, which are valid until the next call. It never waits, so there may be none.
  virtual Result<std::string_view> read(size_t most) = 0;
  // Whether all of it has been read.
  virtual bool finished() const = 0;
};

// Has a forked child write the snapshot into a pipe. `watch` is given the descriptor to read from,
// so that the event loop can wake when it has bytes.
Result<std::unique_ptr<OutgoingCopy>> fork_copy(const storage::Lineage& lineage, const storage::Dump& dump,
                                                const std::function<void(int descriptor)>& watch);

}  // namespace rankd::replication
