#pragma once

#include "rankd/leaderboard/hooks/hearing.h"
#include "rankd/leaderboard/hooks/holding.h"
#include "rankd/leaderboard/hooks/planning.h"
#include "rankd/leaderboard/hooks/timing.h"
#include "rankd/leaderboard/parts/part.h"
#include "rankd/leaderboard/reach.h"

namespace rankd::leaderboard {

class Narrator;
class Recorder;
struct Option;

// What a feature has to work with while it applies one of its changes.
struct Applying {
  ranking::Board& make_board(PeriodId period) const { return periods.make(period, options, feed); }

  const SharedOptions& options;
  Periods& periods;
  Nanos now;
  const Feed& feed;
  Schedule& schedule;      // A change that makes work brings this forward.
  bool must_roll = false;  // A change that alters oldest_needed() sets this.
};

// Something that options add to a leaderboard, such as groups or a history. Each lives in a folder of its
// own, and a leaderboard holds only those that it uses. Its hooks are in hooks/, a file for each job, and
// each does nothing unless it is overridden.
//
// Besides the hooks, a feature has:
//
//   explicit F(const Leaderboard& owner);
//   static std::span<const Option> options();          it is used by a board that sets any of them
//   Status apply(const change::Kind&, Applying&);      for each kind of change that it stores
//   Reach reach(const change::Kind&, const VisitName&) const;     for each of those that alters other rows
//                                                      than its `member`'s. Without either, it ends a walk.
//
// Its hooks are private, since only the leaderboard calls them. Its public methods are for its commands.
// docs/internals/architecture.md says where to register a new one.
class Feature : public HearingHooks, public PlanningHooks, public TimingHooks, public HoldingHooks {
 public:
  explicit Feature(const Leaderboard& owner) : owner_(owner) {}
  Feature(const Feature&) = delete;
  virtual ~Feature() = default;

  // A feature that some basic option calls for, and not a row of its own, hides this.
  static bool is_implied_by(const Options&) { return false; }
  // A feature that gives meaning to names with an `@` hides this.
  static void add_parts(const Options&, PartKinds&) {}

  // Each is null unless the feature plays that role.
  virtual Recorder* as_recorder() { return nullptr; }
  virtual const Narrator* as_narrator() const { return nullptr; }

 protected:
  const Leaderboard& owner() const { return owner_; }

 private:
  const Leaderboard& owner_;
};

// Its address stands for the type.
template <typename F>
inline constexpr char kFeatureTag = 0;

}  // namespace rankd::leaderboard
