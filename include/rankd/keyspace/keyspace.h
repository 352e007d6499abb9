#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "rankd/base/budget.h"
#include "rankd/base/clock.h"
#include "rankd/keyspace/changes/change.h"
#include "rankd/keyspace/changes/journal.h"
#include "rankd/keyspace/defaults.h"
#include "rankd/keyspace/observer.h"
#include "rankd/keyspace/watches/top_watch.h"

namespace rankd::keyspace {

class Database;
struct Common;

struct Statistics {
  size_t keys = 0;
  size_t expiring = 0;  // keys with a deadline
  size_t members = 0;   // ranked entries that are stored, in all periods; windows and views are derived
  size_t expired = 0;   // keys that have expired since the start
  uint64_t hits = 0;    // reads of a key that was there
  uint64_t misses = 0;  // reads of a key that was not
};

// All the data: sixteen databases, their one time, and the journal of what has changed.
class Keyspace {
 public:
  // A shard of a cluster knows its keys by slot, and refuses a board whose parts would fall in other slots.
  enum class Use : uint8_t { kAlone, kShard };

  explicit Keyspace(const Clock& clock, Use use = Use::kAlone);
  Keyspace(const Keyspace&) = delete;
  ~Keyspace();

  Database& database(int db) { return *databases_[db]; }
  Defaults& defaults();
  Statistics statistics(int db) const;

  // Reads the clock. Time stands still between ticks, so a transaction sees one moment. It also packs boards
  // that are not in use, so nobody may keep a Reading across it.
  void tick();
  // Later than every stamp that has been given.
  Nanos time() const;

  // Does a slice of what can wait: expiry, moving windows, ending rounds, building views. Returns whether
  // more waits. The jobs of all databases take turns to go first.
  bool work(Budget& budget);
  // If this is false, every key of the database is up to date. It is cheap enough to ask before each command.
  bool anything_due(int db) const;
  // Works on what the key is behind with, and returns whether it is then up to date. With a budget that
  // is spent, it only looks. A command gets the right answer either way, since reading a key finishes
  // its work on the spot; this is for parking the command instead.
  bool catch_up(Key key, Budget& budget);
  // The name of the key that `key` is a part of: `game` for `game@week:-1`, if that names a part of
  // `game`. Otherwise it is the name itself. Rights are checked under this name.
  std::string_view owner_name(Key key) const;
  // The stored keys whose changes can show in a reading of these names, through periods and views.
  std::set<std::string_view> dependencies(int db, std::vector<std::string_view> names) const;
  std::unique_ptr<Watch> watch(Key key, std::function<void()> on_change = {});

  Observers& observers();
  // `admit` is asked whether memory can hold so many more bytes of views. It may be empty.
  void limit_growth(std::function<Status(size_t bytes)> admit);
  // Deleted boards are freed on another thread. This waits until their memory is back.
  void finish_freeing();

  Journal& journal() const;

  // While it follows, as a replica or during recovery, time and expiry come only from replayed units.
  void follow(bool following);

  // Applies a unit without adding it to the journal. Any bytes are safe; an error leaves the changes
  // before it applied.
  Status replay(std::string_view unit);
  // Emits units that rebuild everything when replayed in order, all at once. A Dump does it in slices.
  Status dump(const std::function<Status(std::string_view unit)>& emit) const;
  // Replaces the data with another keyspace's. Settings and watches stay.
  void adopt(Keyspace&& loaded);

 private:
  void pack_boards(Budget budget);

  const Clock& clock_;
  std::unique_ptr<Common> common_;
  std::vector<std::unique_ptr<Database>> databases_;
  int next_job_ = 0;  // among those of all databases
};

}  // namespace rankd::keyspace
