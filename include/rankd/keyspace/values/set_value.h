#pragma once

#include "rankd/keyspace/values/dictionary.h"

namespace rankd::keyspace {

// A set: members in the order in which they were added. See Dictionary for how it is stored and how
// long its views last.
class SetValue {
 public:
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  size_t bytes() const { return items_.bytes(); }
  void prefetch() const { items_.prefetch(); }
  const Dictionary& items() const { return items_; }

  bool contains(std::string_view member) const { return items_.find(member).has_value(); }

  // Calls visit(member) for each member.
  template <typename Visit>
  void for_each(Visit visit) const {
    items_.visit_while([&](Dictionary::Item item) {
      visit(item.name);
      return true;
    });
  }

  void add(std::string_view member) { items_.put(member, {}); }
  void erase(std::string_view member) { items_.erase(member); }

 private:
  Dictionary items_;
};

}  // namespace rankd::keyspace
