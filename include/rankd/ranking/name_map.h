#pragma once

#include <array>
#include <bit>
#include <memory>

#include "rankd/ranking/index.h"

namespace rankd::ranking {

// Names to objects that it owns, in the order of a number that each name has, such as a deadline.
// Being an Index, it grows a step at a time, can be scanned, and doubles as a queue.
template <typename T>
class NameMap {
 public:
  NameMap() = default;
  NameMap(NameMap&&) noexcept = default;
  NameMap& operator=(NameMap&& other) noexcept {
    std::swap(index_, other.index_);
    return *this;
  }
  ~NameMap() {
    for (Cursor entry = index_.first(); entry; entry.advance()) delete &value(entry);
  }

  static int64_t order(Cursor entry) { return integer_from_word(entry.word(0)); }
  static T& value(Cursor entry) { return *std::bit_cast<T*>(entry.word(1)); }

  const Index& index() const { return index_; }

  T* find(std::string_view name) const {
    const Cursor entry = index_.find(name);
    return entry ? &value(entry) : nullptr;
  }

  // The first entry, if its order is at most `limit`.
  Cursor due(int64_t limit) const {
    const Cursor entry = index_.first();
    return entry && order(entry) <= limit ? entry : Cursor();
  }

  // The name must be new.
  T& insert(std::string_view name, int64_t order, std::unique_ptr<T> value) {
    put(name, order, value.get());
    return *value.release();
  }

  // The name must be there.
  void reorder(std::string_view name, int64_t new_order) {
    const Cursor entry = index_.find(name);
    if (order(entry) != new_order) put(name, new_order, &value(entry));
  }

  std::unique_ptr<T> take(std::string_view name) {
    const Cursor entry = index_.find(name);
    if (!entry) return nullptr;
    std::unique_ptr<T> taken(&value(entry));
    index_.erase(entry);
    return taken;
  }

 private:
  void put(std::string_view name, int64_t order, T* value) {
    index_.put(name, std::array{word_from_integer(order), std::bit_cast<Word>(value)});
  }

  Index index_{Shape{.words = 2, .ordered = 1, .scored = 1}};
};

}  // namespace rankd::ranking
