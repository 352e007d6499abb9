#pragma once

#include <optional>
#include <string_view>

#include "rankd/ranking/mode.h"

namespace rankd::leaderboard {

// NX, XX, GT and LT.
struct Conditions {
  bool only_new = false;
  bool only_existing = false;
  bool only_greater = false;
  bool only_less = false;

  bool admit(bool exists) const { return exists ? !only_new : !only_existing; }
  friend bool operator==(const Conditions&, const Conditions&) = default;
};

// A score write as it was sent: one LB.SUBMIT, ZINCRBY or pair of a ZADD.
struct Submission {
  std::string_view member;
  const ranking::Score& score;
  const ranking::Mode& mode;
  Conditions conditions = {};
  std::optional<Nanos> at = {};  // without it, the write is stamped
  std::optional<std::string_view> meta = {};
};

// What a submission does to one board.
struct Outcome {
  enum Kind : uint8_t {
    kSkipped,   // by NX or XX
    kHeldBack,  // by GT or LT
    kAdded,
    kScoreChanged,
    kScoreKept,
  };

  bool passed_conditions() const { return kind != kSkipped && kind != kHeldBack; }

  Kind kind = kSkipped;
  ranking::Entry entry;  // as it is afterwards; of use only if the write passed its conditions
};

}  // namespace rankd::leaderboard
