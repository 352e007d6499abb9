#pragma once

#include <map>
#include <vector>

#include "rankd/base/reclaimer.h"
#include "rankd/leaderboard/change.h"
#include "rankd/ranking/name_table.h"

namespace rankd::leaderboard {

// How many of its `ATTEMPTS` each member has spent, in each period of the first kind. The counts are
// apart from the boards, since they outlast a member's entry.
class Attempts {
 public:
  int64_t spent(int64_t period, std::string_view member) const;
  // The periods in which anybody has spent any, oldest first.
  std::vector<int64_t> periods() const;
  // Null if nobody has spent any in that period.
  const ranking::Index* members(int64_t period) const;
  bool knows(std::string_view member) const;
  bool empty() const { return periods_.empty(); }
  size_t bytes() const;

  void apply(const change::SetAttempts& change);
  void rename(std::string_view member, std::string_view name);
  void forget(std::string_view member);
  void drop_before(int64_t period, Reclaimer& reclaimer);

  Status describe(const Emit& emit) const;

 private:
  using Counts = ranking::NameTable<1>;

  std::map<int64_t, Counts> periods_;  // none is empty
};

}  // namespace rankd::leaderboard
