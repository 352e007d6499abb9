#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "rankd/base/clock.h"

namespace rankd::keyspace {

// What time it is for the data. It stands still between ticks, so a transaction sees one moment.
class Time {
 public:
  // The stamp that the next write gets. It never goes back, and periods and features go by it.
  Nanos now() const { return now_; }
  // The clock at the last tick. Keys expire by it, as in Redis.
  Millis wall_clock() const { return wall_clock_; }
  // Whether this server must leave alone what time does to the data: another server or the log decides
  // that, or writes are paused.
  bool following() const { return following_; }
  // Keys whose deadline is earlier than this have expired. A follower hides them, but does not remove them.
  Millis expiry_horizon() const { return wall_clock_; }

  void tick(Nanos clock) {
    wall_clock_ = to_millis(clock);
    if (!following()) advance_to(clock);
  }
  void advance_to(Nanos time) { now_ = std::max(now_, time); }
  // A write has taken now() as its stamp, so the next one must get a later one.
  void use_stamp() { ++now_; }
  // Returns what it was last told.
  bool follow(bool following) { return std::exchange(following_, following); }

  // The one way back: for data that replaces all there was, and for a primary that steps down.
  void reset_to(Nanos time) { now_ = time; }

 private:
  Nanos now_ = 0;
  Millis wall_clock_ = 0;
  bool following_ = false;
};

}  // namespace rankd::keyspace
