// The moves about what a board keeps for a member beside its entries: groups, attempts, tier and history.

#include "model/moves/choices.h"
#include "model/moves/moves.h"
#include "model/moves/rows.h"
#include "model/moves/text.h"
#include "model/naive/groups.h"
#include "model/naive/league.h"
#include "model/naive/scoring.h"
#include "rankd/base/text.h"

namespace rankd::model {
namespace {

std::string groups_reply(const Leaderboard& board, const Member& member) {
  Words pairs;
  for (const Grouping& grouping : board.options.groupings) {
    append(pairs,
           {grouping.name, member.groups.contains(grouping.name) ? member.groups.at(grouping.name) : "nil"});
  }
  if (board.options.is_league()) {
    const auto seat = member.seats.find(board.current(0).number);
    append(pairs, {"tier", seat == member.seats.end() ? "*" : board.options.tiers[member.tier].name});
    append(pairs, {"cohort", seat == member.seats.end() ? "nil" : seat->second.cohort});
  }
  return array(pairs);
}

std::string league_reply(const Leaderboard& board, const std::string& name, Period round) {
  const Member& member = board.members.at(name);
  const std::vector<Tier>& tiers = board.options.tiers;
  if (!member.seats.contains(round.number)) {
    return board.has_ended(round) ? "nil"
                                  : array({tiers[member.tier].name, "nil", "nil", integer(0), "stay"});
  }
  const Seat& seat = member.seats.at(round.number);
  const Board cohort = group_board(board.read(round), "cohort", seat.cohort);
  return array(
      {tiers[seat.tier].name, seat.cohort, rank_text(cohort, name, "STRICT"), integer(cohort.entries.size()),
       board.has_ended(round) ? seat.move : move_for(board.options, seat.tier, cohort.standings(), name)});
}

void check_history(Trial& trial, const std::string& key, const Leaderboard& board, const std::string& name) {
  Words rows;
  for (const RememberedWrite& remembered : board.members.at(name).history) {
    const Write& write = remembered.write;
    rows.insert(rows.begin(),
                array({integer(remembered.id), board.options.schema.text(write.score),
                       to_lower(join(write.mode, ",")), instant(write.time), write.meta.value_or("nil")}));
  }
  Words command = {"LB.HISTORY", key, name};
  if (trial.one_in(3)) {
    const size_t count = 1 + trial.below(3);
    command.push_back(std::to_string(count));
    if (rows.size() > count) rows.resize(count);
  }
  trial.check_read(command, array(rows));
}

}  // namespace

void change_groups(Trial& trial, const std::string& key) {
  Leaderboard* board = trial.model.find(key);
  if (board == nullptr) return;
  const std::string member = choose_member(trial);
  Words command = {"LB.GROUP", key, member};
  const bool is_refused = board->options.groupings.empty() || trial.one_in(10);
  size_t changed = 0;
  for (const Grouping& grouping : board->options.groupings) {
    if (command.size() > 3 && trial.one_in(2)) continue;
    append(command, {grouping.name, trial.one_in(6) ? "" : choose_group(trial)});
    if (!is_refused && set_group(*board, member, grouping.name, command.back())) ++changed;
  }
  if (!is_refused) return trial.check(command, integer(changed));
  append(command,
         trial.pick<Words>(
             {{"planet", "mars"}, {"tier", "gold"}, {"guild", "a@b"}, {"guild", std::string(257, 'g')}}));
  trial.check(command, "ERR*");
}

void grant_attempts(Trial& trial, const std::string& key) {
  Leaderboard* board = trial.model.find(key);
  if (board == nullptr || !board->options.attempts) return;
  if (board->options.season && board->now < *board->options.opens) return;
  const std::string name = choose_member(trial);
  Member& member = board->members[name];
  const int64_t granted = trial.pick<int64_t>({1, 2, 20});
  // A grant is all the member's to spend, even if ATTEMPTS was lowered below what it had spent.
  int64_t& spent = member.attempts_spent[board->current(0).number];
  spent = std::min(spent, *board->options.attempts) - granted;
  trial.check({"LB.ATTEMPTS", key, name, "GRANT", std::to_string(granted)},
              integer(attempts_left(*board, member, board->now)));
}

void set_tier(Trial& trial, const std::string& key) {
  Leaderboard* board = trial.model.find(key);
  if (board == nullptr) return;
  const std::string name = choose_member(trial);
  if (!board->options.is_league() || trial.one_in(20))
    return trial.check({"LB.TIER", key, name, "tin"}, "ERR*");
  Member& member = board->members[name];
  const size_t tier = trial.below(board->options.tiers.size());
  const bool changes = member.tier != tier;
  member.tier = tier;
  if (changes && member.seats.contains(board->current(0).number)) give_seat(*board, member);
  trial.check({"LB.TIER", key, name, board->options.tiers[tier].name}, integer(changes));
}

void read_member_records(Trial& trial, const std::string& key, const std::string& name) {
  Leaderboard* board = trial.model.find(key);
  if (board == nullptr) return;
  const Options& options = board->options;
  const Member& member = board->members[name];
  if (!options.groupings_of(0).empty())
    trial.check_read({"LB.GROUP", key, name}, groups_reply(*board, member));
  if (options.attempts)
    trial.check_read({"LB.ATTEMPTS", key, name}, integer(attempts_left(*board, member, board->now)));
  if (options.history) check_history(trial, key, *board, name);
  if (!options.is_league()) return;
  const Period round = board->current(0);
  trial.check_read({"LB.LEAGUE", key, name}, league_reply(*board, name, round));
  const int64_t back = trial.pick<int64_t>({1, 1, 2});
  trial.check_read({"LB.LEAGUE", key + "@" + options.kinds[0].name + ":-" + std::to_string(back), name},
                   league_reply(*board, name, {0, round.number - back}));
}

}  // namespace rankd::model
