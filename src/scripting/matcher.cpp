#include "matcher.h"

#include <cctype>

#include "rankd/base/text.h"

namespace rankd::scripting {
namespace {

// Whether `byte` is in the class that `%` and `letter` name. Any other escaped byte stands for itself.
bool in_named_class(char letter, unsigned char byte) {
  const bool wanted = to_lower(letter) == letter;  // a capital names the complement
  // clang-format off
  switch (to_lower(letter)) {
    case 'a': return (std::isalpha(byte) != 0) == wanted;
    case 'c': return (std::iscntrl(byte) != 0) == wanted;
    case 'd': return (std::isdigit(byte) != 0) == wanted;
    case 'l': return (std::islower(byte) != 0) == wanted;
    case 'p': return (std::ispunct(byte) != 0) == wanted;
    case 's': return (std::isspace(byte) != 0) == wanted;
    case 'u': return (std::isupper(byte) != 0) == wanted;
    case 'w': return (std::isalnum(byte) != 0) == wanted;
    case 'x': return (std::isxdigit(byte) != 0) == wanted;
    case 'z': return (byte == 0) == wanted;
    default: return static_cast<unsigned char>(letter) == byte;
  }
  // clang-format on
}

// `set` has its brackets.
bool in_set(std::string_view set, unsigned char byte) {
  const bool negated = set[1] == '^';
  const size_t closer = set.size() - 1;
  for (size_t at = negated ? 2 : 1; at < closer; ++at) {
    const auto first = static_cast<unsigned char>(set[at]);
    bool found = first == byte;
    if (first == '%') {
      found = in_named_class(set[++at], byte);
    } else if (at + 2 < closer && set[at + 1] == '-') {
      at += 2;
      found = first <= byte && byte <= static_cast<unsigned char>(set[at]);
    }
    if (found) return !negated;
  }
  return negated;
}

bool starts_special(const char* rest) {
  return rest[0] == '%' && (rest[1] == 'b' || rest[1] == 'f' || (rest[1] >= '0' && rest[1] <= '9'));
}

}  // namespace

bool Matcher::matches_at(size_t offset) {
  count_ = 0;
  const char* const begin = text_.begin() + offset;
  const char* const end = descend(begin, pattern_);
  if (end != nullptr) whole_ = {begin, end};
  return end != nullptr;
}

void Matcher::push_capture(int index) const {
  if (index >= count_) {
    if (index > 0) luaL_error(lua_, "invalid capture index");
    return push_text(lua_, whole_);
  }
  const Capture& capture = captures_[index];
  if (capture.state == Capture::kOpen) luaL_error(lua_, "unfinished capture");
  if (capture.state == Capture::kPosition) return lua_pushinteger(lua_, capture.begin - text_.begin() + 1);
  push_text(lua_, {capture.begin, capture.end});
}

int Matcher::push_captures() const {
  const int count = count_ == 0 ? 1 : count_;
  luaL_checkstack(lua_, count, "too many captures");
  for (int index = 0; index < count; ++index) push_capture(index);
  return count;
}

const char* Matcher::descend(const char* at, const char* rest) {
  if (++depth_ > kMaxDepth) luaL_error(lua_, "pattern too complex");
  context_.spend(lua_, 1);
  const char* const end = match(at, rest);
  --depth_;
  return end;
}

// Goes through the pattern in a loop, and descends only where there is a choice or a capture to undo.
const char* Matcher::match(const char* at, const char* rest) {
  while (at != nullptr && *rest != '\0') {
    if (*rest == '(') return open_capture(at, rest + 1);
    if (*rest == ')') return close_capture(at, rest + 1);
    if (*rest == '$' && rest[1] == '\0') return at == text_.end() ? at : nullptr;
    if (starts_special(rest)) {
      at = match_special(at, rest);
      continue;
    }
    const ByteClass bytes = class_at(rest);
    rest = bytes.end();
    if (*rest == '*') return match_longest(at, bytes, rest + 1);
    if (*rest == '-') return match_shortest(at, bytes, rest + 1);
    const bool taken = takes(bytes, at);
    if (*rest == '+') return taken ? match_longest(at + 1, bytes, rest + 1) : nullptr;
    if (*rest == '?') {
      ++rest;
      if (const char* const end = taken ? descend(at + 1, rest) : nullptr) return end;
    } else {
      at = taken ? at + 1 : nullptr;
    }
  }
  return at;
}

const char* Matcher::open_capture(const char* at, const char* rest) {
  if (count_ == LUA_MAXCAPTURES) luaL_error(lua_, "too many captures");
  const bool position = *rest == ')';
  captures_[count_++] = {position ? Capture::kPosition : Capture::kOpen, at, at};
  const char* const end = descend(at, position ? rest + 1 : rest);
  if (end == nullptr) --count_;
  return end;
}

const char* Matcher::close_capture(const char* at, const char* rest) {
  for (int index = count_ - 1; index >= 0; --index) {
    Capture& capture = captures_[index];
    if (capture.state != Capture::kOpen) continue;
    capture = {Capture::kClosed, capture.begin, at};
    const char* const end = descend(at, rest);
    if (end == nullptr) capture.state = Capture::kOpen;
    return end;
  }
  luaL_error(lua_, "invalid pattern capture");
  return nullptr;
}

const char* Matcher::match_longest(const char* at, ByteClass bytes, const char* rest) {
  const char* furthest = at;
  while (takes(bytes, furthest)) ++furthest;
  for (;; --furthest) {
    const char* const end = descend(furthest, rest);
    if (end != nullptr || furthest == at) return end;
  }
}

const char* Matcher::match_shortest(const char* at, ByteClass bytes, const char* rest) {
  for (;; ++at) {
    const char* const end = descend(at, rest);
    if (end != nullptr || !takes(bytes, at)) return end;
  }
}

const char* Matcher::match_special(const char* at, const char*& rest) {
  const char kind = rest[1];
  rest += 2;
  if (kind == 'b') {
    if (rest[0] == '\0' || rest[1] == '\0') luaL_error(lua_, "unbalanced pattern");
    rest += 2;
    return match_balanced(at, rest[-2], rest[-1]);
  }
  if (kind == 'f') {
    if (*rest != '[') luaL_error(lua_, "missing '[' after '%%f' in pattern");
    const ByteClass set = class_at(rest);
    rest = set.end();
    context_.spend(lua_, set.size());
    const bool was_inside = in_set(set, at == text_.begin() ? '\0' : at[-1]);
    return !was_inside && in_set(set, at == text_.end() ? '\0' : *at) ? at : nullptr;
  }
  const int index = kind - '1';
  if (index < 0 || index >= count_ || captures_[index].state == Capture::kOpen) {
    luaL_error(lua_, "invalid capture index");
  }
  const Capture& capture = captures_[index];
  const std::string_view earlier(capture.begin, capture.end);
  context_.spend(lua_, 1 + earlier.size());
  const bool repeated =
      capture.state == Capture::kClosed && std::string_view(at, text_.end()).starts_with(earlier);
  return repeated ? at + earlier.size() : nullptr;
}

const char* Matcher::match_balanced(const char* at, char opener, char closer) {
  if (at == text_.end() || *at != opener) return nullptr;
  size_t open = 1;
  while (++at != text_.end()) {
    context_.spend(lua_, 1);
    if (*at == closer) {
      if (--open == 0) return at + 1;
    } else if (*at == opener) {
      ++open;
    }
  }
  return nullptr;
}

Matcher::ByteClass Matcher::class_at(const char* rest) const {
  if (*rest == '%') {
    if (rest[1] == '\0') luaL_error(lua_, "malformed pattern (ends with '%%')");
    return {rest, 2};
  }
  if (*rest != '[') return {rest, 1};
  // The first byte of a set never closes it, which is how a set can hold `]`.
  const char* closer = rest[1] == '^' ? rest + 2 : rest + 1;
  do {
    if (*closer == '\0') luaL_error(lua_, "malformed pattern (missing ']')");
    closer += closer[0] == '%' && closer[1] != '\0' ? 2 : 1;
  } while (*closer != ']');
  return {rest, closer + 1};
}

bool Matcher::takes(ByteClass bytes, const char* at) {
  context_.spend(lua_, bytes.size());
  if (at == text_.end()) return false;
  if (bytes[0] == '%') return in_named_class(bytes[1], *at);
  if (bytes[0] == '[') return in_set(bytes, *at);
  return bytes[0] == '.' || bytes[0] == *at;
}

}  // namespace rankd::scripting
