#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace rankd {

// An integer as Redis reads one: no plus sign, no leading zeros, no spaces.
std::optional<int64_t> parse_integer(std::string_view text);

// A double as Redis reads a score. Refuses NaN, and what is too large or too small to hold.
std::optional<double> parse_double(std::string_view text);

// A decimal text times 10^places, computed exactly.
struct Scaled {
  enum Fit { kExact, kFraction, kTooLow, kTooHigh };
  Fit fit;
  int64_t floor;  // the nearest limit when out of range
};

// Reads the decimal spellings that parse_double reads, `1.0E17` and `inf` included.
std::optional<Scaled> parse_scaled(std::string_view text, int places);

// The writers need this much room at `out`, and return the end of what they wrote.
inline constexpr size_t kMaxNumberText = 32;

char* write_integer(char* out, int64_t value);
// As Redis 8 prints a score: whole values up to 2^62 in full, others in their shortest digits.
char* write_double(char* out, double value);
// value / 10^places, with all its places.
char* write_scaled(char* out, int64_t value, int places);

std::string double_text(double value);
std::string scaled_text(int64_t value, int places);

}  // namespace rankd
