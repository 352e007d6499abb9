#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rankd::node {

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
  std::string text(std::span<const std::string_view> wanted) const;

 private:
  std::vector<Section> sections_;
};

}  // namespace rankd::node
