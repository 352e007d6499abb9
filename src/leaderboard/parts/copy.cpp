#include "rankd/leaderboard/parts/copy.h"

#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {

Options options_of_copy(const Leaderboard& owner, const Part& part) {
  const Options& own = owner.options();
  Options options =
      part.is_team_board() ? Options(grouping_at(own, *part.grouping).team_schema(*own.schema)) : own.plain();
  for (const auto& feature : owner.features()) feature->add_options_of_copy(part, options);
  return options;
}

void outline_copy(const Leaderboard& owner, const Part& part, Outline& outline) {
  const Part whole{.period = part.period, .mark = part.mark};
  // Time may drop the period, or change all the entries of a window.
  outline.require([&periods = owner.periods(), period = part.period, is_past = part.mark.has_value()] {
    if (is_past) return true;
    return periods.window(period.kind) != nullptr ? periods.current(period.kind) == period
                                                  : periods.keeps(period);
  });
  const FindBoard board = [&owner, whole, grouping = part.grouping,
                           group = std::optional<std::string>(part.group)] {
    return find_board(owner, {whole.period, grouping, group, whole.mark});
  };
  if (part.is_team_board()) return outline_entries({}, board, board, outline);
  outline_hidden_members(owner, outline);
  for (const auto& feature : owner.features()) feature->outline_copy(part, board, outline);
  outline_entries(
      {}, board, [&owner, whole] { return find_board(owner, whole); }, outline);
}

}  // namespace rankd::leaderboard
