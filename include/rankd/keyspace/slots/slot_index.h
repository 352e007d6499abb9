#pragma once

#include <string>
#include <vector>

#include "rankd/base/hash_slots.h"
#include "rankd/ranking/index.h"

namespace rankd::keyspace {

// The names of a cluster server's keys, in the order of their slots. A lone server's stays empty.
//
// It also has the names of which only an annex is left, since that moves with its slot too. They lie behind
// all the keys. An annex runs out without a word, so such a name may stay for a while afterwards.
class SlotIndex {
 public:
  enum class Holds : uint8_t { kNothing, kKey, kOnlyAnnex };

  void set(std::string_view name, Holds holds);

  size_t count_keys(HashSlot slot) const { return positions({slot, slot}, Holds::kKey).size(); }
  std::vector<std::string> keys_in(HashSlot slot, size_t most) const;
  // The keys, and then the names that have only an annex.
  std::vector<std::string> names_in(SlotRange slots, size_t most) const;
  // A few of the names that have only an annex, and other ones at each call.
  std::vector<std::string> next_without_key();

 private:
  ranking::Range positions(SlotRange slots, Holds holds) const;
  void append(ranking::Range positions, size_t most, std::vector<std::string>& names) const;

  ranking::Index names_{{.words = 1, .ordered = 1, .scored = 1}};
  size_t next_without_key_ = 0;
};

}  // namespace rankd::keyspace
