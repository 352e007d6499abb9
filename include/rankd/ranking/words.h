#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace rankd::ranking {

// One part of a composite key. Keys compare as their words do, left to right.
using Word = uint64_t;
using WordSpan = std::span<const Word>;

inline constexpr Word kSignBit = Word{1} << 63;

constexpr Word word_from_integer(int64_t value) { return static_cast<Word>(value) ^ kSignBit; }
constexpr int64_t integer_from_word(Word word) { return static_cast<int64_t>(word ^ kSignBit); }

// A double's bits rise with its size, so it is enough to turn the negative ones round.
constexpr Word word_from_double(double value) {
  const auto bits = std::bit_cast<Word>(value == 0 ? 0.0 : value);
  return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
}

constexpr double double_from_word(Word word) {
  return std::bit_cast<double>((word & kSignBit) != 0 ? word ^ kSignBit : ~word);
}

// A short run of words. The keys of most boards fit without an allocation.
class Words {
 public:
  Words() = default;
  explicit Words(WordSpan words) {
    for (const Word word : words) push_back(word);
  }
  Words(const Words& other) : size_(other.size_), inline_(other.inline_) {
    if (other.spilled_) [[unlikely]]
      copy_spilled(other);
  }
  Words(Words&&) = default;
  Words& operator=(const Words& other) { return *this = Words(other); }
  Words& operator=(Words&&) = default;

  void push_back(Word word) {
    if (size_ < kInline) [[likely]] {
      inline_[size_++] = word;
    } else {
      spill(word);
    }
  }

  size_t size() const { return size_; }
  Word* begin() { return spilled_ ? spilled_->data() : inline_.data(); }
  const Word* begin() const { return spilled_ ? spilled_->data() : inline_.data(); }
  Word* end() { return begin() + size(); }
  const Word* end() const { return begin() + size(); }
  Word& operator[](size_t i) { return begin()[i]; }
  Word operator[](size_t i) const { return begin()[i]; }

  friend std::strong_ordering operator<=>(const Words& left, const Words& right) {
    return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(), right.end());
  }
  friend bool operator==(const Words& left, const Words& right) { return std::is_eq(left <=> right); }

 private:
  static constexpr size_t kInline = 6;

  void spill(Word word);
  void copy_spilled(const Words& other);

  size_t size_ = 0;
  std::array<Word, kInline> inline_{};
  std::unique_ptr<std::vector<Word>> spilled_;  // all the words, once there are too many
};

}  // namespace rankd::ranking
