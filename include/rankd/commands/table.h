#pragma once

#include <algorithm>
#include <array>
#include <deque>
#include <string>
#include <vector>

#include "rankd/commands/command.h"
#include "rankd/commands/statistics.h"

namespace rankd::commands {

// A command as the running server holds it.
struct Row : Command {
  const Family* family = nullptr;
  size_t first_argument = 1;
  std::vector<Row*> subcommands;
  Usage usage;

  bool is_subcommand() const { return first_argument == 2; }
  bool accepts(size_t words) const {
    return arity < 0 ? words >= static_cast<size_t>(-arity) : words == static_cast<size_t>(arity);
  }
  // As a user types it: "CLIENT LIST".
  std::string title() const;
};

// Finds commands by name. A command that only has subcommands gets a row with no handler, and every
// command with subcommands gets HELP.
class Table {
 public:
  explicit Table(std::vector<Family> families);
  Table(const Table&) = delete;

  // The row for a request, ignoring case; its parent's if the subcommand is unknown; else null.
  Row* find(Request request) const;
  // By full name, such as "client|list".
  Row* find_name(std::string_view name) const;

  // Subcommands too, each after its parent.
  std::deque<Row>& rows() { return rows_; }
  const std::deque<Row>& rows() const { return rows_; }

 private:
  static constexpr size_t kSlots = 1024;

  size_t slot_of(std::string_view name) const;
  Row& add(const Command& command, const Family& family);
  Row& parent_named(std::string_view name, const Family& family);

  std::vector<Family> families_;
  std::deque<Row> rows_;
  std::deque<std::string> made_texts_;
  std::array<Row*, kSlots> slots_{};  // open-addressed, and mostly empty
};

// Every family that the server has.
std::vector<Family> all_families();

// Calls `visit` with each key of a request that has the right arity.
template <typename Visit>
void for_each_key(const KeyPositions& keys, Request request, const Visit& visit) {
  const auto size = static_cast<int64_t>(request.size());
  if (keys.first > 0) {
    const int64_t last = keys.last < 0 ? size + keys.last : std::min<int64_t>(keys.last, size - 1);
    for (int64_t at = keys.first; at <= last; at += keys.step) visit(request[at]);
  }
  if (keys.count_at > 0 && keys.count_at < size) {
    const int64_t count = parse_integer(request[keys.count_at]).value_or(0);
    if (count >= size - keys.count_at) return;
    for (int64_t at = 1; at <= count; ++at) visit(request[keys.count_at + at]);
  }
}

// A request and its row, which is null if there is no such command.
struct Invocation {
  Row* row;
  Request request;
};

}  // namespace rankd::commands
