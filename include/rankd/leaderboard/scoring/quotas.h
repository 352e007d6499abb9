#pragma once

#include <map>

#include "rankd/leaderboard/feature.h"
#include "rankd/leaderboard/scoring/period_finder.h"

namespace rankd::leaderboard {

// Cuts each rise down to what is left of the member's `QUOTA`, in the period that holds the write's time.
// A member has a note for each period in which it rose: when the note expires, and how much it has used.
//
// A missing note may be one that has expired. So the board also knows when each period loses its first note.
// From then on, nobody can begin a count for that period or an earlier one.
class Quotas final : public Feature {
 public:
  explicit Quotas(const Leaderboard& owner) : Feature(owner) {}
  static std::span<const Option> options();

  Status apply(const change::OpenQuota& change, Applying& applying);

  static Reach reach(const change::OpenQuota&, const VisitName&) { return Reach::kNamedRows; }

 private:
  Status check(const Draft& draft) const override;
  Status amend(const Draft& draft, Amendment& amendment) const override;
  Status plan(const Draft& draft, ScoreWrite& write) const override;
  size_t bytes() const override;
  void outline(Nanos now, Outline& outline) const override;

  // None if the write spends no quota.
  std::optional<NoteId> note_spent_by(const Draft& draft) const;
  bool may_have_forgotten(NoteId id, Nanos now) const;

  PeriodFinder periods_;
  std::map<NoteId, Nanos> first_expiries_;
};

}  // namespace rankd::leaderboard
