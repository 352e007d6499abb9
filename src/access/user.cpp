#include "rankd/access/user.h"

#include "rankd/base/text.h"

namespace rankd::access {

Status User::apply(std::string_view rule, const Catalog& catalog) {
  if (rule.empty()) return {};
  RANKD_TRY(apply_by_sign(rule, catalog));
  unrestricted_ = commands_.allows_all() && keys_.allow_all() && channels_.allow_all();
  return {};
}

Status User::apply_by_sign(std::string_view rule, const Catalog& catalog) {
  const std::string_view rest = rule.substr(1);
  switch (rule.front()) {
    case '>':
      return passwords_.add(Passwords::hash_of(rest));
    case '<':
      return passwords_.remove(Passwords::hash_of(rest));
    case '#':
      return passwords_.add(rest);
    case '!':
      return passwords_.remove(rest);
    case '~':
    case '%':
      return add_keys(rule);
    case '&':
      return add_channels(rest);
    case '+':
    case '-':
      return commands_.apply(rule, catalog);
    case '(':
      return fail("Selectors are not supported; make a second user instead");
    default:
      return apply_word(to_lower(rule), catalog);
  }
}

Status User::apply_word(std::string_view word, const Catalog& catalog) {
  if (word == "allkeys") return keys_.add("*", kReadWrite);
  if (word == "allchannels") return channels_.add("*", kReadWrite);
  if (word == "allcommands") return commands_.apply("+@all", catalog);
  if (word == "nocommands") return commands_.apply("-@all", catalog);
  // Redis writes these into its files. They concern features that rankd lacks.
  if (word == "sanitize-payload" || word == "skip-sanitize-payload" || word == "clearselectors") return {};

  if (word == "on" || word == "off") {
    on_ = word == "on";
  } else if (word == "nopass" || word == "resetpass") {
    passwords_.reset(word == "nopass");
  } else if (word == "resetkeys") {
    keys_.clear();
  } else if (word == "resetchannels") {
    channels_.clear();
  } else if (word == "reset") {
    *this = User(name_);
  } else {
    return fail("Syntax error");
  }
  return {};
}

// Takes `~glob`, or `%R~glob`, `%W~glob` or `%RW~glob`.
Status User::add_keys(std::string_view rule) {
  const size_t tilde = rule.find('~');
  if (tilde == std::string_view::npos) return fail("Syntax error");
  const std::string letters = tilde == 0 ? "rw" : to_lower(rule.substr(1, tilde - 1));
  if (letters.empty() || letters.find_first_not_of("rw") != std::string::npos) return fail("Syntax error");
  if (keys_.allow_all() && rule != "~*") {
    return fail(
        "Adding a pattern after the * pattern (or the 'allkeys' flag) is not valid and does not have any "
        "effect. Try 'resetkeys' to start with an empty list of patterns");
  }
  const bool reads = letters.find('r') != std::string::npos;
  const bool writes = letters.find('w') != std::string::npos;
  return keys_.add(rule.substr(tilde + 1), reads && writes ? kReadWrite : reads ? kReading : kWriting);
}

Status User::add_channels(std::string_view glob) {
  if (channels_.allow_all() && glob != "*") {
    return fail(
        "Adding a pattern after the * pattern (or the 'allchannels' flag) is not valid and does not have any "
        "effect. Try 'resetchannels' to start with an empty list of channels");
  }
  return channels_.add(glob, kReadWrite);
}

std::vector<std::string> User::key_rules() const {
  std::vector<std::string> rules;
  for (const Patterns::Pattern& pattern : keys_.list()) {
    const char* const sign = pattern.use == kReadWrite ? "~" : pattern.use == kReading ? "%R~" : "%W~";
    rules.push_back(sign + pattern.glob);
  }
  return rules;
}

std::vector<std::string> User::channel_rules() const {
  std::vector<std::string> rules;
  for (const Patterns::Pattern& pattern : channels_.list()) rules.push_back('&' + pattern.glob);
  return rules;
}

std::vector<std::string> User::rules() const {
  std::vector<std::string> rules = {on_ ? "on" : "off"};
  const auto append = [&](const std::vector<std::string>& more) {
    rules.insert(rules.end(), more.begin(), more.end());
  };
  if (passwords_.accept_any()) rules.emplace_back("nopass");
  for (const std::string& hash : passwords_.hashes()) rules.push_back('#' + hash);
  append(key_rules());
  if (!channels_.allow_all()) rules.emplace_back("resetchannels");
  append(channel_rules());
  append(commands_.rules());
  return rules;
}

}  // namespace rankd::access
