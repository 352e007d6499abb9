#pragma once

#include <memory>

#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {

// A leaderboard that has only a few small periods, and has not been used lately, in one allocation of about
// a fifth of its size. It must be unpacked before it can be read, and then has the same schedule as before.
class PackedLeaderboard {
 public:
  static bool suits(const Leaderboard& board);
  explicit PackedLeaderboard(const Leaderboard& board);

  std::unique_ptr<Leaderboard> unpack() const;
  size_t stored_members() const { return block_->members; }
  size_t bytes() const { return rounded_size(sizeof(Block) + block_->size); }

 private:
  // The boards follow it, each as its kind, its number and the text of a PackedLeaf.
  struct Block {
    char* boards() { return reinterpret_cast<char*>(this + 1); }

    SharedOptions options;
    // All that Periods knows of the time is the same from one roll to the next, so this is enough to bring
    // it back.
    Nanos next_roll;
    uint32_t members;
    uint32_t size;  // of the boards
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
