#include "model/naive/marks.h"

#include <algorithm>

namespace rankd::model {

int64_t number_of_mark(const Leaderboard& mark) {
  return mark.calendar.period_at(*mark.options.track->kind.unit, mark.now + 1);
}

std::string name_of_mark(const Leaderboard& mark) {
  return mark.calendar.name(*mark.options.track->kind.unit, number_of_mark(mark));
}

const Leaderboard* find_mark(const Leaderboard& board, const std::string& name) {
  for (size_t back = 1; back <= board.marks.size(); ++back) {
    const Leaderboard& mark = board.marks[board.marks.size() - back];
    // Any date within a week or a month names it too.
    const auto named = mark.calendar.parse(*mark.options.track->kind.unit, name);
    if (name == "-" + std::to_string(back) || (named.ok() && *named == number_of_mark(mark))) return &mark;
  }
  return nullptr;
}

void take_marks(Leaderboard& board, Nanos time) {
  if (!board.options.track) return;
  const calendar::Unit unit = *board.options.track->kind.unit;
  const int64_t last = board.calendar.period_at(unit, time);
  const int64_t first =
      std::max(board.calendar.period_at(unit, board.now), last - board.options.track->count) + 1;
  for (int64_t number = first; number <= last; ++number) {
    board.pass_time(board.calendar.start(unit, number) - 1);
    std::vector<Leaderboard> marks = std::exchange(board.marks, {});
    marks.push_back(board);
    board.marks = std::move(marks);
    tidy_marks(board);
  }
}

void tidy_marks(Leaderboard& board) {
  const int64_t kept = board.options.track ? board.options.track->count : 0;
  while (std::ssize(board.marks) > kept) board.marks.erase(board.marks.begin());
  for (auto& [name, member] : board.members)
    member.may_be_in_marks = kept > 0 && (member.may_be_in_marks || !member.entries.empty());
}

Board read_mark(const Leaderboard& board, const Leaderboard* mark, Period period, bool has_number) {
  Leaderboard then = mark != nullptr ? *mark : Leaderboard{board.calendar, board.now};
  then.options = board.options;
  for (auto& [name, member] : then.members) member.hidden = false;
  for (const auto& [name, member] : board.members) {
    if (member.hidden) then.members[name].hidden = true;
  }
  if (!has_number)
    period =
        board.period_at(period.kind, board.options.kind(period.kind).window > 0 ? then.now : then.now + 1);
  return then.read(period);
}

void erase_member(Leaderboard& board, const std::string& name) {
  board.members.erase(name);
  for (Leaderboard& mark : board.marks) erase_member(mark, name);
}

void swap_members(Leaderboard& board, const std::string& one, const std::string& other) {
  std::swap(board.members[one], board.members[other]);
  for (Leaderboard& mark : board.marks) swap_members(mark, one, other);
}

}  // namespace rankd::model
