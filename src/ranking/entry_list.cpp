#include "rankd/ranking/entry_list.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace rankd::ranking {
namespace {

using Numbered = std::pair<Word, uint32_t>;

// Sorts by the highest bits in which the words differ, and returns how many bits lie below those. Scores are
// as good as random to a processor, so this is several times quicker than comparing them.
int sort_by_leading_bits(std::vector<Numbered>& items) {
  constexpr int kDigitBits = 8;
  Word differing = 0;
  for (const Numbered& item : items) differing |= item.first ^ items.front().first;
  const auto top = static_cast<int>(std::bit_width(differing));
  const int digits = static_cast<int>(std::bit_width(items.size())) / kDigitBits + 2;
  const int lowest = std::max(top - digits * kDigitBits, 0);
  std::vector<Numbered> spare(items.size());
  for (int shift = lowest; shift < top; shift += kDigitBits, items.swap(spare)) {
    std::array<uint32_t, 1 << kDigitBits> starts{};
    for (const Numbered& item : items) ++starts[static_cast<uint8_t>(item.first >> shift)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Numbered& item : items) spare[starts[static_cast<uint8_t>(item.first >> shift)]++] = item;
  }
  return lowest;
}

}  // namespace

Entry EntryList::entry(size_t i) const {
  return {Score(key(i).first(words_ - 1)), schema_->time(key(i).back())};
}

void EntryList::add(std::string_view member, const Entry& entry) {
  members_.push_back(member);
  for (const Word word : entry.score) keys_.push_back(word);
  keys_.push_back(schema_->time_word(entry.time));
}

void EntryList::replace(size_t i, const Entry& entry) {
  *std::copy(entry.score.begin(), entry.score.end(), &keys_[i * words_]) = schema_->time_word(entry.time);
}

std::vector<std::pair<Word, uint32_t>> EntryList::order() const {
  // The leading word travels with each number, so that only ties look further.
  std::vector<std::pair<Word, uint32_t>> sorted(size());
  for (uint32_t i = 0; i < size(); ++i) sorted[i] = {key(i)[0], i};
  const size_t ordered = schema_->shape().ordered;
  const auto comes_first = [&](const Numbered& left, const Numbered& right) {
    if (left.first != right.first) return left.first < right.first;
    const WordSpan a = key(left.second);
    const WordSpan b = key(right.second);
    for (size_t w = 1; w < ordered; ++w) {
      if (a[w] != b[w]) return a[w] < b[w];
    }
    return member(left.second) < member(right.second);
  };
  constexpr size_t kMostCompared = 128;
  if (size() <= kMostCompared) {
    std::ranges::sort(sorted, comes_first);
    return sorted;
  }
  const int lowest = sort_by_leading_bits(sorted);
  for (auto from = sorted.begin(), to = from; from != sorted.end(); from = to) {
    while (to != sorted.end() && to->first >> lowest == from->first >> lowest) ++to;
    if (to - from > 1) std::sort(from, to, comes_first);
  }
  return sorted;
}

}  // namespace rankd::ranking
