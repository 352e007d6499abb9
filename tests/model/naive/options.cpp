#include "model/naive/options.h"

#include <algorithm>

namespace rankd::model {

bool Options::has_window() const {
  return std::ranges::any_of(kinds, [](const Kind& each) { return each.window > 0; });
}

int64_t Options::periods_kept(const Kind& of) const {
  if (keep_by_kind.empty()) return keep;
  return keep_by_kind.contains(of.name) ? keep_by_kind.at(of.name) : 0;
}

std::vector<Grouping> Options::groupings_of(size_t kind_index) const {
  std::vector<Grouping> all = groupings;
  if (is_league() && kind_index == 0) all.insert(all.end(), {{"tier"}, {"cohort"}});
  return all;
}

bool Options::contradict() const {
  const auto cannot_be_totalled = [&](const Grouping& grouping) {
    return (grouping.counted > 0 && !schema.is_exact()) ||
           (grouping.counted == Grouping::kEveryone && schema.fields.front().ascending);
  };
  return (cap > 0 && (has_window() || history || is_league())) ||  //
         (idle && has_periods()) ||                                //
         (attempts && kind(0).window > 0) ||                       //
         (opens && closes && *closes <= *opens) ||                 //
         (season && !opens) ||                                     //
         (is_league() && (!kind(0).is_dated() || grace != 0)) ||   //
         std::ranges::any_of(groupings, cannot_be_totalled);
}

}  // namespace rankd::model
