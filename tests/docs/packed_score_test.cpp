// The figures that docs/recipes.md gives for Redis's workarounds, which pack a time into a double.

#include <gtest/gtest.h>

#include <cstdint>

namespace rankd::docs {
namespace {

constexpr int64_t kSomeMillisecond = 1'748'779'200'000;  // in June 2025

// How many different scores the ten thousand milliseconds from there get.
template <typename Pack>
int told_apart(Pack pack) {
  int count = 0;
  for (int64_t time = kSomeMillisecond; time < kSomeMillisecond + 10'000; ++time) {
    count += pack(time) != pack(time + 1) ? 1 : 0;
  }
  return count;
}

int told_apart_at_volume(double volume) {
  return told_apart([=](int64_t time) { return volume + (1 - static_cast<double>(time) / 1e13); });
}

int told_apart_at_level(int64_t level) {
  return told_apart([=](int64_t time) {
    return static_cast<double>(level * 10'000'000'000'000 + (9'999'999'999'999 - time));
  });
}

TEST(PackedScore, LosesMillisecondsFromAVolumeOf512) {
  int volume = 0;
  while (told_apart_at_volume(volume) == 10'000) ++volume;
  EXPECT_EQ(volume, 512);
  EXPECT_NEAR(told_apart_at_volume(1e6), 9, 1);  // so about a second shares each score
}

TEST(PackedScore, LosesMillisecondsFromLevel900) {
  int level = 0;
  while (told_apart_at_level(level) == 10'000) ++level;
  EXPECT_EQ(level, 900);
}

}  // namespace
}  // namespace rankd::docs
