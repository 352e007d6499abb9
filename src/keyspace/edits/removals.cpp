#include "rankd/keyspace/edits/removals.h"

#include <algorithm>

#include "rankd/keyspace/edits/telling.h"
#include "rankd/leaderboard/removal.h"

namespace rankd::keyspace {
namespace {

bool knows_only_ranked_members(const Edit& edit) {
  const ranking::Index* const hidden = edit.board().hidden();
  if (hidden != nullptr && !hidden->empty()) return false;
  const Leaderboard* const board = edit.leaderboard();
  return board == nullptr || std::none_of(board->features().begin(), board->features().end(),
                                          [](const auto& feature) { return feature->outlasts_entries(); });
}

}  // namespace

size_t Removal::steps(const Edit& edit) const {
  return edit.leaderboard() != nullptr ? members_.size() * count_open_boards(edit.leaderboard()->periods())
                                       : 0;
}

bool Removal::plan(const Edit& edit, Budget& budget) {
  if (edit.leaderboard() == nullptr) return true;
  const size_t open_boards = count_open_boards(edit.leaderboard()->periods());
  if (open_boards != open_boards_) *this = Removal(members_);
  open_boards_ = open_boards;
  for (; planned_ < members_.size(); ++planned_, budget.spend(1 + static_cast<int64_t>(open_boards))) {
    if (budget.spent()) return false;
    const std::string_view member = members_[planned_];
    leaderboard::Changes changes = plan_removal(*edit.leaderboard(), member, edit.now());
    if (!changes.empty() && found_.insert(member).second) plans_.emplace_back(member, std::move(changes));
  }
  return true;
}

size_t Removal::commit(Edit& edit) const {
  size_t removed = plans_.size();
  // A plain board needs no plan.
  for (const std::string_view member : edit.leaderboard() == nullptr ? members_ : Texts()) {
    if (!edit.board().find(member)) continue;
    edit.commit(change::Erase{member});
    ++removed;
  }
  // Those that stand for many periods come last, since any other change would have to wait for them.
  for (const bool many : {false, true}) {
    for (const auto& [member, changes] : plans_) {
      for (const leaderboard::BoardChange& change : changes) {
        if (std::holds_alternative<change::EraseEntries>(change) == many) edit.commit(change);
      }
      if (!many) tell_correction(edit, member, "removed");
    }
  }
  // A board that nobody declared goes with its last entry, and so must know now whether it has one.
  const Leaderboard* const board = edit.leaderboard();
  if (board != nullptr && !board->options().declared &&
      board->stored_members() <= plans_.size() * open_boards_) {
    Budget unlimited = Budget::unlimited();
    edit.database().contents().go_on_erasing(edit.name(), unlimited);
  }
  edit.finish();
  return removed;
}

void erase_range(Edit& edit, ranking::Range positions) {
  if (positions.size() == 0) return;
  const leaderboard::Narrator* const narrator = narrator_of(edit);
  const bool tells_each =
      narrator != nullptr && narrator->expect_removals(positions.size(), edit.now(), edit.committer());
  if (!tells_each && positions.size() == edit.board().ranked().size() && knows_only_ranked_members(edit))
    return edit.commit(change::Clear{});
  edit.commit(change::EraseRange{{}, positions.from, positions.to});
}

}  // namespace rankd::keyspace
