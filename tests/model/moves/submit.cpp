// LB.SUBMIT, with all of its options.

#include <algorithm>

#include "model/moves/choices.h"
#include "model/moves/moves.h"
#include "model/moves/rows.h"
#include "model/moves/text.h"
#include "model/naive/groups.h"
#include "model/naive/scoring.h"

namespace rankd::model {
namespace {

struct Submission {
  Words command;
  Write write;
  std::optional<std::string> token;
  Groups groups;
  RowOptions row;
  std::optional<std::string> within;
  bool with_status = false;
  std::optional<size_t> most_passed;
};

Submission choose_submission(Trial& trial, const std::string& key, const Leaderboard& board) {
  const Options& options = board.options;
  Submission chosen{
      {}, {choose_member(trial), choose_score(trial, options.schema), options.mode, trial.model.stamp()}};
  Write& write = chosen.write;
  Words& command =
      chosen.command = {"LB.SUBMIT", key, write.member, choose_spelling(trial, options.schema, write.score)};
  if (trial.one_in(5)) append(command, {"MODE", join(write.mode = choose_mode(trial, options.schema), ",")});
  write.has_at = trial.one_in(2);
  if (write.has_at) append(command, {"AT", exact_time_text(write.time = choose_event_time(trial, options))});
  if (!options.has_window() && trial.one_in(3)) {
    const size_t size = trial.below(3) * 20;
    append(command, {"META", write.meta.emplace(size, 'a' + trial.below(26))});
  }
  if (board.declared && broken_rules(board, write).empty() && trial.one_in(3)) {
    append(command, {"ID", chosen.token.emplace(trial.pick<std::string>({"t", "u"}))});
  }
  if (board.is_kept(board.period_at(0, write.time))) {
    if (trial.one_in(5)) command.push_back(write.condition = trial.pick<std::string>({"NX", "XX"}));
    for (const Grouping& grouping : options.groupings) {
      if (!trial.one_in(3)) continue;
      append(command, {"GROUP", grouping.name,
                       chosen.groups[grouping.name] = trial.one_in(8) ? "" : choose_group(trial)});
    }
  }
  chosen.with_status = trial.one_in(2);
  if (chosen.with_status) command.emplace_back("WITHSTATUS");
  if (trial.one_in(3))
    append(command, {"WITHPASSED", std::to_string(chosen.most_passed.emplace(1 + trial.below(6)))});
  return chosen;
}

Outcome set_groups_and_write(Leaderboard& board, const Submission& submission) {
  const Write& write = submission.write;
  if (submission.groups.empty()) return apply_write(board, write);
  if (Leaderboard rehearsal = board; apply_write(rehearsal, write) != Outcome::kCounted)
    return apply_write(board, write);
  // An old event counts for the groups that it names, and then the member has its own again.
  const Groups returning = is_superseded(board, write) ? board.members[write.member].groups : Groups();
  for (const auto& [grouping, group] : submission.groups) set_group(board, write.member, grouping, group);
  const Outcome outcome = apply_write(board, write);
  for (const auto& [grouping, group] : returning) set_group(board, write.member, grouping, group);
  return outcome;
}

Words overtaken(const Board& before, const Board& after, const std::string& member, size_t most) {
  const Standings old_rows = before.standings();
  const Standings rows = after.standings();
  const size_t old_place = place_of(old_rows, member).value_or(old_rows.size());
  Words passed;
  for (size_t i = place_of(rows, member).value_or(rows.size()) + 1; i < rows.size() && passed.size() < most;
       ++i) {
    if (place_of(old_rows, rows[i]->first) < old_place) passed.push_back(rows[i]->first);
  }
  return passed;
}

// An entry that the cap drops takes its metadata along, and the groups that an ended period kept for it.
void show_as_dropped(const Leaderboard& board, const std::string& name, Entry& entry) {
  entry.meta.reset();
  for (const Grouping& grouping : board.options.groupings) entry.groups.erase(grouping.name);
  if (const auto member = board.members.find(name); member != board.members.end())
    entry.groups.insert(member->second.groups.begin(), member->second.groups.end());
}

// `entry` is what the write left before any cap applied.
std::string reply_row(Trial& trial, const Submission& submission, Board before, const Board& after,
                      const Entry& entry, const std::string& status) {
  const std::string& member = submission.write.member;
  if (before.entries.contains(member)) before.entries[member].groups = entry.groups;
  if (submission.within) {
    const auto group = entry.groups.find(*submission.within);
    before = group_board(before, *submission.within, group == entry.groups.end() ? "" : group->second);
  }
  const Board ranked = board_within(after, submission.within, member);
  Words extras = {rank_text(before, member, submission.row.style)};
  if (submission.with_status) extras.push_back(status);
  if (submission.most_passed)
    extras.push_back(array(overtaken(before, ranked, member, *submission.most_passed)));
  return row_text(trial, after.schema, {member, entry}, rank_text(ranked, member, submission.row.style),
                  submission.row, extras);
}

}  // namespace

void submit(Trial& trial, const std::string& key) {
  Leaderboard& board = trial.model.find_or_make(key);
  Submission submission = choose_submission(trial, key, board);
  Write& write = submission.write;
  Words& command = submission.command;
  Member& member = board.members[write.member];
  const bool is_retry = submission.token && member.tokens.contains(*submission.token);
  if (is_retry && !write.has_at) write.time = member.tokens[*submission.token];
  const Board before = board.read_at(0, write.time);
  submission.row = choose_row_options(trial, before, command);
  submission.within = choose_within(trial, before, command);

  if (!is_retry) {
    const Words errors = reasons_to_refuse(board, write);
    if (!errors.empty()) return trial.check(command, refusal(errors));
  }
  const Outcome outcome = is_retry ? Outcome::kSkipped : set_groups_and_write(board, submission);
  if (submission.token && !is_retry) member.tokens[*submission.token] = board.now;

  const Board uncapped = board.read_at(0, write.time);
  const Entry* entry = uncapped.find(write.member);
  board.tidy();
  if (entry == nullptr && outcome == Outcome::kSkipped) {
    trial.check(command, "nil");
  } else if (!board.is_kept(board.period_at(0, write.time)) && submission.with_status && !is_retry) {
    trial.check(command, "[* late*]");
  } else if (entry == nullptr || !board.is_kept(board.period_at(0, write.time))) {
    trial.check(command, "[*]");  // The row of a write that its first kind has no place for is not specified.
  } else {
    const Entry* old = before.find(write.member);
    std::string status = old == nullptr ? "added" : old->score == entry->score ? "unchanged" : "changed";
    // In a bucket that has not begun, the status is about what the window will show then.
    if (board.options.kind(0).window > 0 && board.period_at(0, write.time) > board.current(0))
      status = "*changed";
    if (outcome == Outcome::kSkipped) status = is_retry ? "duplicate" : "skipped";
    const Board after = board.read_at(0, write.time);
    Entry written = *entry;
    if (after.find(write.member) == nullptr) show_as_dropped(board, write.member, written);
    trial.check(command, reply_row(trial, submission, before, after, written, status));
  }
  trial.model.tidy(key);
}

}  // namespace rankd::model
