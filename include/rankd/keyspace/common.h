#pragma once

#include <array>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "rankd/base/reclaimer.h"
#include "rankd/keyspace/changes/journal.h"
#include "rankd/keyspace/defaults.h"
#include "rankd/keyspace/keeper.h"
#include "rankd/keyspace/observer.h"
#include "rankd/keyspace/tables/option_cache.h"

namespace rankd::keyspace {

class Arrivals;
class Contents;
class Database;

struct Staging {
  Database* database = nullptr;
  std::set<std::string, std::less<>> in_use;  // the names of the keys that are still being built
};

// How a Dump weighs memory against the time that it takes from writers. Tests change it, so that small keys
// go the way of large ones.
struct DumpPace {
  size_t most_bytes_at_once = 16 * 1024;  // A larger key is read in slices.
  int64_t steps_per_kept = 32;  // How far it reads on for each name or row that a write has it keep.
};

// The parts that the databases of a keyspace share. Each keeps its own invariants.
struct Common {
  Time time;
  Journal journal{time};
  Observers observers;
  Keepers keepers;
  DumpPace dump_pace;
  size_t most_unpacked = 4096;  // small boards in each database; see KeyTable
  Defaults defaults;
  OptionCache options;
  std::array<Contents*, kDatabases + 1> databases{};  // for a key that moves from one to another
  Staging staging;
  bool is_shard = false;               // whether it is a cluster server's
  std::shared_ptr<Arrivals> arrivals;  // null unless another shard is sending keys here
  Reclaimer reclaimer;
  std::function<Status(size_t bytes)> admit_growth;  // refuses what memory cannot hold; empty without a limit
};

}  // namespace rankd::keyspace
