#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rankd::access {

// Redis's categories, and then rankd's two. Those of types that rankd lacks hold no commands; they are
// here so that rules written for Redis are accepted.
inline constexpr std::array<std::string_view, 23> kCategoryNames = {
    "keyspace", "read",        "write",      "set",         "sortedset", "list",        "hash",    "string",
    "bitmap",   "hyperloglog", "geo",        "stream",      "pubsub",    "admin",       "fast",    "slow",
    "blocking", "dangerous",   "connection", "transaction", "scripting", "leaderboard", "moderate"};

// A set of categories, with one bit for each of kCategoryNames.
using Categories = uint32_t;

// The set that holds only the category of this lower-case name. It is empty if there is no such category.
constexpr Categories category(std::string_view name) {
  for (size_t bit = 0; bit < kCategoryNames.size(); ++bit) {
    if (kCategoryNames[bit] == name) return Categories{1} << bit;
  }
  return 0;
}

// Some commands usually read, but write when given certain arguments. Rights are held for each form, so
// that `+@read` lets a user ask how many attempts are left without letting it grant more.
enum class Form : uint8_t { kUsual, kWriting };

// All that rules need to know of a command.
struct CommandInfo {
  std::string name;  // in lower case; a subcommand is "config|get"
  Categories usual = 0;
  Categories writing = 0;  // empty if the command has only its usual form
};

// The commands that rules can name. Elsewhere in this layer, a command is its index in here.
using Catalog = std::vector<CommandInfo>;

}  // namespace rankd::access
