// The moves that change entries, other than LB.SUBMIT and the corrections.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/moves/choices.h"
#include "model/moves/moves.h"
#include "model/moves/text.h"
#include "model/naive/scoring.h"

namespace rankd::model {
namespace {

std::optional<Entry> first_kind_entry(Leaderboard& board, const std::string& member) {
  return board.shown(board.members[member].entries, board.current(0));
}

void zadd_pairs(Trial& trial, const std::string& key, size_t count) {
  Leaderboard board = trial.model.find_or_make(key);  // a copy, since one refused pair refuses them all
  const Schema& schema = board.options.schema;
  const std::string condition = count > 3 ? "" : trial.pick<std::string>({"", "", "NX", "XX", "GT", "LT"});
  const bool counts_changes = trial.one_in(2);
  Words command = {"ZADD", key};
  if (!condition.empty()) command.push_back(condition);
  if (counts_changes) command.emplace_back("CH");

  size_t counted = 0;
  Words errors;
  for (size_t i = 0; i < count; ++i) {
    const Write write{
        choose_member(trial), choose_score(trial, schema), {"SET"}, trial.model.stamp(), {}, condition};
    append(command, {choose_spelling(trial, schema, write.score), write.member});
    append(errors, reasons_to_refuse(board, write));
    const std::optional<Entry> old = first_kind_entry(board, write.member);
    apply_write(board, write);
    const std::optional<Entry> entry = first_kind_entry(board, write.member);
    if (entry && (!old || (counts_changes && old->score != entry->score))) ++counted;
  }
  if (errors.empty()) *trial.model.find(key) = board;
  trial.model.tidy(key);
  trial.check(command, errors.empty() ? integer(counted) : refusal(errors));
}

}  // namespace

void fill(Trial& trial, const std::string& key) {
  Leaderboard& board = trial.model.find_or_make(key);
  const Options& options = board.options;
  if (!options.has_window() && !options.is_contest()) return zadd_pairs(trial, key, trial.scenario.members);
  for (size_t i = 0; i < trial.scenario.members; ++i) {
    const Write write{choose_member(trial), choose_score(trial, options.schema), options.mode,
                      trial.model.stamp()};
    if (!reasons_to_refuse(board, write).empty()) continue;
    apply_write(board, write);
    if (options.cap > 0) board.tidy();
    trial.check({"LB.SUBMIT", key, write.member, options.schema.text(write.score)}, "[*]");
  }
  board.tidy();
}

void zadd(Trial& trial, const std::string& key) {
  zadd_pairs(trial, key, 1 + trial.below(trial.one_in(8) ? trial.scenario.members : 3));
}

void zincrby(Trial& trial, const std::string& key) {
  Leaderboard& board = trial.model.find_or_make(key);
  const Schema& schema = board.options.schema;
  const Write write{choose_member(trial), choose_score(trial, schema), {"ADD"}, trial.model.stamp()};
  Words command = {"ZINCRBY", key, choose_spelling(trial, schema, write.score), write.member};
  if (trial.one_in(4)) command = {"ZADD", key, "INCR", command[2], command[3]};
  if (const Words errors = reasons_to_refuse(board, write); !errors.empty())
    return trial.check(command, refusal(errors));
  apply_write(board, write);
  trial.check(command, schema.first_text(first_kind_entry(board, write.member).value().score));
  trial.model.tidy(key);
}

// Each of these numbers is close to a value of the field, but is not how a client prints that value.
void write_unholdable_number(Trial& trial, const std::string& key) {
  const Leaderboard* board = trial.model.find(key);
  if (board == nullptr || board->options.schema.fields.front().places <= 0) return;
  const Schema& schema = board->options.schema;
  Score score = choose_score(trial, schema);
  score.front() = 1 + trial.below(1000);
  const std::string first = schema.first_text(score);
  const std::string next_double = fmt::format("{:.17g}", std::nextafter(schema.first_as_double(score), 1e9));
  const auto wrong = trial.pick<std::string>({first + "1", first + "00000000000000000001", next_double});
  trial.check({"LB.SUBMIT", key, choose_member(trial), schema.text(score).replace(0, first.size(), wrong)},
              "ERR*");
}

void zrem(Trial& trial, const std::string& key) {
  Leaderboard& board = trial.model.find_or_make(key);
  Words command = {"ZREM", key};
  size_t removed = 0;
  for (size_t count = 1 + trial.below(3); count > 0; --count) {
    command.push_back(choose_member(trial));
    if (board.remove(board.members[command.back()])) ++removed;
  }
  trial.model.tidy(key);
  trial.check(command, integer(removed));
}

void hide_or_unhide(Trial& trial, const std::string& key) {
  Leaderboard& board = trial.model.find_or_make(key);
  Words hidden;
  for (const auto& [name, member] : board.members) {
    if (member.hidden) hidden.push_back(name);
  }
  const bool hides = hidden.size() <= trial.below(trial.scenario.members / 2);
  Words command = {hides ? "LB.HIDE" : "LB.UNHIDE", key};
  size_t changed = 0;
  for (size_t count = 1 + trial.below(2); count > 0; --count) {
    command.push_back(hides || trial.one_in(4) ? choose_member(trial) : trial.pick(hidden));
    if (std::exchange(board.members[command.back()].hidden, hides) != hides) ++changed;
  }
  trial.model.tidy(key);
  trial.check(command, integer(changed));
}

void set_meta(Trial& trial, const std::string& key) {
  Leaderboard* board = trial.model.find(key);
  if (board == nullptr || board->options.has_periods() || board->options.history) return;
  const std::string member = choose_member(trial);
  const size_t size = trial.below(3) * 100;
  const std::string meta(size, 'A' + trial.below(26));
  EntriesByPeriod& entries = board->members[member].entries;
  for (auto& [period, entry] : entries) entry.meta = meta;
  trial.check({"LB.META", key, member, meta}, integer(entries.size()));
}

void remove_range(Trial& trial, const std::string& key) {
  Leaderboard* board = trial.model.find(key);
  if (board == nullptr) return;
  if (board->options.has_periods() || board->is_final({})) {
    return trial.check(
        trial.pick<Words>(
            {{"ZPOPMAX", key}, {"ZREMRANGEBYRANK", key, "0", "0"}, {"ZUNIONSTORE", key, "1", "a"}}),
        "ERR*");
  }
  const Board whole = *trial.model.read(key);
  Standings rows = whole.as_zrange();
  const bool pops = trial.one_in(2);
  const bool from_the_end = pops && trial.one_in(2);
  if (from_the_end) std::reverse(rows.begin(), rows.end());
  const size_t first = pops ? 0 : trial.below(rows.size() + 1);
  const size_t count = 1 + trial.below(trial.scenario.members / 3);
  Words removed;
  for (size_t i = first; i < first + count && i < rows.size(); ++i) {
    append(removed, {rows[i]->first, whole.schema.first_text(rows[i]->second.score)});
    board->remove(board->members[rows[i]->first]);
  }
  trial.model.tidy(key);
  if (pops)
    return trial.check({from_the_end ? "ZPOPMAX" : "ZPOPMIN", key, std::to_string(count)}, array(removed));
  trial.check({"ZREMRANGEBYRANK", key, std::to_string(first), std::to_string(first + count - 1)},
              integer(removed.size() / 2));
}

}  // namespace rankd::model
