#include "rankd/keyspace/values/text_block.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "rankd/base/memory.h"

namespace rankd::keyspace {
namespace {

// A text that grows past this size gets an eighth to spare, so that appending takes linear time overall.
// Shorter ones are too many to waste memory on, and cheap to copy.
constexpr size_t kLongestTightText = 256;

// The allocator rounds sizes up by less than this.
constexpr size_t kAllocatorRounding = 32;

}  // namespace

size_t TextBlock::bytes(const TextBlock* block) {
  return block != nullptr ? rounded_size(sizeof(TextBlock) + block->size_) : 0;
}

void TextBlock::splice(Owner& block, size_t at, size_t removed,
                       std::initializer_list<std::string_view> pieces) {
  const std::string_view head = text(block.get()).substr(0, at);
  const std::string_view tail = text(block.get()).substr(at + removed);
  size_t added = 0;
  for (const std::string_view piece : pieces) added += piece.size();
  const size_t size = head.size() + added + tail.size();
  if (size == 0) {
    block.reset();
    return;
  }

  const size_t needed = sizeof(TextBlock) + size;
  const size_t room = block ? allocation_size(block.get()) : 0;
  if (needed > room || room > needed + needed / 8 + kAllocatorRounding) {
    const bool is_growing = needed > room && added < size && size > kLongestTightText;
    Owner moved(new (::operator new(needed + (is_growing ? size / 8 : 0))) TextBlock);
    std::copy(head.begin(), head.end(), moved->data());
    std::copy(tail.begin(), tail.end(), moved->data() + at + added);
    block = std::move(moved);
  } else if (added != removed) {
    std::memmove(block->data() + at + added, tail.data(), tail.size());
  }
  char* gap = block->data() + at;
  for (const std::string_view piece : pieces) gap = std::copy(piece.begin(), piece.end(), gap);
  block->size_ = size;
}

}  // namespace rankd::keyspace
