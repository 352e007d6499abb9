#pragma once

#include <tuple>

#include "rankd/ranking/leaf.h"

namespace rankd::ranking {

// An entry of an index, or none. Any change to the index invalidates it.
class Cursor {
 public:
  Cursor() = default;
  Cursor(Leaf* leaf, int entry) : leaf_(leaf), entry_(entry) {}

  explicit operator bool() const { return leaf_ != nullptr; }
  friend bool operator==(const Cursor&, const Cursor&) = default;
  // Any order, for sorting out repeats.
  friend bool operator<(const Cursor& a, const Cursor& b) {
    return std::tie(a.leaf_, a.entry_) < std::tie(b.leaf_, b.entry_);
  }

  Word word(int index) const { return leaf_->word(entry_, index); }
  std::string_view member() const { return leaf_->member(entry_); }
  bool opens_score() const { return leaf_->opens_score(entry_); }

  void advance() {
    if (++entry_ < leaf_->count) return;
    *this = {leaf_->next(), 0};
    if (leaf_ != nullptr) leaf_->prefetch_whole();
  }
  void retreat() {
    if (entry_-- > 0) return;
    leaf_ = leaf_->previous();
    if (leaf_ != nullptr) leaf_->prefetch_whole();
    entry_ = leaf_ != nullptr ? leaf_->count - 1 : 0;
  }
  void step(bool backwards) { backwards ? retreat() : advance(); }

  // Calls visit(member, first word) for `count` entries from this one on, which there must be. It is
  // quicker than stepping, since it reads each leaf's header once.
  template <typename Visit>
  void read(size_t count, bool backwards, Visit visit) const;

 private:
  friend class Index;

  Leaf* leaf_ = nullptr;
  int entry_ = 0;
};

template <typename Visit>
void Cursor::read(size_t count, bool backwards, Visit visit) const {
  const int direction = backwards ? -1 : 1;
  for (Cursor from = *this; count > 0;) {
    const Leaf::NameList names = from.leaf_->names();
    const Leaf::WordList leads = from.leaf_->words(0);
    const size_t here =
        std::min<size_t>(count, backwards ? from.entry_ + 1 : from.leaf_->count - from.entry_);
    const int end = from.entry_ + direction * static_cast<int>(here);
    for (int entry = from.entry_; entry != end; entry += direction) visit(names[entry], leads[entry]);
    count -= here;
    from.entry_ = end - direction;
    if (count > 0) from.step(backwards);
  }
}

}  // namespace rankd::ranking
