#pragma once

#include "rankd/leaderboard/feed.h"
#include "rankd/leaderboard/options.h"

namespace rankd::leaderboard {

// How a feature follows the changes to its leaderboard, whether they come from a command, a log or a primary.
class HearingHooks : public Listener {
 public:
  // The work that it does for each changed entry. Unless that is above 0, it hears no Listener's event.
  virtual int64_t steps_per_entry() const { return 0; }
  // The leaderboard has just been made with this feature, and has yet to roll.
  virtual void started(Nanos /*now*/) {}
  // LB.ALTER is about to give the board these options. What its boards point to must be carried over into
  // them.
  virtual void altering(Options& /*wanted*/, const Feed&) {}
  // LB.ALTER has changed the options, which may be what made this feature.
  virtual void altered(const Options& /*before*/, Nanos /*now*/, const Feed&) {}
  // The member's entry leaves that period, or all its buckets leave that window.
  virtual void leaving(PeriodId, std::string_view /*member*/) {}
  // The member has lost one or more entries. It is `outright` when IDLE, a CAP, a range or LB.FORGET takes
  // them. It is not for ZREM and the corrections, whose plans say what else goes.
  virtual void removed(std::string_view /*member*/, bool /*outright*/) {}
  // All members have gone at once, with or without an entry.
  virtual void cleared(const Feed&) {}
  // Whether it may know of a member that has no entry. Removing every entry is then not the same as clearing.
  virtual bool outlasts_entries() const { return false; }
  // Gives `name` all that it holds about `member`. The entries move next, and then `member` is forgotten.
  virtual void rename(std::string_view /*member*/, std::string_view /*name*/) {}
  // The member's entries are gone already.
  virtual void forget(std::string_view /*member*/) {}

 protected:
  ~HearingHooks() = default;
};

}  // namespace rankd::leaderboard
