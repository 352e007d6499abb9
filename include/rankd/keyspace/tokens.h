#pragma once

#include <string>

#include "rankd/keyspace/options.h"

namespace rankd::keyspace {

// The `ID` tokens that one key has seen, oldest first.
class Tokens {
 public:
  static constexpr size_t kMaxToken = 256;

  // A token belongs to a member, so its id is made of both.
  static std::string id(std::string_view member, std::string_view token);

  bool is_spent(std::string_view id, Nanos now) const;
  void spend(std::string_view id, Nanos time);

  // kForever if there are none.
  Nanos next_expiry() const;
  void forget_oldest() { used_.erase(used_.first()); }

  // Each entry has an id for its member, and its time of first use for its word.
  const ranking::Index& used() const { return used_; }

  Nanos lifetime = 0;

 private:
  Nanos expiry(ranking::Cursor token) const;

  ranking::Index used_{{.words = 1, .ordered = 1, .scored = 1}};
};

}  // namespace rankd::keyspace
