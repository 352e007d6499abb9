#pragma once

#include <array>
#include <string_view>

#include "context.h"

namespace rankd::scripting {

// Matches one of Lua 5.1's patterns against a text, by backtracking. Lua's own matcher cannot be used: it
// may take years or overflow the stack within one call. This one lets the run be stopped, and limits its
// depth. A malformed pattern raises the same error as there.
class Matcher {
 public:
  // As in Lua 5.1, the pattern ends at its first zero byte. It has no leading `^`; the caller anchors.
  Matcher(lua_State* lua, std::string_view text, const char* pattern)
      : lua_(lua), context_(Context::of(lua)), text_(text), pattern_(pattern) {}

  // Whether the pattern matches from exactly this offset. If so, the methods below tell of the match.
  bool matches_at(size_t offset);

  size_t end() const { return whole_.end() - text_.begin(); }
  std::string_view whole() const { return whole_; }
  int captures() const { return count_; }
  // With no captures in the pattern, the whole match counts as the first.
  void push_capture(int index) const;
  int push_captures() const;

 private:
  static constexpr int kMaxDepth = 1000;

  struct Capture {
    enum : uint8_t { kOpen, kClosed, kPosition } state;
    const char* begin;
    const char* end;
  };
  // The part of a pattern that stands for one byte: a literal, `.`, `%a` or `[a-z]`.
  using ByteClass = std::string_view;

  // Each takes a place in the text and one in the pattern, and returns where the match ends, or null.
  const char* descend(const char* at, const char* rest);
  const char* match(const char* at, const char* rest);
  const char* open_capture(const char* at, const char* rest);
  const char* close_capture(const char* at, const char* rest);
  const char* match_longest(const char* at, ByteClass bytes, const char* rest);
  const char* match_shortest(const char* at, ByteClass bytes, const char* rest);
  // Takes `%b()`, `%f[set]` or `%1`, and moves `rest` past it.
  const char* match_special(const char* at, const char*& rest);
  const char* match_balanced(const char* at, char opener, char closer);

  ByteClass class_at(const char* rest) const;
  bool takes(ByteClass bytes, const char* at);

  lua_State* lua_;
  Context& context_;
  std::string_view text_;
  const char* pattern_;
  std::string_view whole_;
  std::array<Capture, LUA_MAXCAPTURES> captures_;
  int count_ = 0;
  int depth_ = 0;
};

}  // namespace rankd::scripting
