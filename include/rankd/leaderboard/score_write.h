#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rankd/leaderboard/history/remembered_write.h"
#include "rankd/leaderboard/leaderboard.h"
#include "rankd/leaderboard/submission.h"

namespace rankd::leaderboard {

// The part of a submission that falls to one board, or to one bucket of a window.
struct Step {
  Step(PeriodId period, std::string_view member) : put{period, member} {}

  // Decides it for a board, which is null if it is not there yet. The write's time is `time`.
  Status plan(const ranking::Board* board, const ranking::Schema& schema, const Submission& submission,
              Nanos time);

  change::Put put;  // its entry is the one that the member will have
  bool changes = false;
  Outcome::Kind kind = Outcome::kSkipped;
  std::optional<ranking::Lookup> lookup;  // saves looking for the member again
};

// All that one write will do to a leaderboard. It is decided in full before any of it is done, so a
// refusal by one period or rule is a refusal for all, and changes nothing.
struct ScoreWrite {
  // The leaderboard must have caught up with `now`, which is also the write's stamp.
  static Result<ScoreWrite> plan(const Leaderboard& leaderboard, const Submission& submission, Nanos now);
  // For LB.META, which sets the metadata in the current period of each kind that has the member.
  static Result<ScoreWrite> plan_meta(const Leaderboard& leaderboard, std::string_view member,
                                      std::string_view meta, Nanos now);
  // For a remembered write of either sort. It met the board's rules when it came, so none is checked.
  static Result<ScoreWrite> plan_again(const Leaderboard& leaderboard, std::string_view member,
                                       RememberedWrite write);

  Outcome outcome;  // in the first kind of period
  std::optional<change::Seat> seat;
  std::vector<Step> steps;
  std::vector<change::SetMeta> metas;
  std::optional<change::SetAttempts> attempt;
  std::optional<change::Touch> touch;
  std::string record;  // for the history; empty if it is not remembered
};

// Refuses the pairs of a ZADD if any of them would be refused when its turn came, so that none is made.
Status check_pairs(const Leaderboard& leaderboard,
                   std::span<const std::pair<std::string_view, ranking::Score>> pairs,
                   const Conditions& conditions, Nanos now);

}  // namespace rankd::leaderboard
