#pragma once

// The two file formats, each with its writer and its reader. docs/rankctl.md describes them.

#include <string>
#include <string_view>

#include "rankd/rankctl/boards/entries.h"
#include "rankd/rankctl/import/sheet.h"

namespace rankd::rankctl {

std::string csv_header(const Fields& fields, std::string_view ties);
std::string csv_line(const Entries& entries, size_t row, size_t rank);
Result<Sheet> read_csv(std::string_view text, const SheetOptions& options, const Fields& board_fields);

std::string json_line(const Entries& entries, size_t row, size_t rank, std::string_view ties);
// Stands for a board without entries, whose fields would otherwise be lost.
std::string json_empty_board(const Fields& fields, std::string_view ties);
Result<Sheet> read_json_lines(std::string_view text);

}  // namespace rankd::rankctl
