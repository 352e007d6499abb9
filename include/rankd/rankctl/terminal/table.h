#pragma once

#include <string>
#include <vector>

#include "rankd/base/clock.h"
#include "rankd/rankctl/boards/field.h"

namespace rankd::rankctl {

struct TableRow {
  int64_t rank;
  std::string member;
  std::string score;  // `a#b#c`
  Nanos time;

  friend bool operator==(const TableRow&, const TableRow&) = default;
};

// For each row of `now`, how it differs from `before`: `▲2`, `▼1`, `new`, `*` for a new score at
// the same rank, or nothing.
std::vector<std::string> movements(const std::vector<TableRow>& before, const std::vector<TableRow>& now);

// A heading and a line per row, printable and aligned. `marks` is empty, or has one for each row.
std::vector<std::string> table_lines(const Fields& fields, const std::vector<TableRow>& rows,
                                     const std::vector<std::string>& marks);

}  // namespace rankd::rankctl
