#pragma once

#include <memory>

#include "rankd/leaderboard/plain_board.h"

namespace rankd::leaderboard {

// A small plain board that has not been used lately, in one allocation of about half its size. It must be
// unpacked before it can be read.
class PackedBoard {
 public:
  // Whether the board is small, and has nothing but its ranked entries.
  static bool suits(const PlainBoard& plain);
  explicit PackedBoard(const PlainBoard& plain);

  std::unique_ptr<PlainBoard> unpack() const;
  size_t size() const;
  size_t bytes() const;
  void prefetch() const { prefetch_bytes(block_.get(), 4 * kCacheLine); }

 private:
  // The packed entries follow it.
  struct Block {
    char* entries() { return reinterpret_cast<char*>(this + 1); }

    SharedOptions options;
  };
  struct Deleter {
    void operator()(Block* block) const {
      block->~Block();
      ::operator delete(block);
    }
  };

  std::unique_ptr<Block, Deleter> block_;
};

}  // namespace rankd::leaderboard
