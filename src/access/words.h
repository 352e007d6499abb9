#pragma once

#include <string_view>

namespace rankd::access {

// What separates the words of the ACL file. It has no quoting, so no name or pattern may hold any of these.
inline constexpr std::string_view kSeparators{" \t\n\v\f\r\0", 7};

inline bool is_one_word(std::string_view text) {
  return text.find_first_of(kSeparators) == std::string_view::npos;
}

}  // namespace rankd::access
