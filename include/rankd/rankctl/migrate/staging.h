#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rankd/rankctl/boards/entries.h"
#include "rankd/rankctl/client/connection.h"
#include "rankd/rankctl/migrate/deadline.h"

namespace rankd::rankctl {

// A board that is built under a scratch key and then renamed, so that nobody sees a part of it.
struct StagedBoard {
  std::string key;
  std::string scratch_key;
  std::vector<std::string> options;  // for LB.CREATE; none if the first write makes the right board
  Entries entries;
  std::optional<size_t> expected_members;
  std::optional<Deadline> deadline;

  // Why it was not installed. The key is then as it was.
  std::optional<Error> refusal;
};

// Builds the boards, counts their members, and puts those that are whole in their places. A scratch
// key that a crash leaves behind expires by itself.
Status install_boards(Connection& server, std::span<StagedBoard> boards, bool replace);

}  // namespace rankd::rankctl
