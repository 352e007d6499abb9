#include "rankd/rankctl/boards/entries.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

namespace rankd::rankctl {

std::vector<uint32_t> first_occurrences(const Strings& strings) {
  // This is a hash table of indexes with open addressing, since a map of a million names would outweigh the
  // file.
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

std::vector<uint32_t> standings(const Entries& entries) {
  std::vector<uint32_t> order;
  const std::vector<uint32_t> firsts = first_occurrences(entries.members);
  for (uint32_t entry = 0; entry < entries.size(); ++entry) {
    if (firsts[entry] == entry) order.push_back(entry);
  }
  const ranking::Schema& schema = entries.schema;
  // This is the order of the server's index, which the standings read from one end or the other.
  std::sort(order.begin(), order.end(), [&](uint32_t left, uint32_t right) {
    const ranking::WordSpan left_score = entries.score(left);
    const auto [ours, theirs] =
        std::mismatch(left_score.begin(), left_score.end(), entries.score(right).begin());
    if (ours != left_score.end()) return *ours < *theirs;
    if (schema.ties() != ranking::Ties::kMember && entries.times[left] != entries.times[right]) {
      return schema.time_word(entries.times[left]) < schema.time_word(entries.times[right]);
    }
    return entries.members[left] < entries.members[right];
  });
  if (schema.descending()) std::reverse(order.begin(), order.end());
  return order;
}

}  // namespace rankd::rankctl
