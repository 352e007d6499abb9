#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "rankd/storage/record.h"

namespace rankd::replication {

// A stretch of an endless stream, addressed by offsets from the stream's start. It is held in equal
// blocks, so it grows and shrinks without moving a byte.
class ByteQueue {
 public:
  uint64_t begin() const { return begin_; }
  uint64_t end() const { return end_; }
  uint64_t size() const { return end_ - begin_; }
  bool empty() const { return begin_ == end_; }

  void append(std::string_view bytes);
  // Returns at least one byte and at most `most`. The offset must lie in [begin(), end()).
  std::string_view peek(uint64_t offset, uint64_t most) const;
  void drop_before(uint64_t offset);

 private:
  static constexpr size_t kBlockSize = size_t{64} << 10;

  std::deque<std::string> blocks_;  // The first one holds the byte at begin_.
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
};

// The latest records, in the form in which they are sent. All replicas read this one copy, each at its own
// offset.
class Backlog {
 public:
  // The first record will be the one after `sequence`.
  explicit Backlog(uint64_t sequence) : first_sequence_(sequence + 1) {}

  void append(const storage::RecordHeader& header, std::string_view payload);
  void drop_before(uint64_t offset);

  // Where the record after `sequence` starts or will start, or nothing if it has been dropped.
  std::optional<uint64_t> offset_after(uint64_t sequence) const;
  const ByteQueue& bytes() const { return bytes_; }

 private:
  ByteQueue bytes_;
  std::deque<uint64_t> starts_;  // The offset of each record that is still held whole.
  uint64_t first_sequence_;
};

}  // namespace rankd::replication
