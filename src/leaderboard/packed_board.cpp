#include "rankd/leaderboard/packed_board.h"

#include "rankd/ranking/packed_leaf.h"

namespace rankd::leaderboard {

bool PackedBoard::suits(const PlainBoard& plain) {
  const auto* const metadata = plain.board().metadata();
  return (metadata == nullptr || metadata->index().empty()) &&
         ranking::PackedLeaf::suits(plain.board().ranked());
}

PackedBoard::PackedBoard(const PlainBoard& plain) {
  const ranking::PackedLeaf entries(plain.board().ranked());
  block_.reset(new (::operator new(sizeof(Block) + entries.size())) Block{plain.shared_options()});
  entries.write(block_->entries());
}

std::unique_ptr<PlainBoard> PackedBoard::unpack() const {
  auto plain = std::make_unique<PlainBoard>(block_->options);
  plain->board().unpack(block_->entries());
  return plain;
}

size_t PackedBoard::size() const { return ranking::PackedLeaf::count(block_->entries()); }

size_t PackedBoard::bytes() const {
  const size_t words = block_->options->schema->shape().words;
  return rounded_size(sizeof(Block) + ranking::PackedLeaf::size_of(block_->entries(), words));
}

}  // namespace rankd::leaderboard
