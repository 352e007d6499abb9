#pragma once

#include <fmt/format.h>

#include <string>

#include "support/harness.h"

namespace rankd::test {

inline constexpr std::string_view kNoKey = "NOPERM No permissions to access a key";
inline constexpr std::string_view kNoChannel = "NOPERM No permissions to access a channel";
inline constexpr std::string_view kWrongPassword =
    "WRONGPASS invalid username-password pair or user is disabled.";

// The harness's own client stays the default user, and `ann` is a client whose user is given by become().
class WithUsers : public Commands {
 protected:
  // Gives ann these rights and no others.
  void become(std::string_view rules) {
    ASSERT_EQ(run(fmt::format("ACL SETUSER ann reset on >secret {}", rules)), "OK");
    ASSERT_EQ(ann.run("AUTH ann secret"), "OK");
  }
  void change(std::string_view rules) { ASSERT_EQ(run(fmt::format("ACL SETUSER ann {}", rules)), "OK"); }

  static std::string no_command(std::string_view name) {
    return fmt::format("NOPERM User ann has no permissions to run the '{}' command", name);
  }

  Client ann = connect();
};

inline bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace rankd::test
