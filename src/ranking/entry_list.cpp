#include "rankd/ranking/entry_list.h"

namespace rankd::ranking {

Entry EntryList::entry(size_t i) const {
  return {Score(key(i).first(words_ - 1)), schema_->time(key(i).back())};
}

void EntryList::add(std::string_view member, const Entry& entry) {
  members_.push_back(member);
  keys_.insert(keys_.end(), entry.score.begin(), entry.score.end());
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
  std::sort(sorted.begin(), sorted.end(), [&](const auto& left, const auto& right) {
    if (left.first != right.first) return left.first < right.first;
    const WordSpan a = key(left.second);
    const WordSpan b = key(right.second);
    for (size_t w = 1; w < ordered; ++w) {
      if (a[w] != b[w]) return a[w] < b[w];
    }
    return member(left.second) < member(right.second);
  });
  return sorted;
}

}  // namespace rankd::ranking
