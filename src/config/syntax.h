#pragma once

// The text of a config file, as Redis writes it.

#include "rankd/config/files.h"
#include "table.h"

namespace rankd::config {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Splits at white space, with the quoting of an inline command.
Result<Strings> split_words(std::string_view text);

}  // namespace rankd::config
