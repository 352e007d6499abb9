#pragma once

#include <functional>

#include "commands/boards.h"

namespace rankd::commands {

// What SCAN and its relatives share.
struct Scan {
  // Takes one step, and writes the elements that it finds, without a head. Returns how many those are.
  using WriteStep = std::function<size_t(Call&, Scan&)>;

  void read_cursor(Arguments& args);
  // Takes MATCH or COUNT, and refuses anything else.
  void read_option(Arguments& args);

  // Writes the whole reply, for a collection of that size. A long one is a Listing of `keys`.
  Status answer(Call& call, Request keys, size_t size, const WriteStep& write_step) const;

  // Moves the cursor on through the index, and returns the entries that match. An index of up to `whole`
  // entries comes at once, in order.
  std::vector<ranking::Cursor> step(const ranking::Index& index, size_t whole = 0);
  bool matches(std::string_view name) const;
  // For a command that takes its one step itself.
  void write_head(resp::Writer& reply, size_t elements) const;

  uint64_t cursor = 0;
  size_t count = 10;
  std::optional<std::string_view> pattern;
};

}  // namespace rankd::commands
