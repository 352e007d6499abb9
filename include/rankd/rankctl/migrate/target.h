#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rankd/rankctl/client/connection.h"
#include "rankd/ranking/schema.h"

namespace rankd::rankctl {

// Where the members of a sorted set go, and how they are written there.
struct Placement {
  std::string key;
  // A sorted set holds lifetime scores, so this is `key@all` if the key has periods.
  std::string board;
  ranking::Schema schema = ranking::Schema();
  // A declared board may have a mode, an opening time or a history, and none of these is meant for a
  // score that was reached elsewhere. LB.FIX passes them by, and writes one period alone.
  bool needs_fix = false;
  bool capped = false;
  // rankctl declared the board, so it is rankctl's to delete when the source's key goes.
  bool declared_by_rankctl = false;
};

// What a key is in rankd. If it is missing or is no board, this describes the board that a write would
// make, as far as rankd tells.
struct Target {
  std::string key;
  ranking::Schema schema = ranking::Schema();
  bool exists = false;
  bool is_board = true;
  bool is_view = false;
  bool declared = false;
  bool has_periods = false;
  bool has_lifetime = false;  // `all` is among its periods.
  std::optional<std::string> template_glob;
  size_t cap = 0;
  size_t members = 0;  // With periods, this counts those of `all`.
  size_t hidden = 0;
  // The options of an LB.CREATE that makes another such board.
  std::vector<std::string> options;

  // Whether it has a board that a sorted set can stand for.
  bool holds_lifetime_scores() const { return !has_periods || has_lifetime; }
  Placement placement() const;
};

// A key that names a part of another board, as `game@week` does, gets an Error. The whole fails only if
// the connection does.
Result<std::vector<Result<Target>>> describe_targets(Connection& rankd, std::span<const std::string> keys);

}  // namespace rankd::rankctl
