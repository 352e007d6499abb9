#include "rankd/keyspace/slots/slot_index.h"

#include <array>

namespace rankd::keyspace {
namespace {

std::array<ranking::Word, 1> place_of_slot(size_t slot, SlotIndex::Holds holds) {
  return {slot + (holds == SlotIndex::Holds::kOnlyAnnex ? kHashSlots : 0)};
}

}  // namespace

void SlotIndex::set(std::string_view name, Holds holds) {
  if (holds == Holds::kNothing) {
    names_.erase(name);
  } else {
    names_.put(name, place_of_slot(hash_slot(name), holds));
  }
}

ranking::Range SlotIndex::positions(SlotRange slots, Holds holds) const {
  const auto first = place_of_slot(slots.first, holds);
  const auto last = place_of_slot(slots.last, holds);
  return {names_.position(ranking::Gap{first}), names_.position(ranking::Gap{last, std::nullopt, true})};
}

void SlotIndex::append(ranking::Range positions, size_t most, std::vector<std::string>& names) const {
  ranking::Cursor name = names_.at(positions.from);
  for (size_t left = positions.size(); left > 0 && names.size() < most; --left, name.advance())
    names.emplace_back(name.member());
}

std::vector<std::string> SlotIndex::keys_in(HashSlot slot, size_t most) const {
  std::vector<std::string> names;
  append(positions({slot, slot}, Holds::kKey), most, names);
  return names;
}

std::vector<std::string> SlotIndex::names_in(SlotRange slots, size_t most) const {
  std::vector<std::string> names;
  for (const Holds holds : {Holds::kKey, Holds::kOnlyAnnex}) append(positions(slots, holds), most, names);
  return names;
}

std::vector<std::string> SlotIndex::next_without_key() {
  constexpr size_t kFew = 32;
  ranking::Range all = positions({0, kHashSlots - 1}, Holds::kOnlyAnnex);
  if (next_without_key_ >= all.size()) next_without_key_ = 0;
  all.from += std::exchange(next_without_key_, next_without_key_ + kFew);
  std::vector<std::string> names;
  append(all, kFew, names);
  return names;
}

}  // namespace rankd::keyspace
