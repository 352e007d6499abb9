#include "rankd/rankctl/boards/entries.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

namespace rankd::rankctl {

std::vector<uint32_t> first_occurrences(const Strings& strings) {
  // Open addressing over indexes, since a map of a million names would outweigh the file.
  constexpr uint32_t kVacant = std::numeric_limits<uint32_t>::max();
  std::vector<uint32_t> slots(std::bit_ceil(2 * strings.size()), kVacant);
  const size_t mask = slots.size() - 1;
  std::vector<uint32_t> firsts(strings.size());
  for (uint32_t index = 0; index < strings.size(); ++index) {
    size_t slot = std::hash<std::string_view>{}(strings[index]) & mask;
    while (slots[slot] != kVacant && strings[slots[slot]] != strings[index]) slot = (slot + 1) & mask;
    if (slots[slot] == kVacant) slots[slot] = index;
    firsts[index] = slots[slot];
  }
  return firsts;
}

std::vector<uint32_t> standings(const Entries& entries, std::string_view ties) {
  std::vector<uint32_t> rows;
  const std::vector<uint32_t> firsts = first_occurrences(entries.members);
  for (uint32_t row = 0; row < entries.size(); ++row) {
    if (firsts[row] == row) rows.push_back(row);
  }
  const Fields& fields = entries.fields;
  const bool time_counts = ties != "member";
  const bool earlier_wins = ties == "first";
  std::sort(rows.begin(), rows.end(), [&](uint32_t left, uint32_t right) {
    const auto left_score = entries.score(left);
    const auto right_score = entries.score(right);
    for (size_t i = 0; i < fields.size(); ++i) {
      if (left_score[i] != right_score[i]) return (left_score[i] < right_score[i]) == fields[i].ascending;
    }
    if (time_counts && entries.times[left] != entries.times[right]) {
      return (entries.times[left] < entries.times[right]) == earlier_wins;
    }
    // Names rise in ZRANGE order, which runs against the standings of a `desc` board.
    return fields[0].ascending ? entries.members[left] < entries.members[right]
                               : entries.members[left] > entries.members[right];
  });
  return rows;
}

}  // namespace rankd::rankctl
