#pragma once

// One seeded run. Each move makes up a command, works out the reply from the naive keyspace, and checks
// the real one against it.
//
// The exact nanosecond of a stamp is not specified, only the order of stamps. So the clock stands on
// whole milliseconds, stamps fall just behind them, and event times stay clear of that stretch.

#include <memory>

#include "model/naive/keyspace.h"
#include "model/world.h"

namespace rankd::model {

class Subject;

class Trial : public Dice {
 public:
  // Where a page of LB.TOP ended.
  struct Cursor {
    Row row;
    std::string time;  // as the server gave it
    std::vector<Field> fields;
  };

  // `unmet` has patterns for "command => reply". Each is taken out when the trial meets it.
  Trial(uint32_t seed, const Scenario& chosen, Words& unmet);
  ~Trial();

  // Each step rolls dice of its own, so any of them can be left out in search of a shorter failure.
  // Stops at the first wrong reply, and returns the commands that led to it; nothing if all were right.
  std::optional<std::string> run(const std::vector<size_t>& steps);

  // In `expected`, ? is any character and * any text. An error is matched by "ERR*word*".
  void check(const Words& command, const std::string& expected);
  // The same, for a command that a report of some later failure can do without.
  void check_read(const Words& command, const std::string& expected);
  std::string ask(const Words& command);

  void set_clock(Nanos time);
  // Makes a write that leaves nothing behind but the time, which the log has only where something happens.
  void log_the_time();
  void restart(bool from_dump);
  void check_everything();
  void check_replica();

  const Scenario scenario;
  const World world;
  NaiveKeyspace model;
  std::optional<Cursor> cursor;
  std::optional<std::pair<std::string, Words>> watched;  // a key, and what it held

 private:
  uint32_t seed_;
  Words& unmet_;
  std::unique_ptr<Subject> subject_;
  bool asks_replica_ = false;
  Words transcript_;
  bool failed_ = false;
};

// Runs a trial. If it fails, returns the shortest failure that leaving out steps can find.
std::optional<std::string> find_failure(uint32_t seed, const Scenario& scenario, Words& unmet);

}  // namespace rankd::model
