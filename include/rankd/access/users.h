#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/access/user.h"
#include "rankd/config/settings.h"

namespace rankd::access {

inline constexpr std::string_view kDefaultUser = "default";

// Every user that a server has. There is always one named `default`, as which connections begin. A method
// that returns an error has changed nothing, and no error shows a password.
class Users {
 public:
  static constexpr size_t kMaxCount = 100'000;
  static constexpr size_t kMaxNameBytes = 1024;

  // At first there is only the default user, who needs no password and may do everything.
  explicit Users(Catalog catalog);

  const Catalog& catalog() const { return catalog_; }
  const UserRef& default_user() const { return default_user_; }
  // Null if there is no such user.
  UserRef find(std::string_view name) const;
  // Null unless there is such a user, it is on, and it takes the password.
  UserRef authenticate(std::string_view name, std::string_view password) const;
  // In order of name.
  std::vector<UserRef> list() const;

  // Applies the rules to a user, who is made if need be.
  Status set(std::string_view name, std::span<const std::string_view> rules);
  // Says whether there was such a user. It must not be the default one.
  bool remove(std::string_view name);
  // Makes this the default user's only password. The empty text means that it needs none.
  void set_default_password(std::string_view password);

  // Replaces all users. One whose name stays is changed in place, so its sessions go on under the new
  // rights. `requirepass` is the default user's password, unless a definition says what its passwords are.
  Status define(std::span<const config::UserRules> definitions, std::string_view requirepass);
  // What define() needs to bring these users back.
  std::vector<config::UserRules> definitions() const;
  // Whether the default user is just what define() makes of `requirepass` alone.
  bool default_follows(std::string_view requirepass) const;

 private:
  Result<User> defined_by(const config::UserRules& definition, std::string_view requirepass) const;
  User plain_default(std::string_view requirepass) const;
  void put(User user);

  Catalog catalog_;
  std::map<std::string, std::shared_ptr<User>, std::less<>> by_name_;
  UserRef default_user_;
};

}  // namespace rankd::access
