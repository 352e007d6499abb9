#include "rankd/base/number.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "rankd/base/text.h"

namespace rankd {
namespace {

constexpr int64_t kLowest = std::numeric_limits<int64_t>::min();
constexpr int64_t kHighest = std::numeric_limits<int64_t>::max();

template <typename T>
std::optional<T> parse_whole(std::string_view text, auto... format) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// Removes a leading sign, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && text[count] >= '0' && text[count] <= '9') ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

// Reads what follows the digits: nothing, or an exponent, which is cut to what no text can offset.
std::optional<int64_t> parse_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  const std::string_view digits = take_digits(text);
  if (digits.empty() || !text.empty()) return std::nullopt;
  const int64_t exponent = parse_whole<uint32_t>(digits).value_or(std::numeric_limits<uint32_t>::max());
  return negative ? -exponent : exponent;
}

Scaled out_of_range(bool negative) {
  return negative ? Scaled{Scaled::kTooLow, kLowest} : Scaled{Scaled::kTooHigh, kHighest};
}

// The number whose digits are `whole` then `fraction`, with its point after `point` of them.
Scaled scale(bool negative, std::string_view whole, std::string_view fraction, int64_t point) {
  __extension__ using Wide = __int128;
  Wide value = 0;
  bool exact = true;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      if (point-- > 0) {
        value = value * 10 + (digit - '0');
      } else if (digit != '0') {
        exact = false;
      }
      if (value > Wide{kHighest} + 1) return out_of_range(negative);
    }
  }
  for (; point > 0 && value != 0 && value <= Wide{kHighest} + 1; --point) value *= 10;
  if (negative) value = -value - (exact ? 0 : 1);
  if (value < kLowest || value > kHighest) return out_of_range(negative);
  return {exact ? Scaled::kExact : Scaled::kFraction, static_cast<int64_t>(value)};
}

size_t significant_digits(std::string_view number) {
  const std::string_view mantissa = number.substr(0, number.find_first_of("eE"));
  const size_t first = mantissa.find_first_of("123456789");
  if (first == std::string_view::npos) return 0;
  const std::string_view digits = mantissa.substr(first, mantissa.find_last_of("123456789") + 1 - first);
  return digits.size() - std::count(digits.begin(), digits.end(), '.');
}

}  // namespace

std::optional<int64_t> parse_any_integer(std::string_view text) {
  if (text.size() > 1 && (text[0] == '0' || text.starts_with("-0"))) return std::nullopt;
  return parse_whole<int64_t>(text);
}

std::optional<double> parse_any_double(std::string_view text) {
  const bool negative = take_sign(text);
  const bool hex = equals_ignoring_case(text.substr(0, 2), "0x");
  if (hex) text.remove_prefix(2);
  if (text.starts_with('-')) return std::nullopt;
  const auto value = parse_whole<double>(text, hex ? std::chars_format::hex : std::chars_format::general);
  if (!value || std::isnan(*value)) return std::nullopt;
  return negative ? -*value : *value;
}

std::optional<Scaled> parse_scaled(std::string_view text, int places) {
  if (const auto digits = places == 0 ? parse_short_digits(text) : std::nullopt)
    return Scaled{Scaled::kExact, *digits};
  const bool negative = take_sign(text);
  if (equals_ignoring_case(text, "inf") || equals_ignoring_case(text, "infinity")) {
    return out_of_range(negative);
  }
  const std::string_view whole = take_digits(text);
  std::string_view fraction;
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_digits(text);
  }
  const auto exponent = parse_exponent(text);
  if (!exponent || (whole.empty() && fraction.empty())) return std::nullopt;
  return scale(negative, whole, fraction, static_cast<int64_t>(whole.size()) + *exponent + places);
}

std::optional<Scaled> parse_decimal(std::string_view text, int places) {
  const auto scaled = parse_scaled(text, places);
  if (!scaled || scaled->fit != Scaled::kFraction || places == 0 || scaled->floor == kHighest) return scaled;
  if (significant_digits(text) > 17) return scaled;
  for (const int64_t neighbour : {scaled->floor, scaled->floor + 1}) {
    const std::string spelt = scaled_text(neighbour, places);
    if (significant_digits(spelt) <= 15 && parse_double(spelt) == parse_double(text)) {
      return Scaled{Scaled::kExact, neighbour};
    }
  }
  return scaled;
}

char* write_any_integer(char* out, int64_t value) {
  // Every row of a leaderboard has a time, which takes thirteen digits.
  if (value >= kEightDigitsEnd && value < kEightDigitsEnd * kEightDigitsEnd) {
    return write_eight_digits(write_short_digits(out, value / kEightDigitsEnd), value % kEightDigitsEnd);
  }
  return std::to_chars(out, out + kMaxNumberText, value).ptr;
}

// Lays out a double's shortest digits by the rules of Redis's printer.
char* write_shortest(char* out, double value) {
  if (!std::isfinite(value)) return fmt::format_to(out, "{}", value);
  char text[kMaxNumberText];
  char* const end = std::to_chars(text, std::end(text), std::abs(value), std::chars_format::scientific).ptr;
  char* const mark = std::find(text, end, 'e');
  const int exponent = static_cast<int>(*parse_exponent({mark, end}));
  const std::string_view digits(text, std::remove(text, mark, '.'));
  const int count = static_cast<int>(digits.size());
  const int last_place = exponent - count + 1;

  if (value < 0) *out++ = '-';
  if (last_place >= 0 && last_place < 8) {
    return std::fill_n(std::copy(digits.begin(), digits.end(), out), last_place, '0');
  }
  const bool plain = last_place < 0 && (last_place > -7 || std::abs(exponent) < 4);
  if (plain && exponent < 0) {
    out = std::fill_n(std::copy_n("0.", 2, out), -exponent - 1, '0');
    return std::copy(digits.begin(), digits.end(), out);
  }
  const int before_point = plain ? exponent + 1 : 1;
  out = std::copy_n(digits.begin(), before_point, out);
  if (count > before_point) *out++ = '.';
  out = std::copy(digits.begin() + before_point, digits.end(), out);
  return plain ? out : fmt::format_to(out, "e{:+}", exponent);
}

char* write_scaled(char* out, int64_t value, int places) {
  if (places == 0) return write_integer(out, value);
  uint64_t unit = 1;
  for (int place = 0; place < places; ++place) unit *= 10;
  const uint64_t magnitude = value < 0 ? -static_cast<uint64_t>(value) : value;
  if (value < 0) *out++ = '-';
  char* const point = write_integer(out, static_cast<int64_t>(magnitude / unit));
  // Adding the unit pads the fraction with zeros; the point then covers its leading 1.
  char* const end = std::to_chars(point, point + places + 1, unit + magnitude % unit).ptr;
  *point = '.';
  return end;
}

std::string double_text(double value) {
  char text[kMaxNumberText];
  return {text, write_double(text, value)};
}

std::string scaled_text(int64_t value, int places) {
  char text[kMaxNumberText];
  return {text, write_scaled(text, value, places)};
}

}  // namespace rankd
