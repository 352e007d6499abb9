#pragma once

#include <algorithm>

#include "rankd/base/budget.h"
#include "rankd/leaderboard/change.h"
#include "rankd/leaderboard/feed.h"

namespace rankd::leaderboard {

// When there is next work of each sort. A time may be too early, which costs only a look.
struct Schedule {
  void bring_forward(const Schedule& other) {
    derived = std::min(derived, other.derived);
    duties = std::min(duties, other.duties);
    tidying = std::min(tidying, other.tidying);
  }
  friend bool operator==(const Schedule&, const Schedule&) = default;

  Nanos derived = kForever;  // for catch_up(), which every server does for itself
  Nanos duties = kForever;   // for do_duties(), which only a primary does, and logs
  Nanos tidying = kForever;  // for tidy(), which no answer depends on
};

// What time brings to a feature.
class TimingHooks {
 public:
  virtual Schedule schedule() const { return {}; }
  // KEEP does not drop this period of the first kind, or later ones.
  virtual int64_t oldest_needed() const { return INT64_MAX; }
  // Whether the end of a period, or a duty, alters rows of its outline that no change names. A dump then
  // reads the key first.
  virtual bool rolling_alters_rows() const { return false; }
  virtual bool duties_alter_rows() const { return false; }
  // Periods may have begun, become final or been dropped.
  virtual void rolled(const Feed&) {}
  virtual void catch_up(Budget&, const Feed&) {}
  // `commit` logs and applies each change at once. The feature whose duty fell due first has the turn, and of
  // two at one moment the one registered later. One that does a single moment's duty in a turn therefore sees
  // the same after days of downtime as on a server that never stopped.
  virtual void do_duties(Nanos /*now*/, Budget&, const Emit& /*commit*/) {}
  virtual void tidy(Nanos /*now*/, Budget&) {}

 protected:
  ~TimingHooks() = default;
};

}  // namespace rankd::leaderboard
