#pragma once

#include <string_view>

namespace rankd::keyspace {

inline constexpr int kDatabases = 16;

struct Key {
  int db = 0;
  std::string_view name;
};

// A name such as `game@week:-1`, cut at its last `@`. Whether it then names a part of `game`, or a key
// of its own as `ann@example.com` does, depends on the data; locate() decides that.
struct KeyName {
  explicit KeyName(std::string_view name)
      : base(name.substr(0, name.rfind('@'))), has_part(base.size() < name.size()) {
    if (has_part) part = name.substr(base.size() + 1);
  }

  std::string_view base;  // the whole name, if it has no `@`
  std::string_view part;
  bool has_part;
};

}  // namespace rankd::keyspace
