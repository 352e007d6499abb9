#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace rankd::node {

// The number of a database and the name of a key in it.
using StoredKey = std::pair<int, std::string>;

// What some units change, as far as a reader could tell.
struct Footprint {
  std::set<StoredKey> keys;
  std::set<int> flushed;  // The databases that were emptied.
  std::set<int> rekeyed;  // The databases in which a key may have come or gone.

  // Adds the unit's changes, up to the first bytes that cannot be read as one.
  void add(std::string_view unit);
};

}  // namespace rankd::node
