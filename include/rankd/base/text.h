#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace rankd {

// Case is ASCII's throughout, whatever the locale.
constexpr char to_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::string to_lower(std::string_view text);

constexpr bool equals_ignoring_case(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  for (size_t i = 0; i < left.size(); ++i) {
    if (to_lower(left[i]) != to_lower(right[i])) return false;
  }
  return true;
}

// Most keys and members have 8 to 16 bytes. For those, two words that overlap are quicker than a call.
inline bool is_two_words(std::string_view bytes) { return bytes.size() >= 8 && bytes.size() <= 16; }

inline bool same_bytes(std::string_view left, std::string_view right) {
  const auto same_ends = [&](size_t size) {
    return std::memcmp(left.data(), right.data(), size) == 0 &&
           std::memcmp(left.end() - size, right.end() - size, size) == 0;
  };
  if (left.size() != right.size()) return false;
  if (is_two_words(left)) return same_ends(8);
  return left.size() >= 4 && left.size() < 8 ? same_ends(4) : left == right;
}

// Returns the end of the copy.
inline char* copy_bytes(std::string_view bytes, char* out) {
  if (!is_two_words(bytes)) return std::copy(bytes.begin(), bytes.end(), out);
  std::memcpy(out, bytes.data(), 8);
  std::memcpy(out + bytes.size() - 8, bytes.end() - 8, 8);
  return out + bytes.size();
}

// The parts between separators; always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

// A user's text made fit for an error or a log line: in quotes, cut short if long, and with
// control characters escaped.
std::string quote(std::string_view text);

}  // namespace rankd
