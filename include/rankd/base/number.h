#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "rankd/base/digits.h"

namespace rankd {

// The inline parsers unwrap an optional before they return its value. GCC would otherwise copy it through
// memory in pieces of mixed sizes, which stalls the processor for longer than the parsing takes.

// An integer as Redis reads one: no plus sign, no leading zeros, no spaces.
std::optional<int64_t> parse_any_integer(std::string_view text);
// The same, and quick for the few digits that most arguments have.
inline std::optional<int64_t> parse_integer(std::string_view text) {
  if (const auto digits = parse_short_digits(text); digits && (text.size() == 1 || text[0] != '0'))
    return *digits;
  if (const auto value = parse_any_integer(text)) return *value;
  return std::nullopt;
}

// A double as Redis reads a score. Refuses NaN, and what is too large or too small to hold.
std::optional<double> parse_any_double(std::string_view text);
// The same, and quick for the plain digits that most scores are.
inline std::optional<double> parse_double(std::string_view text) {
  if (const auto digits = parse_short_digits(text)) return static_cast<double>(*digits);
  if (const auto value = parse_any_double(text)) return *value;
  return std::nullopt;
}

// A decimal text times 10^places, computed exactly.
struct Scaled {
  enum Fit { kExact, kFraction, kTooLow, kTooHigh };
  Fit fit;
  int64_t floor;  // the nearest limit when out of range
};

// Reads the decimal spellings that parse_double reads, `1.0E17` and `inf` included.
std::optional<Scaled> parse_scaled(std::string_view text, int places);

// The same, but it also undoes the printing of a double with 17 digits, as PHP and .NET do it:
// 81.046000000000006 is exactly 81.046. That takes a text of at most 17 significant digits, and a
// neighbour of at most 15 that reads as the very same double.
std::optional<Scaled> parse_decimal(std::string_view text, int places);

// The writers need this much room at `out`, and return the end of what they wrote.
inline constexpr size_t kMaxNumberText = 32;

char* write_any_integer(char* out, int64_t value);
inline char* write_integer(char* out, int64_t value) {
  return value > 0 && value < kEightDigitsEnd ? write_short_digits(out, value)
                                              : write_any_integer(out, value);
}

char* write_shortest(char* out, double value);
// As Redis 8 prints a score: whole values up to 2^62 in full, others in their shortest digits.
inline char* write_double(char* out, double value) {
  if (std::abs(value) <= 0x1p62) {
    const auto whole = static_cast<int64_t>(value);
    if (static_cast<double>(whole) == value) return write_integer(out, whole);
  }
  return write_shortest(out, value);
}

// value / 10^places, with all its places.
char* write_scaled(char* out, int64_t value, int places);

std::string double_text(double value);
std::string scaled_text(int64_t value, int places);

}  // namespace rankd
