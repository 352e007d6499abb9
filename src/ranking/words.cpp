#include "rankd/ranking/words.h"

namespace rankd::ranking {

[[gnu::noinline]] void Words::spill(Word word) {
  if (!spilled_) spilled_ = std::make_unique<std::vector<Word>>(inline_.begin(), inline_.end());
  spilled_->push_back(word);
  ++size_;
}

[[gnu::noinline]] void Words::copy_spilled(const Words& other) {
  spilled_ = std::make_unique<std::vector<Word>>(*other.spilled_);
}

}  // namespace rankd::ranking
