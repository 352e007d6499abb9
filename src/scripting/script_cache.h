#pragma once

#include <list>
#include <string_view>
#include <unordered_map>

#include "rankd/scripting/script.h"

namespace rankd::scripting {

// The compiled scripts, found by their SHA-1 or, to spare EVAL from hashing, by their source. Each is either
// pinned or may be evicted, and finding one of the latter counts as using it.
class ScriptCache {
 public:
  struct Shelf {
    std::list<Script> scripts;  // most recently used first
    size_t bytes = 0;           // of their sources
  };

  const Script* find_sha(std::string_view sha) { return find(by_sha_, sha); }
  const Script* find_source(std::string_view source) { return find(by_source_, source); }

  // A new script may be evicted until it is pinned.
  const Script& add(Script script);
  void pin(const Script& script);
  bool is_pinned(const Script& script) const { return by_sha_.at(script.sha).pinned; }
  // Forgets the least recently used script that is not pinned, and returns its `function`.
  int evict();

  const Shelf& pinned() const { return pinned_; }
  const Shelf& evictable() const { return evictable_; }

 private:
  struct Location {
    std::list<Script>::iterator script;
    bool pinned = false;
  };
  using Lookup = std::unordered_map<std::string_view, Location>;

  const Script* find(const Lookup& lookup, std::string_view key);

  Shelf pinned_;
  Shelf evictable_;
  Lookup by_sha_;
  Lookup by_source_;
};

}  // namespace rankd::scripting
