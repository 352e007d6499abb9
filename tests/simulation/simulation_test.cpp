// The fixed seeds. docs/internals/simulation.md describes the simulation.

#include <gtest/gtest.h>

#include <map>

#include "simulation/coverage.h"
#include "simulation/runs/run.h"
#include "simulation/runs/scenarios.h"
#include "support/seeds.h"

namespace rankd::simulation {
namespace {

using FixedSeeds = testing::TestWithParam<size_t>;

TEST_P(FixedSeeds, AgreeWithTheModelThroughEveryFault) {
  constexpr uint32_t kMostExtraSeeds = 100;
  const NamedScenario& chosen = scenarios()[GetParam()];
  const std::vector<uint32_t> seeds = test::seeds(chosen.fixed_seeds);
  // The shortened run under a sanitizer is too brief for every outcome to come up.
  model::Coverage coverage{seeds.size() == chosen.fixed_seeds ? chosen.outcomes : model::Words()};
  for (uint32_t turn = seeds.front(); turn <= seeds.back() || !coverage.unmet.empty(); ++turn) {
    ASSERT_LE(turn, seeds.back() + kMostExtraSeeds) << "no run came to " << coverage.unmet.front();
    const auto run = run_seed(turn * scenarios().size() + GetParam(), coverage);
    if (run.failure) FAIL() << *run.failure;
  }
}

INSTANTIATE_TEST_SUITE_P(Simulation, FixedSeeds, testing::Range<size_t>(0, scenarios().size()),
                         [](const auto& each) { return scenarios()[each.param].name; });

// The last scenario has every feature.
uint32_t seed_with_everything(uint32_t turn) { return (turn + 1) * scenarios().size() - 1; }

TEST(Simulation, ASeedRepeatsExactly) {
  model::Coverage coverage;
  std::map<uint32_t, uint64_t> fingerprints;
  std::set<uint64_t> distinct;
  for (const uint32_t turn : test::seeds(6)) {
    const uint32_t seed = seed_with_everything(turn);
    distinct.insert(fingerprints[seed] = run_seed(seed, coverage).fingerprint);
  }
  EXPECT_EQ(distinct.size(), fingerprints.size());
  for (const auto& [seed, fingerprint] : fingerprints) {
    EXPECT_EQ(run_seed(seed, coverage).fingerprint, fingerprint)
        << "Seed " << seed
        << " ran differently the second time. Some code asks the system for the time or for chance, "
        << "where it should go through rankd/base/environment.h, or does things in the order of their "
           "addresses.";
  }
}

TEST(Simulation, TheModelHasEveryCommandAndOption) {
  constexpr uint32_t kMostSeeds = 60;
  if (test::seeds(kMostSeeds).size() < kMostSeeds)
    GTEST_SKIP() << "It takes many seeds, and they have been run.";
  model::Coverage coverage;
  for (uint32_t turn = 0; turn < kMostSeeds && !missing_from(coverage).empty(); ++turn) {
    const auto run = run_seed(seed_with_everything(turn), coverage);
    if (run.failure) FAIL() << *run.failure;
  }
  EXPECT_EQ(missing_from(coverage), model::Words())
      << "The simulation never had these accepted. Add a move that sends each and checks its reply, to a "
         "file in tests/model/features; docs/internals/simulation.md shows how. If a command neither shows "
         "nor changes data, "
         "list it in tests/simulation/coverage.cpp instead, with the reason.";
}

TEST(Simulation, OnlyCommandsThatTouchNoDataAreExempt) { EXPECT_EQ(wrong_exemptions(), model::Words()); }

}  // namespace
}  // namespace rankd::simulation
