#pragma once

#include <string_view>

#include "rankd/rankctl/client/board_info.h"
#include "rankd/rankctl/import/sheet.h"

namespace rankd::rankctl {

// An import that has been read and not yet written.
struct ImportPlan {
  std::string key;
  BoardInfo board;
  std::string mode;  // in lower case
  Sheet sheet;
  Entries entries;
  std::vector<uint32_t> first_rows;  // for each row, the first with the same member
};

// Finds the rows that the server would refuse: a member or metadata that is too long, a sum that
// overflows, or a time in a closed period or in the future. Leaves the server's data as it was.
Status preflight(Connection& server, const ImportPlan& plan);

}  // namespace rankd::rankctl
