#pragma once

// Reading and writing the small text files that configure a server: its config file and its file of users.

#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"

namespace rankd::config {

// Returns the whole of a file of up to 16 MiB. Errors call the file `what`.
Result<std::string> read_file(const std::string& path, std::string_view what = "the config file");

// Replaces a file that exists, whole or not at all, and keeps its permissions.
Status replace_file(const std::string& path, std::string_view text);

// Splits a line at white space, with the quoting of an inline command. A comment has no words.
Result<std::vector<std::string>> words_of_line(std::string_view line);

// The inverse of words_of_line(). It quotes only the words that need it.
std::string join_words(const std::vector<std::string>& words);

}  // namespace rankd::config
