#include "rankd/rankctl/migrate/places.h"

#include <cmath>
#include <random>

#include "rankctl/helpers.h"

namespace rankd::rankctl {
namespace {

Places places_for(std::string_view text, std::string_view time_max = "",
                  TimeUnit unit = TimeUnit::kMilliseconds) {
  return *Places::parse(text, time_max, unit);
}

TEST(Places, UndoTheUsualPackingsExactly) {
  const Places levels = places_for("level=1e13,time=1", "9999999999999");
  const Places volumes = places_for("volume=1,time=1e-13", "1e13");
  std::mt19937_64 random(3);
  for (int round = 0; round < 2000; ++round) {
    const int64_t number = static_cast<int64_t>(random() % 1000) - 500;
    const int64_t time = 1'500'000'000'000 + static_cast<int64_t>(random() % 300'000'000'000);
    const auto level =
        levels.unpack(static_cast<double>(number * 10'000'000'000'000 + 9'999'999'999'999 - time));
    const auto volume = volumes.unpack(static_cast<double>(number) + (1 - static_cast<double>(time) / 1e13));
    for (const Places::Parts& parts : {*level, *volume}) {
      ASSERT_THAT(parts.values, ElementsAre(number));
      ASSERT_EQ(parts.time, time * kMillisecond);
      ASSERT_FALSE(parts.imprecise);
    }
  }
}

TEST(Places, SplitBitsAndDecimals) {
  EXPECT_THAT(places_for("c=1,a=65536,b=256").unpack(0x0102ff)->values, ElementsAre(1, 2, 255));
  EXPECT_THAT(places_for("a=0.1,b=0.01").unpack(0.3)->values, ElementsAre(3, 0));
  EXPECT_THAT(places_for("a=100,b=1").unpack(0)->values, ElementsAre(0, 0));
  EXPECT_EQ(places_for("time=1,a=1e10", "1e9").schema().fields_text(), "a:int:desc");
}

TEST(Places, TakeTimesInSeconds) {
  const Places places = places_for("points=1e10,time=1", "9999999999", TimeUnit::kSeconds);
  EXPECT_EQ(places.unpack(7e10 + 9'999'999'999 - 1'741'886'415)->time, 1'741'886'415 * kSecond);
}

TEST(Places, KnowWhenTheDoubleLostTheLastOne) {
  const Places whole = places_for("a=1e13,b=1");
  EXPECT_FALSE(whole.unpack(0x1p53 - 1)->imprecise);
  EXPECT_TRUE(whole.unpack(0x1p53)->imprecise);
  const Places fraction = places_for("volume=1,time=1e-13", "1e13");
  EXPECT_FALSE(fraction.unpack(511.8)->imprecise);
  EXPECT_TRUE(fraction.unpack(512.8)->imprecise);
  EXPECT_THAT(fraction.unpack(1e16)->values, ElementsAre(10'000'000'000'000'000));
}

TEST(Places, RefuseScoresThatWereNotPackedSo) {
  EXPECT_THAT(error_of(places_for("a=256,b=1").unpack(INFINITY)), HasSubstr("inf"));
  EXPECT_THAT(error_of(places_for("a=256,b=1").unpack(1.5)), HasSubstr("below its last place"));
  EXPECT_THAT(error_of(places_for("a=256,b=1").unpack(1e300)), HasSubstr("overflows 'a'"));
  EXPECT_THAT(error_of(places_for("a=1,time=1e-13", "1e13").unpack(100)), HasSubstr("--time-max"));
}

TEST(Places, RefuseBadDescriptions) {
  const auto error = [](std::string_view text, std::string_view time_max = "") {
    return error_of(Places::parse(text, time_max, TimeUnit::kMilliseconds));
  };
  for (const std::string_view text : {"a", "a=0", "a=-1", "a=x", "=1", "a#=1", "a=1e999", "a=inf"}) {
    EXPECT_THAT(error(text), HasSubstr("positive number")) << text;
  }
  EXPECT_THAT(error("a=1,b=1.0"), HasSubstr("same value"));
  EXPECT_THAT(error("a=10,A=1"), HasSubstr("duplicate field"));
  EXPECT_THAT(error("a=10,b=3"), HasSubstr("multiple"));
  EXPECT_THAT(error("a=10,time=1"), HasSubstr("--time-max"));
  EXPECT_THAT(error("a=10", "5"), HasSubstr("named time"));
  EXPECT_THAT(error("a=10,time=1", "0.5"), HasSubstr("whole number"));
  EXPECT_THAT(error("time=1", "5"), HasSubstr("besides"));
}

}  // namespace
}  // namespace rankd::rankctl
