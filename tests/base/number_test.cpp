#include "rankd/base/number.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "rankd/base/digits.h"

namespace rankd {

TEST(Number, PrintsDoublesAsRedisDoes) {
  for (const char* text : {"0", "-7", "100000000000000000", "5e+18", "1e+21", "0.000001", "1e-7", "1.234e-6",
                           "inf", "-inf", "0.1", "-12.5", "3.141592653589793", "1.2345678901234e+300"}) {
    EXPECT_EQ(double_text(*parse_double(text)), text);
  }
}

TEST(Number, EveryDoubleReadsBack) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20000; ++i) {
    const auto value = std::bit_cast<double>(random());
    if (std::isnan(value)) continue;
    ASSERT_EQ(parse_double(double_text(value)), value);
  }
}

TEST(Number, ReadsDoublesAsRedisDoes) {
  for (const char* text : {"+inf", "infinity", "Infinity", "+1", ".5", "5.", "001", "1E2"}) {
    EXPECT_TRUE(parse_double(text)) << text;
  }
  for (const char* text : {"", " 1", "1 ", "nan", "1e400", "1e-400", "+-1", "--1", "1e", "."}) {
    EXPECT_FALSE(parse_double(text)) << text;
  }
}

TEST(Number, ReadsIntegersStrictly) {
  EXPECT_EQ(parse_integer("-9223372036854775808"), INT64_MIN);
  for (const char* text : {"", "+1", "01", "-0", "1.0", "9223372036854775808"}) {
    EXPECT_FALSE(parse_integer(text)) << text;
  }
}

TEST(Number, ReadsDigitsOfEveryLengthAndNoOtherByteAmongThem) {
  const std::string_view digits = "987654321098765432";
  for (size_t size = 1; size <= digits.size(); ++size) {
    const std::string text(digits.substr(0, size));
    EXPECT_EQ(parse_integer(text), std::stoll(text));
    EXPECT_EQ(parse_double(text), std::stod(text));
    for (size_t place = 0; place < size; ++place) {
      for (int byte = 0; byte < 256; ++byte) {
        std::string changed = text;
        changed[place] = static_cast<char>(byte);
        const bool is_short = size <= 15 && byte >= '0' && byte <= '9';
        ASSERT_EQ(parse_short_digits(changed), is_short ? std::optional(std::stoll(changed)) : std::nullopt);
      }
    }
  }
}

TEST(Number, ScalesDecimalsExactly) {
  const auto expect = [](const char* text, int places, Scaled::Fit fit, int64_t floor) {
    const Scaled scaled = parse_scaled(text, places).value();
    EXPECT_EQ(scaled.fit, fit) << text;
    EXPECT_EQ(scaled.floor, floor) << text;
  };
  expect("1.0E17", 0, Scaled::kExact, 100000000000000000);
  expect("12.5", 2, Scaled::kExact, 1250);
  expect("1500e-3", 1, Scaled::kExact, 15);
  expect("0e99999999999", 0, Scaled::kExact, 0);
  expect("-9223372036854775808", 0, Scaled::kExact, INT64_MIN);
  expect("-0.001", 2, Scaled::kFraction, -1);
  expect("1e-99999999999", 0, Scaled::kFraction, 0);
  expect("9223372036854775808", 0, Scaled::kTooHigh, INT64_MAX);
  expect("-9223372036854775808.5", 0, Scaled::kTooLow, INT64_MIN);
  expect("-inf", 3, Scaled::kTooLow, INT64_MIN);
  for (const char* text : {"", ".", "1e", "1.2.3", "nan", " 1"}) EXPECT_FALSE(parse_scaled(text, 0)) << text;
}

TEST(Number, PrintsIntegersOfEveryLength) {
  for (int64_t value = 1; value < INT64_MAX / 2; value += 1 + value / 5000) {
    ASSERT_EQ(scaled_text(value, 0), std::to_string(value));
  }
  EXPECT_EQ(scaled_text(99'999'999, 0), "99999999");
  for (int64_t power = 10; power <= INT64_MAX / 10; power *= 10) {
    for (const int64_t value : {power - 1, power, power + 1})
      EXPECT_EQ(scaled_text(value, 0), std::to_string(value));
  }
}

TEST(Number, PrintsAllPlaces) {
  EXPECT_EQ(scaled_text(1250, 2), "12.50");
  EXPECT_EQ(scaled_text(-5, 3), "-0.005");
  EXPECT_EQ(scaled_text(INT64_MIN, 9), "-9223372036.854775808");
}

}  // namespace rankd
