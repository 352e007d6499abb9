#pragma once

// The text of the ACL file. Each line is `user`, a name and rules, with no quoting. Blank lines, and lines
// that start with `#`, are skipped.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"
#include "rankd/config/settings.h"

namespace rankd::access {

// Each definition's origin is "<file_name>:<line>", and an error begins with the same.
Result<std::vector<config::UserRules>> parse_acl_file(std::string_view text, std::string_view file_name);

std::string acl_file_text(std::span<const config::UserRules> definitions);

}  // namespace rankd::access
