#include "syntax.h"

#include <algorithm>
#include <deque>

#include "rankd/base/text.h"

namespace rankd::commands {
namespace {

using SyntaxWords = std::deque<std::string_view>;

// Splits at spaces, and takes the brackets off each word; those that pair up inside it stay.
SyntaxWords syntax_words(std::string_view syntax) {
  SyntaxWords words;
  for (std::string_view word : split(syntax, ' ')) {
    for (; word.starts_with('[') || word.starts_with('<'); word.remove_prefix(1))
      words.push_back(word.substr(0, 1));
    size_t end = 0;
    for (int depth = 0; end < word.size(); ++end) {
      if (word[end] == '[' || word[end] == '<') ++depth;
      if ((word[end] == ']' || word[end] == '>') && --depth < 0) break;
    }
    if (end > 0) words.push_back(word.substr(0, end));
    for (; end < word.size(); ++end) words.push_back(word.substr(end, 1));
  }
  return words;
}

Parameter parameter_from_word(std::string_view word) {
  const std::string name = to_lower(word);
  if (name == word) return {.name = name};
  return {.kind = Parameter::Kind::kToken, .name = name, .token = std::string(word)};
}

// Makes one parameter of several in a command. A leading literal becomes the token of the rest.
Parameter join_parameters(std::vector<Parameter> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  Parameter block{.kind = Parameter::Kind::kBlock, .name = parts[0].name};
  if (parts[0].kind == Parameter::Kind::kToken && !parts[0].optional) {
    block.token = parts[0].token;
    parts.erase(parts.begin());
    if (parts.size() == 1 && parts[0].token.empty() && !parts[0].optional) {
      parts[0].token = block.token;
      return std::move(parts[0]);
    }
  }
  block.parts = std::move(parts);
  return block;
}

// Adds `next` to a sequence, in which "a b [a b ...]" is one parameter that repeats.
void append_parameter(std::vector<Parameter>& sequence, Parameter next) {
  const std::vector<Parameter> repeated =
      next.kind == Parameter::Kind::kBlock ? next.parts : std::vector{next};
  const auto same_name = [](const Parameter& left, const Parameter& right) {
    return left.name == right.name;
  };
  if (next.optional && next.multiple && next.token.empty() && repeated.size() <= sequence.size() &&
      std::equal(repeated.rbegin(), repeated.rend(), sequence.rbegin(), same_name)) {
    sequence.resize(sequence.size() - repeated.size());
    next.optional = false;
  }
  sequence.push_back(std::move(next));
}

Parameter take_group(SyntaxWords& words);

bool take_syntax_word(SyntaxWords& words, std::string_view word) {
  if (words.empty() || words.front() != word) return false;
  words.pop_front();
  return true;
}

std::vector<Parameter> take_sequence(SyntaxWords& words) {
  std::vector<Parameter> sequence;
  while (!words.empty()) {
    const std::string_view word = words.front();
    if (word == "]" || word == ">" || word == "|" || word == "...") break;
    words.pop_front();
    Parameter next = word == "[" || word == "<" ? take_group(words) : parameter_from_word(word);
    if (word == "[") next.optional = true;
    append_parameter(sequence, std::move(next));
  }
  return sequence;
}

// Reads on through the closing bracket.
Parameter take_group(SyntaxWords& words) {
  std::vector<Parameter> choices;
  do {
    choices.push_back(join_parameters(take_sequence(words)));
  } while (take_syntax_word(words, "|"));
  Parameter group = choices[0];
  if (choices.size() > 1)
    group = {.kind = Parameter::Kind::kOneOf, .name = choices[0].name, .parts = choices};
  if (take_syntax_word(words, "...")) group.multiple = true;
  if (!words.empty()) words.pop_front();
  return group;
}

}  // namespace

std::vector<Parameter> parse_syntax(std::string_view syntax) {
  SyntaxWords words = syntax_words(syntax);
  return take_sequence(words);
}

}  // namespace rankd::commands
