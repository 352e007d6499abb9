#include "syntax.h"

#include <algorithm>

#include "rankd/base/text.h"
#include "rankd/resp/parser.h"

namespace rankd::config {
namespace {

bool is_control(char letter) { return static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f; }

std::string quoted_if_needed(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \"'") == std::string::npos &&
      std::ranges::none_of(word, is_control)) {
    return word;
  }
  std::string quoted = "\"";
  for (const char letter : word) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted +=
        is_control(letter) ? fmt::format("\\x{:02x}", static_cast<int>(letter)) : std::string(1, letter);
  }
  return quoted + '"';
}

}  // namespace

Result<Strings> split_words(std::string_view text) {
  std::optional<Strings> words = resp::split_words(text);
  if (!words) return fail("unbalanced quotes");
  return std::move(*words);
}

Result<Strings> words_of_line(std::string_view line) {
  const size_t first = line.find_first_not_of(" \t\r\v\f");
  if (first == std::string_view::npos || line[first] == '#') return Strings();
  return split_words(line);
}

std::string join_words(const Strings& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + quoted_if_needed(word);
  return line;
}

}  // namespace rankd::config
