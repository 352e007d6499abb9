#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"

namespace rankd::access {

// The ways into one user. Only the SHA-256 of each password is kept. At first there is no way in.
class Passwords {
 public:
  static constexpr size_t kMaxCount = 1000;

  // A hash is 64 hexadecimal digits in lower case.
  static std::string hash_of(std::string_view password);

  Status add(std::string_view hash);
  Status remove(std::string_view hash);
  // Forgets the passwords, after which either every guess is accepted or none is.
  void reset(bool accept_any);

  // The time that this takes does not depend on how near the guess is.
  bool accept(std::string_view guess) const;
  bool accept_any() const { return accept_any_; }
  const std::vector<std::string>& hashes() const { return hashes_; }

 private:
  std::vector<std::string> hashes_;
  bool accept_any_ = false;
};

// That many hexadecimal digits from the system's secure source of randomness.
std::string random_password(size_t digits);

}  // namespace rankd::access
