#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/rankctl/boards/field.h"
#include "rankd/rankctl/client/connection.h"

namespace rankd::rankctl {

// What LB.INFO says of a key. For a missing key, that is the board that a write would make.
struct BoardInfo {
  Fields fields;
  std::string ties;
  std::string mode;
  size_t cap = 0;
  size_t members = 0;
  size_t hidden = 0;
  bool exists = false;
  bool is_view = false;
  bool has_periods = false;
  std::optional<std::string> template_glob;
  // The options of an LB.CREATE that makes another such board.
  std::vector<std::string> options;
};

Result<BoardInfo> parse_board_info(const Reply& reply);
Result<BoardInfo> describe_board(Connection& server, std::string_view key);
// Fails if `key` names a period of another board, as `game@week` does, and so takes no writes.
Status refuse_period_key(Connection& server, std::string_view key, const BoardInfo& board);

// The server's `max-member-size`.
struct MemberLimit {
  std::optional<int64_t> bytes;  // a proxy may refuse CONFIG; the server then has the last word

  static Result<MemberLimit> ask(Connection& server);
  Status check(std::string_view member) const;
};

// The words refer to `key` and `options`.
Request create_command(std::string_view key, const std::vector<std::string>& options);

// An ending that makes a key's name one that nobody else uses.
std::string scratch_suffix();

}  // namespace rankd::rankctl
