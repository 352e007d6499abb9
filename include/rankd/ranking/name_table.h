#pragma once

#include <array>

#include "rankd/ranking/index.h"

namespace rankd::ranking {

// Names to a few numbers each, in the order in which the names came. Being an Index, it grows a step
// at a time, and a row takes only the bytes in which it differs from its neighbours.
template <size_t kNumbers>
class NameTable {
 public:
  using Numbers = std::array<Word, kNumbers>;

  static Numbers numbers(Cursor entry) {
    Numbers numbers;
    for (size_t i = 0; i < kNumbers; ++i) numbers[i] = entry.word(static_cast<int>(i + 1));
    return numbers;
  }

  const Index& index() const { return index_; }

  std::optional<Numbers> find(std::string_view name) const {
    const Cursor entry = index_.find(name);
    return entry ? std::optional(numbers(entry)) : std::nullopt;
  }

  void set(std::string_view name, const Numbers& numbers) {
    const Lookup lookup = index_.look_up(name);
    std::array<Word, kNumbers + 1> words = {lookup.entry ? lookup.entry.word(0) : arrivals_++};
    std::copy(numbers.begin(), numbers.end(), words.begin() + 1);
    index_.put_in_place(lookup, words);
  }

  bool erase(std::string_view name) { return index_.erase(name); }

  // Does nothing if there is no `from`.
  void rename(std::string_view from, std::string_view to) {
    if (const auto found = find(from)) {
      erase(from);
      set(to, *found);
    }
  }

 private:
  Index index_{Shape{.words = kNumbers + 1, .ordered = 1, .scored = 1}};
  Word arrivals_ = 0;
};

}  // namespace rankd::ranking
