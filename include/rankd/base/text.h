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
  if (left.size() != right.size() || !is_two_words(left)) return left == right;
  return std::memcmp(left.data(), right.data(), 8) == 0 &&
         std::memcmp(left.end() - 8, right.end() - 8, 8) == 0;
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
