#include "rankd/replication/backlog.h"

#include "rankd/base/check.h"

namespace rankd::replication {

void ByteQueue::append(std::string_view bytes) {
  while (!bytes.empty()) {
    if (end_ % kBlockSize == 0) blocks_.emplace_back().reserve(kBlockSize);
    const std::string_view part = bytes.substr(0, kBlockSize - end_ % kBlockSize);
    blocks_.back().append(part);
    end_ += part.size();
    bytes.remove_prefix(part.size());
  }
}

std::string_view ByteQueue::peek(uint64_t offset, uint64_t most) const {
  RANKD_CHECK(offset >= begin_ && offset < end_);
  const std::string_view block = blocks_[offset / kBlockSize - begin_ / kBlockSize];
  return block.substr(offset % kBlockSize, most);
}

void ByteQueue::drop_before(uint64_t offset) {
  RANKD_CHECK(offset <= end_);
  if (offset <= begin_) return;
  for (uint64_t block = begin_ / kBlockSize; block < offset / kBlockSize; ++block) blocks_.pop_front();
  begin_ = offset;
}

void Backlog::append(const storage::RecordHeader& header, std::string_view payload) {
  RANKD_CHECK(header.sequence() == first_sequence_ + starts_.size());
  starts_.push_back(bytes_.end());
  bytes_.append(header.bytes());
  bytes_.append(payload);
}

void Backlog::drop_before(uint64_t offset) {
  bytes_.drop_before(offset);
  for (; !starts_.empty() && starts_.front() < offset; ++first_sequence_) starts_.pop_front();
}

std::optional<uint64_t> Backlog::offset_after(uint64_t sequence) const {
  if (sequence + 1 < first_sequence_) return std::nullopt;
  const uint64_t index = sequence + 1 - first_sequence_;
  RANKD_CHECK(index <= starts_.size());
  return index < starts_.size() ? starts_[index] : bytes_.end();
}

}  // namespace rankd::replication
