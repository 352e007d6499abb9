#include "model/record.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "model/moves/text.h"
#include "rankd/base/glob.h"

namespace rankd::model {
namespace {

std::string in_capitals(std::string word) {
  for (char& letter : word) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return word;
}

}  // namespace

std::string typed_text(const test::Reply& reply) {
  if (reply.null) return "nil";
  if (reply.type != '*') return reply.type == ':' ? ":" + reply.text : reply.text;
  std::string text = "[";
  for (size_t i = 0; i < reply.elements.size(); ++i)
    text += (i > 0 ? " " : "") + typed_text(reply.elements[i]);
  return text + "]";
}

bool matches(const std::string& pattern, const std::string& text) {
  if (pattern == text) return true;
  std::string glob;
  for (const char letter : pattern) {
    if (letter == '[' || letter == '\\') glob += '\\';
    glob += letter;
  }
  return glob_match(glob, text);
}

std::string as_typed(const Words& command) {
  Words words = command;
  for (std::string& word : words) {
    if (word.empty() || word.find(' ') != std::string::npos) word = fmt::format("\"{}\"", word);
  }
  return join(words, " ");
}

void Coverage::accept(const Words& command) {
  constexpr size_t kLongestKeyword = 24;
  const std::string name = in_capitals(command.front());
  accepted.insert(name);
  for (size_t i = 1; i < command.size(); ++i) {
    const std::string& word = command[i];
    if (word.size() <= kLongestKeyword && word.find_first_of("0123456789") == std::string::npos)
      accepted.insert(name + " " + in_capitals(word));
  }
}

void Record::tell(const std::string& line) {
  lines_.push_back(line);
  tell_in_passing(line);
}

void Record::tell_in_passing(const std::string& line) {
  // A size in memory depends a little on addresses, since indexes pack the pointers that they hold.
  absorb(line.starts_with("MEMORY") ? "" : std::string_view(line).substr(0, line.find(" bytes :")));
  std::erase_if(coverage_.unmet, [&](const std::string& pattern) {
    return (pattern.front() == '*' || pattern.front() == line.front()) && matches(pattern, line);
  });
}

void Record::absorb(std::string_view bytes) {
  fingerprint_ = fingerprint_ * 1'000'003 + std::hash<std::string_view>()(bytes);
}

}  // namespace rankd::model
