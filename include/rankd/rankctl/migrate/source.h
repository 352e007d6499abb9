#pragma once

// Reading sorted sets from a live Redis or Valkey, with commands that only read.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rankd/rankctl/boards/entries.h"
#include "rankd/rankctl/client/connection.h"
#include "rankd/rankctl/migrate/deadline.h"

namespace rankd::rankctl {

struct ListedSet {
  std::string key;
  size_t members = 0;
};

struct Listing {
  std::vector<ListedSet> sets;  // by key
  size_t other_keys = 0;
};

Result<Listing> list_sorted_sets(Connection& source, std::string_view glob);

// Holds every member that was in the set throughout the reading, once, with a score that it had.
struct SortedSet {
  Strings members;  // none if the key has gone
  std::vector<double> scores;
  std::optional<Deadline> deadline;
};

// Reads several sets side by side, a page at a time.
Result<std::vector<SortedSet>> read_sorted_sets(Connection& source, std::span<const ListedSet> listed);

// Brings the sizes up to date. A key that is no longer a sorted set has no members.
Status count_members(Connection& source, std::span<ListedSet> sets);

}  // namespace rankd::rankctl
