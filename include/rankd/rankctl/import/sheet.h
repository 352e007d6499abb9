#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/rankctl/boards/entries.h"
#include "rankd/rankctl/boards/times.h"

namespace rankd::rankctl {

// What the user says about a file. Whatever is left out is taken from the file itself.
struct SheetOptions {
  std::string member;
  std::string score;  // `column[:type][:asc|desc],...`
  std::string time;
  std::string meta;
  std::optional<char> delimiter;
  std::optional<char> decimal_mark;
  std::optional<TimeUnit> time_unit;
  std::optional<DateOrder> date_order;
};

// A column that feeds a field, with as much of that field as the file or the user has stated.
struct ScoreColumn {
  std::string label;
  std::string name;
  std::optional<int> places;
  std::optional<bool> ascending;
};

// The cells of a file that matter, still as text. A label names a column in messages.
struct Sheet {
  std::string member_label;
  std::string time_label;
  std::string meta_label;
  std::vector<ScoreColumn> columns;
  std::optional<std::string> ties;  // an export states them
  std::optional<size_t> raw_line;   // an export's first line that is not UTF-8
  char usual_mark = '.';            // see NumberReader

  std::vector<uint32_t> lines;
  Strings members;
  Strings scores;  // row by row
  Strings times;   // empty without a time column
  OptionalStrings metas;

  Error problem(size_t row, std::string_view label, const Error& cause) const {
    return fail("line {}, {}: {}", lines[row], label, cause.message);
  }
};

// Reads CSV or JSON Lines. `board_fields` are those of the board that it is for, if it has any yet.
Result<Sheet> read_sheet(std::string_view text, const SheetOptions& options, const Fields& board_fields);

// Turns the cells into values of `board_fields` or, if there are none, of the narrowest fields that
// hold them. Leaves `sheet` its labels, in the order of the fields, and its lines.
Result<Entries> take_entries(Sheet& sheet, const SheetOptions& options, const Fields& board_fields);

}  // namespace rankd::rankctl
