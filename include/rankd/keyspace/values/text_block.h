#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>

namespace rankd::keyspace {

// Bytes that share one allocation with their length, so that their owner needs only a pointer. The
// allocator knows how much room there is. A null pointer stands for the empty text.
class TextBlock {
 public:
  struct Deleter {
    void operator()(TextBlock* block) const { ::operator delete(block); }
  };
  using Owner = std::unique_ptr<TextBlock, Deleter>;

  static std::string_view text(const TextBlock* block) {
    return block != nullptr ? std::string_view(block->data(), block->size_) : std::string_view();
  }
  // The memory that the block takes, but for any room that it has to grow.
  static size_t bytes(const TextBlock* block);

  // Puts the pieces in place of the `removed` bytes at offset `at`. It moves the text to another block
  // if this one is too small, or has more than an eighth to spare. No piece may point into the block.
  static void splice(Owner& block, size_t at, size_t removed, std::initializer_list<std::string_view> pieces);

  char* data() { return reinterpret_cast<char*>(this + 1); }
  const char* data() const { return reinterpret_cast<const char*>(this + 1); }

 private:
  TextBlock() = default;

  uint32_t size_ = 0;
};

}  // namespace rankd::keyspace
