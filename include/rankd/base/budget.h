#pragma once

#include <cstdint>
#include <limits>

#include "rankd/base/clock.h"

namespace rankd {

// How much sliced work may still be done before the clients get their turn.
//
// Work is counted in steps, and a step costs about as much as moving one entry of a board. A job does
// a step and then pays for it, so one that is handed a budget which is not yet spent always advances.
class Budget {
 public:
  // Ends once `duration` has passed. The clock is read only every few steps.
  static Budget of_time(Nanos duration) { return {kStepsPerReading, monotonic_now() + duration}; }
  // Ends after exactly so many steps, which lets a test repeat a run.
  static Budget of_steps(int64_t steps) { return {steps, 0}; }
  static Budget unlimited() { return of_steps(std::numeric_limits<int64_t>::max()); }

  bool spent() const { return steps_ <= 0; }
  void spend(int64_t steps = 1) {
    if (spent()) return;
    steps_ -= steps;
    if (spent() && deadline_ != 0 && monotonic_now() < deadline_) steps_ = kStepsPerReading;
  }

 private:
  static constexpr int64_t kStepsPerReading = 32;

  Budget(int64_t steps, Nanos deadline) : steps_(steps), deadline_(deadline) {}

  int64_t steps_;
  Nanos deadline_;  // on the monotonic clock; 0 if only steps count
};

}  // namespace rankd
