#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

// Decimal digits, eight at a time: each byte of a word is one, and the first is the lowest.
namespace rankd {

inline constexpr int64_t kEightDigitsEnd = 100'000'000;
inline constexpr uint64_t kEightZeros = 0x3030'3030'3030'3030;

// Up to 15 digits and nothing else. A double holds any such number exactly.
inline std::optional<int64_t> parse_short_digits(std::string_view text) {
  if (text.empty() || text.size() > 15) return std::nullopt;
  uint64_t value = 0;
  if (text.size() >= 8) {
    std::memcpy(&value, text.data(), 8);
    text.remove_prefix(8);
    value ^= kEightZeros;
    if (((value | (value + 0x0606'0606'0606'0606)) & 0xf0f0'f0f0'f0f0'f0f0) != 0) return std::nullopt;
    // Joins neighbours three times, all lanes at once.
    value = (value * 10 + (value >> 8)) & 0x00ff'00ff'00ff'00ff;
    value = (value * 100 + (value >> 16)) & 0x0000'ffff'0000'ffff;
    value = (value * 10'000 + (value >> 32)) & 0xffff'ffff;
  }
  for (const char letter : text) {
    const unsigned digit = static_cast<unsigned char>(letter) - '0';
    if (digit > 9) return std::nullopt;
    value = value * 10 + digit;
  }
  return static_cast<int64_t>(value);
}

// The values of the digits of a number below kEightDigitsEnd, with its leading zeros.
inline uint64_t eight_digits(uint64_t number) {
  // Splits in halves three times. Multiplying and shifting divides each lane by 100, and then by 10.
  const uint64_t fours = number / 10'000 | number % 10'000 << 32;
  const uint64_t hundreds = (fours * 10'486 >> 20) & 0x0000'007f'0000'007f;
  const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const uint64_t tens = (twos * 103 >> 10) & 0x000f'000f'000f'000f;
  return tens | (twos - 10 * tens) << 8;
}

// These two need eight bytes at `out`, and return the digits' end.
inline char* write_eight_digits(char* out, uint64_t number) {
  const uint64_t text = eight_digits(number) | kEightZeros;
  std::memcpy(out, &text, sizeof text);
  return out + 8;
}

// Leaves out the leading zeros, so the number must be above 0.
inline char* write_short_digits(char* out, uint64_t number) {
  const uint64_t digits = eight_digits(number);
  const int zeros = std::countr_zero(digits) / 8;
  const uint64_t text = (digits | kEightZeros) >> 8 * zeros;
  std::memcpy(out, &text, sizeof text);
  return out + 8 - zeros;
}

}  // namespace rankd
