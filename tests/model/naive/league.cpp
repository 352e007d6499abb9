#include "model/naive/league.h"

#include "model/naive/groups.h"

namespace rankd::model {

void give_seat(Leaderboard& board, Member& member) {
  const int64_t round = board.current(0).number;
  const size_t cohort = 1 + board.seats_given[{round, member.tier}]++ / board.options.cohort;
  member.seats[round] = {member.tier, board.options.tiers[member.tier].name + "-" + std::to_string(cohort)};
}

std::string move_for(const Options& options, size_t tier, const Standings& cohort,
                     const std::string& member) {
  const std::optional<size_t> place = place_of(cohort, member);
  if (!place) return "stay";
  const size_t going_up = (options.tiers[tier].up * cohort.size() + options.cohort - 1) / options.cohort;
  const size_t going_down = options.tiers[tier].down * cohort.size() / options.cohort;
  if (*place < going_up) return "up";
  return *place >= cohort.size() - going_down ? "down" : "stay";
}

void end_round(Leaderboard& board, int64_t round) {
  const Board whole = board.read({0, round});
  for (auto& [name, member] : board.members) {
    if (!member.seats.contains(round)) continue;
    Seat& seat = member.seats.at(round);
    seat.move =
        move_for(board.options, seat.tier, group_board(whole, "cohort", seat.cohort).standings(), name);
    if (seat.move == "up") ++member.tier;
    if (seat.move == "down") --member.tier;
  }
}

}  // namespace rankd::model
