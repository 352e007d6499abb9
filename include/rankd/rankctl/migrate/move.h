#pragma once

// `migrate` copies once, follows or copies back, and `verify` compares.

#include <optional>

#include "rankd/rankctl/client/connection.h"
#include "rankd/rankctl/migrate/key_copy.h"
#include "rankd/rankctl/migrate/places.h"

namespace rankd::rankctl {

// What every way of moving keys starts from, once the command line has been checked.
struct Move {
  Connection& rankd;
  Selection selection;
  std::optional<Places> places;
  bool replace = false;
  bool dry_run = false;
};

class Source;

// Each prints its result, and returns an Error if it did not do all of its work.
Status copy_once(Source& source, const Move& move);
Status follow(Connection source, const Move& move);
Status copy_back(Connection& redis, const Move& move);
Status verify(Source& source, const Move& move, bool fix);

}  // namespace rankd::rankctl
