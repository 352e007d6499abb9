#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/rankctl/import/csv.h"
#include "rankd/rankctl/import/sheet.h"

namespace rankd::rankctl {

// Where things are in a CSV file. Columns count from 0.
struct Layout {
  char delimiter = ',';
  Record header;
  size_t member = 0;
  std::vector<size_t> scores;
  std::vector<ScoreColumn> columns;  // one for each of `scores`
  std::optional<size_t> time;
  std::optional<size_t> meta;
  std::optional<std::string> ties;  // only an export has them
  int guesses = 0;                  // how many of the member and the score no title named

  bool is_export() const { return ties.has_value(); }
  std::string label(size_t column) const;
};

// Finds the header: the first record, under any likely delimiter, that has the columns needed.
Result<Layout> find_layout(std::string_view text, const SheetOptions& options, const Fields& board_fields);

}  // namespace rankd::rankctl
