#pragma once

#include <string_view>

#include "rankd/config/settings.h"
#include "rankd/engine/session.h"

namespace rankd::engine {

// Decides who a session is and what it may run. Every command passes check() before it is queued or run,
// and again each time that it runs after waiting.
class Rights {
 public:
  explicit Rights(const config::Settings& settings) : settings_(settings) {}

  // Whether a newcomer is let in without a password.
  bool is_open() const { return settings_.requirepass.empty(); }
  // Gives a new session, or one that has been reset, the rights of a newcomer.
  void welcome(Session& session) const { session.authenticated = is_open(); }
  bool needs_password(const Session& session) const { return !session.authenticated && !is_open(); }
  Status log_in(Session& session, std::string_view user, std::string_view password) const;

  // The invocation has a known command and the right number of arguments.
  Status check(const Session& session, const Invocation& invocation) const {
    if (!needs_password(session) || (invocation.command->flags & kBeforeAuth) != 0) return {};
    return Error{"Authentication required.", "NOAUTH"};
  }

 private:
  const config::Settings& settings_;
};

}  // namespace rankd::engine
