#pragma once

// The text of a config file, as Redis writes it.

#include "table.h"

namespace rankd::config {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Splits at white space, with the quoting of an inline command.
Result<Strings> split_words(std::string_view text);

// As split_words, but a comment has no words.
Result<Strings> words_of_line(std::string_view line);

// The inverse of split_words, with quotes only where they are needed.
std::string join_words(const Strings& words);

// The whole of a config file.
Result<std::string> read_file(const std::string& path);

}  // namespace rankd::config
