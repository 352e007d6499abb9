#include "rankd/access/acl_file.h"

#include <fmt/format.h>

#include "rankd/base/text.h"
#include "words.h"

namespace rankd::access {
namespace {

std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words;
  size_t start = line.find_first_not_of(kSeparators);
  while (start != std::string_view::npos) {
    const size_t end = line.find_first_of(kSeparators, start);
    words.emplace_back(line.substr(start, end - start));
    start = line.find_first_not_of(kSeparators, end);
  }
  return words;
}

}  // namespace

Result<std::vector<config::UserRules>> parse_acl_file(std::string_view text, std::string_view file_name) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<config::UserRules> definitions;
  size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    std::vector<std::string> words = words_of(line);
    if (words.empty() || words.front().starts_with('#')) continue;
    std::string origin = fmt::format("{}:{}", file_name, number);
    if (words.size() < 2 || words.front() != "user") {
      return fail("{}: should start with user keyword followed by the username", origin);
    }
    words.erase(words.begin());
    definitions.push_back({std::move(words), std::move(origin)});
  }
  return definitions;
}

std::string acl_file_text(std::span<const config::UserRules> definitions) {
  std::string text;
  for (const config::UserRules& definition : definitions) {
    text += fmt::format("user {}\n", fmt::join(definition.words, " "));
  }
  return text;
}

}  // namespace rankd::access
