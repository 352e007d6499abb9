#pragma once

#include <algorithm>
#include <optional>

#include "rankd/base/budget.h"
#include "rankd/leaderboard/durations.h"
#include "rankd/leaderboard/outline.h"

namespace rankd::leaderboard::matches {

// How far back something is remembered. Whether it still counts goes by its clock alone, never by whether it
// has been freed yet, so every server answers alike.
class Retention {
 public:
  explicit Retention(Nanos duration) : duration_(duration) {}

  bool holds(Nanos clock, Nanos now) const { return now < expiry(clock); }
  Nanos expiry(Nanos clock) const {
    return clock <= forgotten_until_ ? kLongAgo : later_by(clock, duration_);
  }
  // A longer duration brings nothing back. While nothing is held, a snapshot may still be about to load some.
  void set_duration(Nanos duration, Nanos now, bool holds_anything) {
    if (holds_anything) forgotten_until_ = std::max(forgotten_until_, now - duration_);
    duration_ = duration;
  }

 private:
  Nanos duration_;
  Nanos forgotten_until_ = kLongAgo;
};

// The `ID` tokens of a board's matches. Unlike that of a score write, such a token belongs to no member, and
// remembers the id that its match was given.
class MatchTokens {
 public:
  explicit MatchTokens(Nanos lifetime) : retention_(lifetime) {}

  // None unless the token was spent within its lifetime.
  std::optional<change::SpendMatchToken> find(std::string_view token, Nanos now) const;
  size_t bytes() const { return spent_.bytes(); }
  Nanos next_expiry() const;
  void outline(Nanos now, Outline& outline) const;

  void spend(const change::SpendMatchToken& token);
  void set_lifetime(Nanos lifetime, Nanos now) { retention_.set_duration(lifetime, now, !spent_.empty()); }
  void tidy(Nanos now, Budget& budget);

 private:
  static change::SpendMatchToken read(ranking::Cursor row);

  ranking::Index spent_{{.words = 2, .ordered = 1, .scored = 1}};  // the time, and the id
  Retention retention_;
};

}  // namespace rankd::leaderboard::matches
