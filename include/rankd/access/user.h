#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/access/command_rights.h"
#include "rankd/access/passwords.h"
#include "rankd/access/patterns.h"

namespace rankd::access {

// A name, the ways to log in under it, and what it may do. A new user is off, and may do nothing.
class User {
 public:
  explicit User(std::string name) : name_(std::move(name)) {}

  // Takes one rule of Redis's ACL. The error does not repeat the rule, which may be a password.
  Status apply(std::string_view rule, const Catalog& catalog);

  const std::string& name() const { return name_; }
  // Only a user that is on can log in. Turning it off does not affect those who already have.
  bool is_on() const { return on_; }
  // Whether it can be used without a password.
  bool is_open() const { return on_ && passwords_.accept_any(); }
  // Whether it may do everything, so that its commands need no check at all.
  bool unrestricted() const { return unrestricted_; }

  const Passwords& passwords() const { return passwords_; }
  const CommandRights& commands() const { return commands_; }
  const Patterns& keys() const { return keys_; }

  // A subscription to a pattern needs that very pattern among the user's.
  bool may_use_channel(std::string_view name, bool is_pattern) const {
    return is_pattern ? channels_.allow_all() || channels_.contain(name) : channels_.allow(name, kReadWrite);
  }

  // Rules that make a new user into this one, with passwords as hashes.
  std::vector<std::string> rules() const;
  std::vector<std::string> key_rules() const;
  std::vector<std::string> channel_rules() const;

 private:
  Status apply_by_sign(std::string_view rule, const Catalog& catalog);
  Status apply_word(std::string_view word, const Catalog& catalog);
  Status add_keys(std::string_view rule);
  Status add_channels(std::string_view glob);

  std::string name_;
  bool on_ = false;
  bool unrestricted_ = false;
  Passwords passwords_;
  CommandRights commands_;
  Patterns keys_;
  Patterns channels_;
};

// How a session holds its user. It always shows the present rights, and none once the user is removed.
using UserRef = std::shared_ptr<const User>;

}  // namespace rankd::access
