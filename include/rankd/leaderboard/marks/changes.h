#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "rankd/leaderboard/groups/stint.h"
#include "rankd/leaderboard/periods/period_kind.h"
#include "rankd/ranking/schema.h"

namespace rankd::leaderboard::change {

// Makes the marks those from `first` through `latest`, each numbered as the period that it begins. A later
// `latest` takes a mark of the boards as they stand. Any other begins afresh, with all marks like the
// present.
struct SetMarks {
  static constexpr bool kNeedsDerived = true;

  int64_t first = 0;  // `latest` + 1 if there is none
  int64_t latest = 0;
  static auto parts(auto& self) { return std::tie(self.first, self.latest); }
};

// Stops the time of a board that is being rebuilt, until the next SetMarks. Otherwise its windows could move
// and its periods go while it has no marks yet to remember them.
struct HoldTime {
  Nanos time = 0;
  static auto parts(auto& self) { return std::tie(self.time); }
};

// How a member stood at a mark, in a period in which it changed before the next. Only descriptions of a key
// have this, since a log has the changes themselves.
struct Recall {
  int64_t mark = 0;
  PeriodId period;
  std::string_view member;
  ranking::Entry entry;  // with no score if it had none
  std::optional<std::string_view> meta;
  std::vector<std::string_view> groups;
  std::vector<double> numbers;
  Stints stints;
  static auto parts(auto& self) {
    return std::tie(self.mark, self.period, self.member, self.entry.score, self.entry.time, self.meta,
                    self.groups, self.numbers, self.stints);
  }
};

}  // namespace rankd::leaderboard::change
