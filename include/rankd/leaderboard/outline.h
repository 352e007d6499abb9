#pragma once

#include <functional>
#include <optional>
#include <span>

#include "rankd/leaderboard/change.h"
#include "rankd/ranking/board.h"

namespace rankd::leaderboard {

// Something that grows with the number of members: an index with a row for each, and how to turn a row back
// into changes. Both functions may be called long after the table was listed, while writes go on.
template <typename Emitter>
struct BasicTable {
  // Finds the index anew. Null means that it is gone.
  std::function<const ranking::Index*()> rows;
  // Emits the changes that would rebuild one row.
  std::function<Status(ranking::Cursor row, const Emitter&)> describe;

  // The rest is optional. This does the same as `describe` for many rows, and gets them in the index's
  // order. So a table may have it only if nothing but a change to a member moves that member's row.
  std::function<Status(std::span<const ranking::Cursor> rows, const Emitter&)> describe_run = nullptr;
  // A walk that does not pause takes the rows in the order of this word.
  std::optional<int> best_sorted_by = std::nullopt;
  // The rows must be rebuilt in the order of their first words, which all differ. It cannot go with
  // `describe_run`.
  bool order_shows = false;
};
using Table = BasicTable<Emit>;

// Something large that is in an order of its own, and has no row for each member. It must itself leave out
// what is added after it was listed.
struct Sequence {
  // Emits the next few changes, and returns whether there are more.
  std::function<Result<bool>(const Emit&)> emit_some;
  // Hears of a change that is about to be applied. It may emit the next few changes early.
  std::function<Status(const BoardChange&, const Emit&)> foresee;
};

// Takes a list of all that a key holds, in the order in which it must be rebuilt. Whatever is listed here is
// in snapshots, replicas' copies, archives, COPY and LB.FIND, with no further work:
//
//   outline.add(change::CountWrites{ids_given_});
//   outline.add(Table{[this] { return &hidden_; },
//                     [](ranking::Cursor row, const Emit& emit) {
//                       return emit(change::SetHidden{row.member(), true});
//                     }});
//
// Listing must be quick, so what is large goes in tables. A walk that pauses still shows each table as it
// was when it was listed, since it describes a member's rows early if a change to that member is coming.
// That asks one thing of a change: it names its member `member`, and alters no row of another. Any other
// change ends the walk, unless its feature has a reach() for it.
class Outline {
 public:
  virtual void add(const BoardChange& change) = 0;
  virtual void add(Table table) = 0;
  virtual void add_sequence(Sequence sequence) = 0;
  // Ends a walk that finds, after a pause, that this no longer holds.
  virtual void require(std::function<bool()> /*holds*/) {}  // NOLINT(performance-unnecessary-value-param)

 protected:
  ~Outline() = default;
};

// Finds a board anew, or gives null if it is gone.
using FindBoard = std::function<const ranking::Board*()>;

// Lists the entries of a board, ranked and hidden, as those of `period`. Their metadata comes from `whole`,
// which for a group's board is the board of its period.
void outline_entries(PeriodId period, const FindBoard& board, const FindBoard& whole, Outline& outline);

// Lists a table of the board's ranked entries and one of its hidden entries, both described in that way.
void outline_members(const FindBoard& board, const decltype(Table::describe)& describe, Outline& outline);

}  // namespace rankd::leaderboard
