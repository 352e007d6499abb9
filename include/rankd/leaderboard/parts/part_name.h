#pragma once

#include <string_view>

#include "rankd/base/key_name.h"
#include "rankd/leaderboard/periods/period_kind.h"

namespace rankd::leaderboard {

inline bool names_period(const PartName& name) { return name.period && PeriodKind::parse(name.kind()).ok(); }

// The pieces of what follows an `@`, where one word alone is a grouping unless it is a kind of period.
inline PartName read_part_name(std::string_view text) {
  const PartName name = PartName::parse(text);
  return name.is_one_word() && !names_period(name) ? name.as_grouping() : name;
}

}  // namespace rankd::leaderboard
