#pragma once

#include "rankd/keyspace/values/dictionary.h"

namespace rankd::keyspace {

// A hash: fields with a value each, in the order in which they were added. See Dictionary for how it
// is stored and how long its views last.
class HashValue {
 public:
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  size_t bytes() const { return items_.bytes(); }
  void prefetch() const { items_.prefetch(); }
  const Dictionary& items() const { return items_; }

  std::optional<std::string_view> find(std::string_view field) const { return items_.find(field); }

  // Calls visit(field, value) for each field.
  template <typename Visit>
  void for_each(Visit visit) const {
    items_.visit_while([&](Dictionary::Item item) {
      visit(item.name, item.text);
      return true;
    });
  }

  void put(std::string_view field, std::string_view value) { items_.put(field, value); }
  void erase(std::string_view field) { items_.erase(field); }

 private:
  Dictionary items_;
};

}  // namespace rankd::keyspace
