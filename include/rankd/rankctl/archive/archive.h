#pragma once

#include <string>
#include <string_view>

#include "rankd/rankctl/client/board_info.h"

namespace rankd::rankctl {

// Prints the archive of a board that exists. It holds only one page of facts at a time.
Status export_archive(Connection& server, std::string_view key, const BoardInfo& board, bool as_csv);

struct ArchiveImport {
  std::string key;
  bool replace = false;
  bool dry_run = false;
};

// Builds the board under a scratch key and then renames it, so a failure leaves `key` as it was.
// Returns the summary to print.
Result<std::string> import_archive(Connection& server, std::string_view text, const ArchiveImport& request);

}  // namespace rankd::rankctl
