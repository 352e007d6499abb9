#pragma once

#include <string_view>

namespace rankd {

// Redis's glob patterns: `*`, `?`, `[a-c]`, `[^a]`, and `\` to escape. Takes at most
// pattern length × text length steps.
bool glob_match(std::string_view pattern, std::string_view text);

}  // namespace rankd
