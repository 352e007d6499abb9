#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "rankd/leaderboard/options.h"

namespace rankd::leaderboard {

// All that is known about one option of LB.CREATE.
struct Option {
  enum Trait : unsigned {
    kAlterable = 1U << 0,   // LB.ALTER may change it
    kExtendable = 1U << 1,  // LB.ALTER may add items to the end of its list
    kLiftable = 1U << 2,    // the value NONE takes it away, and `parse` then gets an empty text
    kNumeric = 1U << 3,     // LB.INFO gives it as an integer
    kTwoValues = 1U << 4,   // it takes two arguments, which `parse` gets with a space between them
  };

  // What else a board must have for the option to mean something.
  struct Prerequisite {
    std::string_view name;
    bool (*holds)(const Options&) = nullptr;  // null if there is none
  };

  std::string_view name;
  unsigned traits;
  // The options above this one in the table have been parsed already.
  Status (*parse)(Options&, std::string_view text);
  // Gives none if the option is not set.
  std::optional<std::string> (*print)(const Options&);
  Prerequisite needs = {};

  bool applies_to(const Options& options) const { return needs.holds == nullptr || needs.holds(options); }
};

std::span<const Option> option_table();

// Refuses options that contradict each other, and names both.
Status check_combination(const Options& options);

}  // namespace rankd::leaderboard
