#pragma once

#include <functional>
#include <map>

#include "rankd/base/reclaimer.h"
#include "rankd/keyspace/defaults.h"
#include "rankd/keyspace/unit.h"

namespace rankd::keyspace {

// What the databases of a keyspace have in common.
struct Common {
  template <typename Kind>
  void record(Key key, const Kind& change) {
    ++changes;
    if (journalling) journal.add(key, change);
  }
  // Puts the time in the journal, so that what depends on it is the same on replay.
  void record_time();
  Status reserve(size_t more) const;
  // Boards whose options read the same share one copy.
  Result<SharedOptions> decode_options(std::string_view line);

  // Never goes back, and is the next stamp. Periods, windows and tokens go by it.
  Nanos time = 0;
  Nanos recorded_time = 0;
  // Keys expire by the wall clock, as in Redis.
  Millis wall_clock = 0;
  bool following = false;

  bool journalling = false;
  UnitWriter journal;
  uint64_t changes = 0;
  std::function<Status(size_t)> check_room;

  Defaults defaults;
  std::map<std::string, SharedOptions, std::less<>> decoded_options;
  Reclaimer reclaimer;
};

}  // namespace rankd::keyspace
