#pragma once

#include <string>
#include <vector>

#include "rankd/commands/arguments.h"

namespace rankd::commands {

class Engine;

// The version of Redis whose behaviour clients may count on.
inline constexpr std::string_view kRedisVersion = "7.2.4";

// What INFO reports: named sections of named fields, each in the order of first mention.
class Info {
 public:
  class Section {
   public:
    // Replaces an earlier value. A line break in `value` becomes a space.
    template <typename Value>
    void set(std::string_view name, const Value& value) {
      set_text(name, fmt::format("{}", value));
    }
    // Empty if there is no such field.
    std::string_view get(std::string_view name) const;

   private:
    friend class Info;
    void set_text(std::string_view name, std::string value);

    std::string title_;
    std::vector<std::pair<std::string, std::string>> fields_;
  };

  // `title` is as printed: "Persistence". The reference is good until the next call.
  Section& section(std::string_view title);

  // The sections that INFO's arguments ask for.
  std::string text(Request wanted) const;

 private:
  std::vector<Section> sections_;
};

// The engine's own fields, then those of its extensions.
Info gather_info(Engine& engine);

}  // namespace rankd::commands
