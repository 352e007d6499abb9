#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/budget.h"
#include "rankd/leaderboard/options.h"

namespace rankd::leaderboard {

class GroupBoards;
class Leaderboard;

// One of a leaderboard's boards, as the text after the `@` of a key names it:
//
//   week:-1              the board of a period
//   guild                a team board, here of the current period of the first kind
//   week:-1/guild=red    a group's board
//   guild=red@mark:-1    the same as it stood at a mark
struct Part {
  PeriodId period;
  std::optional<uint8_t> grouping;
  std::optional<std::string_view> group;
  std::optional<int64_t> mark = std::nullopt;
  bool has_number = false;  // whether the text said which period of its kind

  bool is_team_board() const { return grouping && !group; }
};

// Which sorts of names with an `@` a board's options give a meaning to.
struct PartKinds {
  bool any() const { return boards || marks || stream; }

  bool boards = false;  // those of periods, groups and teams
  bool marks = false;
  bool stream = false;
};
PartKinds part_kinds(const Options& options);

// Whether the leaderboard has a board or a stream by that name, with or without entries.
bool has_part(const Leaderboard& leaderboard, std::string_view text);

// A board's groupings are those of `GROUPS`, and then a league's `tier` and `cohort`.
size_t count_groupings(const Options& options);
const Grouping& grouping_at(const Options& options, uint8_t grouping);
// Ignores letter case. The error lists the groupings that there are.
Result<uint8_t> find_grouping(const Options& options, std::string_view name);
// The same, but it also refuses a league's groupings in a period that is no round.
Result<uint8_t> find_grouping(const Options& options, std::string_view name, PeriodId period);

// Whether the text begins with a kind of period or one of these groupings, as a part's name does and
// `example.com` does not.
bool looks_like_part(const Options& options, std::string_view text);
// Refuses a period or a grouping that the leaderboard does not have.
Result<Part> parse_part(const Leaderboard& leaderboard, std::string_view text);
// Null if no member of a group has been ranked in that period.
const GroupBoards* find_group_boards(const Leaderboard& leaderboard, PeriodId period, uint8_t grouping);
// Null if the part has no board now.
const ranking::Board* find_board(const Leaderboard& leaderboard, const Part& part);
// Readies the part's board for its readers, and returns whether that is done.
bool prepare_part(const Leaderboard& leaderboard, const Part& part, Budget& budget);

// The member's group in that period; empty if it has none.
std::string find_group(const Leaderboard& leaderboard, PeriodId period, uint8_t grouping,
                       std::string_view member);
// The same in the part's period, and at its mark if it has one.
std::string find_group(const Leaderboard& leaderboard, const Part& part, uint8_t grouping,
                       std::string_view member);
// The numbers that the features keep about a member that has an entry there, each feature's in turn.
std::vector<double> find_numbers(const Leaderboard& leaderboard, const Part& part, std::string_view member);

}  // namespace rankd::leaderboard
