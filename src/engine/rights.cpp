#include "rankd/engine/rights.h"

namespace rankd::engine {
namespace {

// Takes a time that depends on the guess alone. `password` is not empty.
bool is_password(std::string_view guess, std::string_view password) {
  volatile size_t difference = guess.size() ^ password.size();
  for (size_t i = 0; i < guess.size(); ++i) {
    difference = difference | static_cast<unsigned char>(guess[i] ^ password[i % password.size()]);
  }
  return difference == 0;
}

}  // namespace

Status Rights::log_in(Session& session, std::string_view user, std::string_view password) const {
  if (user != "default" || !(is_open() || is_password(password, settings_.requirepass))) {
    return Error{"invalid username-password pair or user is disabled.", "WRONGPASS"};
  }
  session.authenticated = true;
  return {};
}

}  // namespace rankd::engine
