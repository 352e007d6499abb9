#pragma once

#include <optional>
#include <vector>

#include "rankd/commands/command.h"
#include "rankd/ranking/index.h"

namespace rankd::commands {

// What SCAN and its relatives share.
struct Scan {
  // COUNT is only a hint, and a larger step would hold other clients up.
  static constexpr size_t kMostPerStep = 10'000;

  void read_cursor(Arguments& args);
  // Takes MATCH or COUNT, and refuses anything else.
  void read_option(Arguments& args);

  // Takes a step through the index. Writes the start of the reply, up to the array of results, and
  // returns the entries that match. An index of up to `whole` entries comes at once, in order.
  std::vector<ranking::Cursor> step(const ranking::Index& index, size_t whole, resp::Writer& reply) const;

  bool matches(std::string_view name) const;

  uint64_t cursor = 0;
  size_t count = 10;
  std::optional<std::string_view> pattern;
};

}  // namespace rankd::commands
