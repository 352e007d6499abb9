#pragma once

// An archive is the file that `export --all` writes: a board's facts, one on each line, as CSV or as
// JSON Lines. It begins with the board's options, and ends with a fact of the type `end`.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/rankctl/boards/fact.h"

namespace rankd::rankctl {

// The CSV columns for a board with these groupings, each spelt as GROUPS declares it.
std::vector<std::string> archive_columns(const std::vector<std::string>& groupings);
std::string archive_csv_header(const std::vector<std::string>& columns);
std::string archive_csv_line(const std::vector<std::string>& columns, const Fact& fact);
std::string archive_json_line(const Fact& fact);

// Looks at the first line only.
bool is_archive(std::string_view text);

// Hands over each fact with the number of its line, and stops at the first error.
using FactVisitor = std::function<Status(Fact& fact, size_t line)>;
Status read_archive(std::string_view text, const FactVisitor& visit);

}  // namespace rankd::rankctl
