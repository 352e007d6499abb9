#pragma once

#include "rankd/ranking/board.h"

namespace rankd::keyspace {

// Keeps a count of members true across changes to a board.
class Tally {
 public:
  Tally(size_t& count, const ranking::Board& board) : count_(count), board_(board) {
    count_ -= board_.ranked().size();
  }
  Tally(const Tally&) = delete;
  ~Tally() { count_ += board_.ranked().size(); }

 private:
  size_t& count_;
  const ranking::Board& board_;
};

}  // namespace rankd::keyspace
