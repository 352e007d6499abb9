#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rankd/access/catalog.h"
#include "rankd/base/result.h"

namespace rankd::access {

// Which commands a user may run. At first that is none.
class CommandRights {
 public:
  // Takes `+name`, `-name`, `+@category` or `-@category`. A later rule overrides an earlier one.
  Status apply(std::string_view rule, const Catalog& catalog);

  bool allows(size_t command, Form form) const {
    return rules_.empty() ? from_all_ : (forms_[command] & bit_of(form)) != 0;
  }
  bool allows_all() const { return from_all_ && rules_.empty(); }

  // Rules that give these rights, beginning with `+@all` or `-@all`.
  std::vector<std::string> rules() const;

 private:
  static uint8_t bit_of(Form form) { return 1U << static_cast<unsigned>(form); }
  static uint8_t forms_named(std::string_view target, const CommandInfo& command);

  bool from_all_ = false;           // whether the rules start from every command or from none
  std::vector<std::string> rules_;  // without those that a later one has made pointless
  std::vector<uint8_t> forms_;      // the allowed forms of each command; unused while there are no rules
};

}  // namespace rankd::access
