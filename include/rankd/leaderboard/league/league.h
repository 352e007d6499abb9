#pragma once

#include <array>
#include <map>
#include <set>
#include <string>

#include "rankd/leaderboard/feature.h"
#include "rankd/leaderboard/league/cohort_place.h"
#include "rankd/leaderboard/parts/group_boards.h"
#include "rankd/ranking/name_table.h"

namespace rankd::leaderboard {

// The tiers and seats of a board with `TIERS`. Its rounds are the periods of the first kind, and it
// listens to their boards to keep the groupings `tier` and `cohort`.
//
// The end of a round is worked out from the cohorts' boards, in slices, by every server for itself.
// No write to the key runs meanwhile, so all arrive at the same moves, and working them out twice does
// no harm. The primary then logs a change::EndRound, which fixes that point for whoever replays the
// log. So a crash or a failover in the middle loses nothing, and the log holds no move at all.
class League final : public Feature {
 public:
  // The groupings that a league adds, in this order.
  enum Division : uint8_t { kTier, kCohort };
  static std::span<const Grouping> groupings();

  struct Seat {
    uint8_t tier = 0;
    uint64_t number = 0;
    change::Move move = change::Move::kStay;  // as it was made, once the round has ended
  };

  explicit League(const Leaderboard& owner) : Feature(owner) {}
  static std::span<const Option> options();

  uint8_t tier(std::string_view member) const;
  // The members that are above the lowest tier.
  const ranking::Index& tiered() const { return tiers_.index(); }
  std::optional<Seat> seat(int64_t round, std::string_view member) const;
  // The rounds in which anybody has had a seat, oldest first.
  std::vector<int64_t> rounds() const;
  // The members that have a seat in that round; null if nobody has had one.
  const ranking::Index* seated(int64_t round) const;
  // The seat's tier, such as `silver`, or its cohort, such as `silver-3`.
  std::string group(const Seat& seat, Division division) const;
  // Null if nobody has had a seat in that round.
  const GroupBoards* find(int64_t round, Division division) const;
  // What becomes of the member at that place, from 0, in a cohort that has so many ranked members.
  change::Move move_at(uint8_t tier, size_t place, size_t ranked) const;
  // The change that gives the member the next seat of that tier.
  change::Seat next_seat(int64_t round, std::string_view member, uint8_t tier) const;
  // The round that has seats and no change::EndRound yet. There is at most one.
  std::optional<int64_t> undecided() const { return undecided_; }
  // When the undecided round ended; kForever if it has not.
  Nanos ended_at() const;
  // Moves `at` on to a cohort that has ranked members, unless it is in one. Null if there is no such cohort.
  const ranking::Board* seek_cohort(int64_t round, CohortPlace& at) const;

  Status apply(const change::SetTier& change, Applying& applying);
  Status apply(const change::Seat& change, Applying& applying);
  Status apply(const change::CountSeats& change, Applying& applying);
  Status apply(const change::EndRound& change, Applying& applying);

  Reach reach(const change::Seat& change, const VisitName& visit) const;
  static Reach reach(const change::CountSeats&, const VisitName&) { return Reach::kNamedRows; }

 private:
  using Seats = ranking::NameTable<3>;  // a seat's tier, number and move

  struct Round {
    Round(int64_t number, const Options& options);
    size_t bytes() const { return seats.index().bytes() + boards[kTier].bytes() + boards[kCohort].bytes(); }

    Seats seats;
    std::vector<uint64_t> given;        // how many seats each tier has given out
    std::array<GroupBoards, 2> boards;  // by Division
    // The tier and number of each cohort that has given out a seat. The round's end walks these, and not
    // the counts in `given`, so that its work is bounded by the data whatever a unit claims.
    std::set<std::pair<size_t, uint64_t>> cohorts;
  };
  // How far the undecided round has been worked out.
  struct Progress {
    size_t tier = 0;
    uint64_t cohort = 0;
    size_t mover = 0;
  };

  Status check(const Draft& draft) const override;
  Status plan(const Draft& draft, ScoreWrite& write) const override;
  void plan_fix(const Fix& fix, Nanos now, Changes& changes) const override;
  int64_t steps_per_entry() const override { return 2; }
  void entry_changed(const Feed& feed, const EntryChange& change) override;
  void entries_leaving(const Feed& feed, Source source, ranking::Range positions) override;
  void entries_loaded(const Feed& feed, Source source, ranking::Range positions) override;
  void rename(std::string_view member, std::string_view name) override;
  void forget(std::string_view member) override;
  Schedule schedule() const override;
  int64_t oldest_needed() const override { return undecided_.value_or(INT64_MAX); }
  bool rolling_alters_rows() const override { return true; }
  void rolled(const Feed& feed) override;
  void catch_up(Budget& budget, const Feed& feed) override;
  void do_duties(Nanos now, Budget& budget, const Emit& commit) override;
  bool knows(std::string_view member, Nanos now) const override;
  bool keeps_key() const override;
  size_t bytes() const override;
  void outline_first(Outline& outline) const override;
  const ranking::Index* table_for(bool writing) const override;
  const GroupBoards* group_boards(PeriodId period, uint8_t grouping) const override;
  std::string group_of(PeriodId period, uint8_t grouping, std::string_view member) const override;

  const Options& rules() const;
  // Whether the undecided round is over.
  bool round_has_ended() const;
  Round& make_round(int64_t number);
  void set_tier(std::string_view member, uint8_t tier);
  void update(int64_t round, std::string_view member, const ranking::Entry* entry, const Feed& feed,
              GroupBoards::Teams teams = GroupBoards::Teams::kAtOnce);
  // How many go up, and how many go down.
  std::pair<size_t, size_t> movers(size_t tier, size_t ranked) const;
  void work_out(Budget& budget);
  bool work_out_cohort(Round& round, Budget& budget);

  ranking::NameTable<1> tiers_;
  std::map<int64_t, Round> rounds_;
  std::optional<int64_t> undecided_;
  Progress progress_;
};

}  // namespace rankd::leaderboard
