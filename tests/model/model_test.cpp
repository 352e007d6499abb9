// Seeded random commands against a naive model of the reference.

#include <gtest/gtest.h>

#include "support/seeds.h"
#include "trial.h"

namespace rankd::model {
namespace {

void run_trials(uint32_t count, const Scenario& scenario) {
  for (const uint32_t seed : test::seeds(count)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Trial(seed, scenario).run();
    if (testing::Test::HasFailure()) return;
  }
}

TEST(Model, SmallBoards) { run_trials(20, {.steps = 400, .members = 12}); }

TEST(Model, LargeBoards) { run_trials(3, {.steps = 300, .members = 600}); }

TEST(Model, Periods) { run_trials(8, {.steps = 400, .members = 8, .with_periods = true}); }

TEST(Model, WindowsAndViews) {
  run_trials(20, {.steps = 500, .members = 8, .with_periods = true, .with_derived = true});
}

// These take several slices of background work to catch up.
TEST(Model, LargeWindowsAndViews) {
  run_trials(1, {.steps = 300, .members = 1000, .with_periods = true, .with_derived = true});
}

}  // namespace
}  // namespace rankd::model
