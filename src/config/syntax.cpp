#include "syntax.h"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <memory>

#include "rankd/base/text.h"

namespace rankd::config {
namespace {

constexpr std::string_view kSpaces = " \t\r\n\v\f";

bool is_space(char letter) { return kSpaces.find(letter) != std::string_view::npos; }

// The `take` functions consume the front of `text`.
char take(std::string_view& text) {
  const char letter = text.front();
  text.remove_prefix(1);
  return letter;
}

char take_escaped(std::string_view& text) {
  const char letter = take(text);
  unsigned char byte = 0;
  if (letter == 'x' && text.size() >= 2 &&
      std::from_chars(text.data(), text.data() + 2, byte, 16).ptr == text.data() + 2) {
    text.remove_prefix(2);
    return static_cast<char>(byte);
  }
  const size_t control = std::string_view("nrtba").find(letter);
  return control == std::string_view::npos ? letter : "\n\r\t\b\a"[control];
}

Status take_quoted(std::string_view& text, char mark, std::string& word) {
  while (!text.empty()) {
    const char letter = take(text);
    if (letter == mark) {
      if (text.empty() || is_space(text.front())) return {};
      return fail("a closing quote must be followed by a space");
    }
    const bool escapes = letter == '\\' && !text.empty() && (mark == '"' || text.front() == mark);
    word += escapes ? take_escaped(text) : letter;
  }
  return fail("unbalanced quotes");
}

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

Result<Words> split_words(std::string_view text) {
  Words words;
  while (true) {
    while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
    if (text.empty()) return words;
    std::string& word = words.emplace_back();
    while (!text.empty() && !is_space(text.front())) {
      const char letter = take(text);
      if (letter == '"' || letter == '\'') {
        RANKD_TRY(take_quoted(text, letter, word));
      } else {
        word += letter;
      }
    }
  }
}

Result<Words> words_of_line(std::string_view line) {
  const size_t first = line.find_first_not_of(kSpaces);
  if (first == std::string_view::npos || line[first] == '#') return Words();
  return split_words(line);
}

std::string join_words(const Words& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + quoted_if_needed(word);
  return line;
}

Result<std::string> read_file(const std::string& path) {
  constexpr size_t kLargest = 16 * kMiB;
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "re"), close);
  std::string text;
  char block[4096];
  while (file && text.size() <= kLargest) {
    const size_t count = std::fread(block, 1, sizeof block, file.get());
    text.append(block, count);
    if (count < sizeof block) break;
  }
  if (!file || std::ferror(file.get()) != 0) {
    return fail("cannot read the config file {}: {}", quote(path), std::strerror(errno));
  }
  if (text.size() > kLargest) return fail("the config file {} is larger than 16 MiB", quote(path));
  return text;
}

}  // namespace rankd::config
