#pragma once

#include "rankd/ranking/index.h"

namespace rankd::ranking {

// How many of the sorted words are below `word`. The loop's only branch depends on `count` alone.
template <typename List>
int count_below(const List& words, int count, Word word) {
  // After a first step of any length, what is left is a power of two.
  const size_t rest = std::bit_floor(static_cast<size_t>(count));
  size_t below = (count - rest) & -static_cast<size_t>(words[rest - 1] < word);
  for (size_t step = rest / 2; step > 0; step /= 2) below += words[below + step - 1] < word ? step : 0;
  return static_cast<int>(below) + (words[below] < word ? 1 : 0);
}

inline constexpr Word kHighestWord = ~Word{0};
// Sorted words, and kHighestWord in all the places after them.
using PaddedWords = std::array<Word, 32>;

// Finds the quarter and then the place in it. That takes more comparisons than halving, but those of a step
// do not wait for each other.
inline int count_below(const PaddedWords& words, int /*count*/, Word word) {
  size_t first = 0;
  for (size_t i = 7; i < 24; i += 8) first += words[i] < word;
  first *= 8;
  size_t below = first;
  for (size_t i = 0; i < 8; ++i) below += words[first + i] < word;
  return static_cast<int>(below);
}

// How many of a node's keys lie before the gap. `word(i, w)` and `member(i)` read key i, and are only
// called where the leading words tie.
template <typename List, typename WordOf, typename MemberOf>
int count_before(const List& leads, int count, const Gap& gap, WordOf word, MemberOf member) {
  const Word lead = gap.words[0];
  const auto tied_key_is_before = [&](int i) {
    for (int w = 1; w < static_cast<int>(gap.words.size()); ++w) {
      if (const Word found = word(i, w); found != gap.words[w]) return found < gap.words[w];
    }
    const int order = gap.member ? member(i).compare(*gap.member) : 0;
    return order != 0 ? order < 0 : gap.after;
  };

  int low = count_below(leads, count, lead);
  if (low == count || leads[low] != lead) return low;
  for (int high = lead == kHighestWord ? count : count_below(leads, count, lead + 1); low < high;) {
    const int middle = (low + high) / 2;
    if (tied_key_is_before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace rankd::ranking
