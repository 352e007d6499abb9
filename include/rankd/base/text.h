#pragma once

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

// The parts between separators; always at least one.
std::vector<std::string_view> split(std::string_view text, char separator);

// A user's text made fit for an error or a log line: in quotes, cut short if long, and with
// control characters escaped.
std::string quote(std::string_view text);

}  // namespace rankd
