#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace rankd::test {

// The same seeds on every run. For a longer search, give --gtest_shuffle --gtest_repeat=N: each round
// then takes others, and --gtest_random_seed brings a round back. With RANKD_FEW_SEEDS in the
// environment there are only a fifth as many, for the slow builds that have sanitizers.
inline std::vector<uint32_t> seeds(uint32_t count) {
  if (std::getenv("RANKD_FEW_SEEDS") != nullptr) count = (count + 4) / 5;
  const uint32_t round = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  std::vector<uint32_t> result(count);
  std::iota(result.begin(), result.end(), round * 1000);
  return result;
}

}  // namespace rankd::test
