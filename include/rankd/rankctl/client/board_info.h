#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/rankctl/client/connection.h"
#include "rankd/ranking/schema.h"

namespace rankd::rankctl {

// What LB.INFO says of a key. For a missing key, it describes the board that a write would make.
class BoardInfo {
 public:
  static Result<BoardInfo> parse(const Reply& reply);

  const ranking::Schema& schema() const { return schema_; }
  bool exists() const { return number("exists") == 1; }
  bool is_view() const { return is_view_; }
  size_t members() const { return number("members").value_or(0); }

  // These take a name of LB.INFO's. One that is nil or absent has no value, and an empty list.
  bool has(std::string_view name) const { return values_.contains(name); }
  std::string text(std::string_view name) const;
  std::optional<int64_t> number(std::string_view name) const;
  std::optional<Nanos> instant(std::string_view name) const;
  std::vector<std::string> list(std::string_view name) const;

 private:
  ranking::Schema schema_;
  bool is_view_ = false;
  std::map<std::string, std::string, std::less<>> values_;
};

Result<BoardInfo> describe_board(Connection& server, std::string_view key);

// Fails for a view, and for a period, group or team key such as `game@week`.
Status require_writable(std::string_view key, const BoardInfo& board);

// Whether a name in lower case is one such as `week` or `last7d`, which no grouping may have.
bool is_kind_of_period(std::string_view name);

// The present by the server's clock, which is the one that its boards go by.
Result<Nanos> server_time(Connection& server);

// The server's `max-member-size`.
struct MemberLimit {
  std::optional<int64_t> bytes;  // This is unknown if CONFIG is refused; the server then has the last word.

  static Result<MemberLimit> ask(Connection& server);
  Status check(std::string_view member) const;
};

// The request refers to `key` and `options`, which must outlive it.
Request create_command(std::string_view key, const std::vector<std::string>& options);

// An ending that makes a key's name one that nobody else uses.
std::string scratch_suffix();

}  // namespace rankd::rankctl
