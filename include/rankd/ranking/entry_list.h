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

  void add(std::string_view member, const Entry& entry);
  void replace(size_t i, const Entry& entry);
  // The numbers of the entries, in ZRANGE order.
  std::vector<uint32_t> order() const;

 private:
  const Schema* schema_;
  size_t words_;
  std::vector<std::string_view> members_;
  std::vector<Word> keys_;
};

}  // namespace rankd::ranking
