#pragma once

#include "rankd/leaderboard/feature_set.h"
#include "rankd/leaderboard/parts/part.h"
#include "rankd/leaderboard/periods/periods.h"

namespace rankd::leaderboard {

// What a key holds when one board is not enough: its periods, its hidden members, and the features that its
// options add. It names none of those. It hands each change, and each slice of work, to all that it has.
class Leaderboard {
 public:
  // After either of these, call roll() before anything else.
  explicit Leaderboard(SharedOptions options);
  // The board stays at its address, so those who listen to it notice nothing.
  explicit Leaderboard(std::unique_ptr<PlainBoard> plain);
  Leaderboard(const Leaderboard&) = delete;

  const Options& options() const { return *options_; }
  // The options as they were before the first LB.ALTER.
  const Options& first_options() const { return *first_options_; }
  const Periods& periods() const { return periods_; }
  // In name order. A member may be hidden before it has a score.
  const ranking::Index& hidden_members() const { return hidden_; }
  const FeatureSet& features() const { return features_; }
  // An empty one stands in for a feature that it does not use.
  template <typename F>
  const F& feature() const;

  // Whether it holds anything at all about the member.
  bool knows(std::string_view member, Nanos now) const;
  // Whether nothing keeps the key in existence.
  bool vacant() const;
  // The ranked entries of all periods. Windows and groups are derived, and do not count.
  size_t stored_members() const { return stored_members_; }
  size_t bytes() const;

  // These refuse what does not fit the data. A command never sends such a thing, but a file might hold it.
  Status alter(const Options& wanted, Nanos now, const Feed& feed);
  Status apply(const BoardChange& change, Nanos now, const Feed& feed);
  // The same for the commonest change, which must fit. `lookup` may have the member's entry.
  void put(const change::Put& put, const std::optional<ranking::Lookup>& lookup, const Feed& feed);

  const Schedule& schedule() const { return schedule_; }
  // It has become the value of a key. This rolls too.
  void begin(Nanos now, const Feed& feed);
  // Starts and closes the periods whose time has come, if any, and returns whether there were.
  bool roll(Nanos now, const Feed& feed);
  // Rolls, and works on all that is derived from the entries. Returns whether that is then up to date.
  bool catch_up(Nanos now, Budget& budget, const Feed& feed);
  // Decides the changes that time alone calls for. It must have caught up. `commit` must log and apply each
  // change. Returns whether none is left. If it has moved a Recorder's horizon on, it may be behind again.
  bool do_duties(Nanos now, Budget& budget, const Emit& commit);
  // Frees what has aged.
  void tidy(Nanos now, Budget& budget);

 private:
  friend class PackedLeaderboard;
  struct Applier;

  // The feed on which the key's own boards announce their changes.
  Feed with_features(const Feed& outside) const { return outside.with(features_.audience()); }
  bool hides(std::string_view member) const { return !hidden_.empty() && hidden_.find(member); }
  // Calls write(writer) for the period's board, which it makes if need be.
  template <typename Write>
  void write_board(PeriodId period, const Feed& feed, Write write);
  // What time it is for this leaderboard, which does not pass a Recorder's horizon.
  Nanos own_time(Nanos now) const;
  void roll_now(Nanos now, const Feed& feed);
  void reschedule();

  SharedOptions options_;
  SharedOptions first_options_;
  Periods periods_;
  ranking::Index hidden_{{.words = 1, .ordered = 1, .scored = 1}};
  FeatureSet features_;

  bool started_ = false;
  size_t stored_members_ = 0;
  Schedule schedule_{.derived = kLongAgo};
};

// An empty one, with no options set.
const Leaderboard& blank_leaderboard();

template <typename F>
const F& Leaderboard::feature() const {
  if (const F* const held = features_.find<F>()) return *held;
  static const F unused(blank_leaderboard());
  return unused;
}

template <typename Write>
void Leaderboard::write_board(PeriodId period, const Feed& feed, Write write) {
  ranking::Board& board = periods_.make(period, options_, feed);
  stored_members_ -= board.ranked().size();
  write(BoardWriter(board, period, feed));
  stored_members_ += board.ranked().size();
}

// Lists what would rebuild the leaderboard from an empty one with its options.
void outline_leaderboard(const Leaderboard& leaderboard, Nanos now, Outline& outline);
void outline_hidden_members(const Leaderboard& leaderboard, Outline& outline);

}  // namespace rankd::leaderboard
