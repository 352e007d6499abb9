#pragma once

#include <vector>

#include "rankd/ranking/schema.h"

namespace rankd::ranking {

// Entries outside any board. The members point into the boards that they came from.
class EntryList {
 public:
  explicit EntryList(const Schema& schema) : schema_(&schema), words_(schema.shape().words) {}

  const Schema& schema() const { return *schema_; }
  size_t size() const { return members_.size(); }
  std::string_view member(size_t i) const { return members_[i]; }
  WordSpan key(size_t i) const { return {&keys_[i * words_], words_}; }
  Entry entry(size_t i) const;
  void prefetch(size_t i) const {
    prefetch_bytes(&members_[i]);
    prefetch_bytes(&keys_[i * words_]);
  }

  void add(std::string_view member, const Entry& entry);
  void replace(size_t i, const Entry& entry);
  // Calls `visit` with the number of each entry, in ZRANGE order.
  template <typename Visit>
  void in_order(Visit visit) const {
    constexpr size_t kAhead = 8;
    const auto sorted = order();
    for (size_t i = 0; i < sorted.size(); ++i) {
      if (i + 2 * kAhead < sorted.size()) {
        prefetch(sorted[i + 2 * kAhead].second);
        prefetch_bytes(members_[sorted[i + kAhead].second].data());
      }
      visit(sorted[i].second);
    }
  }

 private:
  // Each entry's first word and its number.
  std::vector<std::pair<Word, uint32_t>> order() const;

  const Schema* schema_;
  size_t words_;
  std::vector<std::string_view> members_;
  std::vector<Word> keys_;
};

}  // namespace rankd::ranking
