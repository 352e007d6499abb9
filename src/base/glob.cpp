#include "rankd/base/glob.h"

#include <algorithm>

namespace rankd {
namespace {

// Consumes a class up to its `]`, or to the end of the pattern if it has none.
bool take_class(std::string_view& pattern, unsigned char letter) {
  const bool negated = pattern.starts_with('^');
  if (negated) pattern.remove_prefix(1);
  bool found = false;
  while (!pattern.empty() && pattern[0] != ']') {
    const bool escaped = pattern[0] == '\\' && pattern.size() >= 2;
    const bool range = !escaped && pattern.size() >= 3 && pattern[1] == '-';
    const unsigned char first = pattern[escaped ? 1 : 0];
    const unsigned char last = range ? pattern[2] : first;
    found |= std::min(first, last) <= letter && letter <= std::max(first, last);
    pattern.remove_prefix(range ? 3 : escaped ? 2 : 1);
  }
  if (!pattern.empty()) pattern.remove_prefix(1);
  return found != negated;
}

// Consumes one element of the pattern, which is not a star, and says whether it matches.
bool take_element(std::string_view& pattern, char letter) {
  char head = pattern[0];
  pattern.remove_prefix(1);
  if (head == '?') return true;
  if (head == '[') return take_class(pattern, letter);
  if (head == '\\' && !pattern.empty()) {
    head = pattern[0];
    pattern.remove_prefix(1);
  }
  return head == letter;
}

}  // namespace

bool glob_match(std::string_view pattern, std::string_view text) {
  // Only the latest star is ever retried: whatever an earlier one could take, it can take too.
  bool starred = false;
  std::string_view pattern_after_star;
  std::string_view text_after_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      if (pattern.empty()) return true;
      starred = true;
      pattern_after_star = pattern;
      text_after_star = text;
    } else if (!pattern.empty() && take_element(pattern, text[0])) {
      text.remove_prefix(1);
    } else if (starred) {
      text_after_star.remove_prefix(1);
      pattern = pattern_after_star;
      text = text_after_star;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace rankd
