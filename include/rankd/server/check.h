#pragma once

#include <span>
#include <string_view>

#include "rankd/base/result.h"

namespace rankd::server {

// `rankd --check DIR [--repair]`, given those arguments. Loads the directory as a server would and
// prints what it found. Succeeds if a server would start on it and find data.
Status check_directory(std::span<const std::string_view> arguments);

}  // namespace rankd::server
