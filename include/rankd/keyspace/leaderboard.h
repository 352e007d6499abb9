#pragma once

#include <memory>

#include "rankd/keyspace/periods.h"
#include "rankd/keyspace/view.h"

namespace rankd::keyspace {

// What a key holds: a board, a set of periods or a view, with its options and hidden members.
// A plain board pays one null pointer for all that it does not use.
class Leaderboard {
 public:
  explicit Leaderboard(SharedOptions options);
  Leaderboard(SharedOptions options, const change::DeclareView& definition);

  const Options& options() const { return *options_; }
  // As they were before the first LB.ALTER.
  const Options& first_options() const {
    return extras_ && extras_->first_options ? *extras_->first_options : options();
  }
  // Takes over those options that can change.
  void alter(const Options& wanted);

  // Not used by a key with periods.
  ranking::Board& board() { return board_; }
  const ranking::Board& board() const { return board_; }
  Periods* periods() const { return extras_ ? extras_->periods.get() : nullptr; }
  View* view() const { return extras_ ? extras_->view.get() : nullptr; }

  // Null for a period with no board.
  const ranking::Board* find(Place place) const {
    return periods() != nullptr ? periods()->find(place) : &board_;
  }
  // Null unless the place is a window's bucket.
  Window* window_at(Place place) const {
    return periods() != nullptr ? periods()->series()[place.kind].window.get() : nullptr;
  }
  bool keeps(Place place) const { return periods() == nullptr || periods()->keeps(place); }
  // What the key's bare name reads.
  Place first_place() const { return periods() != nullptr ? periods()->current(0) : Place(); }

  // Calls visit(place, board) for each board that is stored, as opposed to derived.
  template <typename Visit>
  void for_each_board(Visit visit) const;
  template <typename Visit>
  void for_each_window(Visit visit) const;

  // Null unless something was hidden. In name order.
  const ranking::Index* hidden_members() const { return extras_ ? &extras_->hidden : nullptr; }
  bool hides(std::string_view member) const {
    return extras_ && !extras_->hidden.empty() && extras_->hidden.find(member);
  }
  // Only notes the name; the caller moves its entries.
  void set_hidden(std::string_view member, bool hidden);

  // Whether any period has an entry for the member.
  bool has(std::string_view member) const;
  // Whether nothing keeps the key in existence.
  bool vacant() const;
  size_t stored_members() const;
  size_t bytes() const;

 private:
  struct Extras {
    SharedOptions first_options;
    ranking::Index hidden{{.words = 1, .ordered = 1, .scored = 1}};
    std::unique_ptr<Periods> periods;
    std::unique_ptr<View> view;
  };

  Extras& extras();

  SharedOptions options_;
  ranking::Board board_;
  std::unique_ptr<Extras> extras_;
};

template <typename Visit>
void Leaderboard::for_each_board(Visit visit) const {
  if (view() != nullptr) return;
  if (periods() == nullptr) return visit(Place(), board_);
  uint8_t kind = 0;
  for (const Periods::Series& series : periods()->series()) {
    for (const auto& [period, board] : series.boards) visit(Place{kind, period}, board);
    ++kind;
  }
}

template <typename Visit>
void Leaderboard::for_each_window(Visit visit) const {
  if (periods() == nullptr) return;
  uint8_t kind = 0;
  for (const Periods::Series& series : periods()->series()) {
    if (series.window) visit(kind, *series.window);
    ++kind;
  }
}

}  // namespace rankd::keyspace
