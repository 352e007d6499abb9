// Seeded random commands against a naive model of the reference.

#include <gtest/gtest.h>

#include "model/trial.h"
#include "support/seeds.h"

namespace rankd::model {
namespace {

// `outcomes` are what the trials are there to try, as patterns for "command => reply". More seeds are taken
// until each has come up, so that a test cannot pass by never reaching its feature.
void run_trials(uint32_t count, const Scenario& scenario, Words outcomes = {}) {
  constexpr uint32_t kMostExtraSeeds = 100;
  const std::vector<uint32_t> seeds = test::seeds(count);
  for (uint32_t seed = seeds.front(); seed <= seeds.back() || !outcomes.empty(); ++seed) {
    ASSERT_LE(seed, seeds.back() + kMostExtraSeeds) << "no trial came to " << outcomes.front();
    if (const std::optional<std::string> failure = find_failure(seed, scenario, outcomes)) {
      FAIL() << "seed " << seed << "\n" << *failure;
    }
  }
}

Scenario everything(size_t steps, size_t members) {
  return {steps, members, true, true, true, true, true, true, true};
}

TEST(Model, SmallBoards) {
  run_trials(6, {.steps = 400, .members = 12},
             {"LB.SUBMIT *=> [* added*", "LB.SUBMIT *=> [* changed*", "LB.SUBMIT *=> [* unchanged*",
              "LB.SUBMIT *=> [* duplicate*", "LB.SUBMIT *=> [* skipped*", "LB.SUBMIT * XX *=> nil",
              "LB.SUBMIT * WITHPASSED *=> [* [m*]]"});
}

TEST(Model, LargeBoards) { run_trials(1, {.steps = 200, .members = 600}); }

TEST(Model, Periods) {
  run_trials(4, {.steps = 400, .members = 8, .with_periods = true},
             {"LB.SUBMIT *=> ERR*closed*", "LB.SUBMIT *=> ERR*future*", "LB.TOP *:-1 *=> [[*"});
}

TEST(Model, WindowsAndViews) {
  run_trials(6, {.steps = 400, .members = 8, .with_periods = true, .with_derived = true},
             {"LB.TOP *@last*=> [[*", "LB.TOP v*=> [[*", "LB.VIEW * BEST *=> OK", "LB.VIEW * INTERSECT => OK",
              "ZUNIONSTORE a ? a *=> :*", "Z*STORE sum * WEIGHTS *=> ERR*"});
}

TEST(Model, Groups) {
  run_trials(4, {.steps = 300, .members = 12, .with_groups = true},
             {"LB.TOP ?@guild *=> [[*", "LB.TOP ?@guild=*=> [[*", "LB.AROUND * WITHIN *=> [[*",
              "LB.SUBMIT * GROUP * WITHIN *=> [:*", "LB.ALTER * GROUPS *=> OK", "LB.AMONG * PLUS *=> [[*"});
}

TEST(Model, GroupsInPeriodsAndViews) {
  run_trials(4, {.steps = 400, .members = 8, .with_periods = true, .with_derived = true, .with_groups = true},
             {"LB.TOP *:-1/guild *=> [[*", "LB.TOP *@last?d/guild=*=> [[*", "LB.VIEW *guild*=> OK"});
}

TEST(Model, Contests) {
  run_trials(5, {.steps = 300, .members = 6, .with_contests = true},
             {"*=> ERR*not open*", "*=> ERR*closed*", "*=> ERR*out of range*",
              "ZADD *=> ERR*no attempts left*", "LB.ATTEMPTS * GRANT *=> :*", "LB.ALTER * IDLE *s => OK"});
}

TEST(Model, Seasons) {
  run_trials(4,
             {.steps = 400, .members = 6, .with_periods = true, .with_contests = true, .with_seasons = true},
             {"LB.SEASON * 3 => OK", "LB.SEASON * AT *=> OK", "LB.CREATE * SEASON ?d*=> OK",
              "LB.TOP *@season:-1 *=> [[*", "LB.ALTER * PERIODS *=> OK", "LB.ALTER * KEEP *:*=> OK"});
}

TEST(Model, Leagues) {
  run_trials(4,
             {.steps = 400, .members = 12, .with_periods = true, .with_seasons = true, .with_leagues = true},
             {"LB.LEAGUE *:-1 *=> [* up]", "LB.LEAGUE *:-1 *=> [* down]", "LB.LEAGUE *=> [gold gold-1 *",
              "LB.LEAGUE *=> [* silver-2 *", "LB.TIER *=> :1"});
}

TEST(Model, Corrections) {
  run_trials(5, {.steps = 400, .members = 5, .with_periods = true, .with_corrections = true},
             {"LB.FIX *:-? *=> :1", "LB.FIX * NONE => :1", "LB.REVOKE game *=> :1", "LB.REVOKE *=> :0",
              "LB.RENAME *=> :1", "LB.RENAME *=> ERR*", "LB.FORGET *=> :1", "LB.HISTORY *=> [[*] [*",
              "LB.STATS *=> [members :3 *"});
}

TEST(Model, Everything) { run_trials(8, everything(400, 8)); }

// These take several slices of background work to catch up.
TEST(Model, EverythingOnLargeBoards) { run_trials(1, everything(100, 400)); }

}  // namespace
}  // namespace rankd::model
