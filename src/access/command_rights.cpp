#include "rankd/access/command_rights.h"

#include <algorithm>

#include "rankd/base/text.h"

namespace rankd::access {
namespace {

// A command's name stands for its subcommands too.
bool covers_command(std::string_view target, std::string_view name) {
  return name == target || name.substr(0, name.find('|')) == target;
}

bool is_known_target(std::string_view target, const Catalog& catalog) {
  if (target.starts_with('@')) return category(target.substr(1)) != 0;
  return std::any_of(catalog.begin(), catalog.end(),
                     [&](const CommandInfo& command) { return command.name == target; });
}

}  // namespace

uint8_t CommandRights::forms_named(std::string_view target, const CommandInfo& command) {
  if (!target.starts_with('@')) {
    return covers_command(target, command.name) ? bit_of(Form::kUsual) | bit_of(Form::kWriting) : 0;
  }
  const Categories named = category(target.substr(1));
  return ((command.usual & named) != 0 ? bit_of(Form::kUsual) : 0) |
         ((command.writing & named) != 0 ? bit_of(Form::kWriting) : 0);
}

Status CommandRights::apply(std::string_view rule, const Catalog& catalog) {
  const bool allow = rule.starts_with('+');
  const std::string target = to_lower(rule.substr(1));
  if (target == "@all") {
    from_all_ = allow;
    rules_.clear();
    return {};
  }
  if (!is_known_target(target, catalog)) return fail("Unknown command or category name in ACL");

  if (rules_.empty()) forms_.assign(catalog.size(), from_all_ ? UINT8_MAX : 0);
  for (size_t command = 0; command < catalog.size(); ++command) {
    const uint8_t named = forms_named(target, catalog[command]);
    forms_[command] = allow ? forms_[command] | named : forms_[command] & ~named;
  }
  std::erase_if(rules_, [&](std::string_view earlier) { return covers_command(target, earlier.substr(1)); });
  rules_.push_back(rule.front() + target);
  return {};
}

std::vector<std::string> CommandRights::rules() const {
  std::vector<std::string> rules = {from_all_ ? "+@all" : "-@all"};
  rules.insert(rules.end(), rules_.begin(), rules_.end());
  return rules;
}

}  // namespace rankd::access
