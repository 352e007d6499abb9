#pragma once

#include <map>
#include <string>
#include <vector>

#include "rankd/leaderboard/feature.h"

namespace rankd::leaderboard {

class Timeline;

// Who has won what on a board with `AWARDS`.
//
// The primary decides a period's awards in slices, while commands on the key wait. It logs each award, and
// with each slice how far it has come. So after a crash or a failover the work goes on where the log ends.
class Awards final : public Feature {
 public:
  explicit Awards(const Leaderboard& owner) : Feature(owner) {}
  static std::span<const Option> options();

  // An award is given as the change that would set it. One that has lapsed is not found.
  std::optional<change::SetAward> find(int64_t period, std::string_view member) const;
  // The member's awards, claimed or not, oldest first.
  std::vector<change::SetAward> of(std::string_view member) const;
  // The periods whose awards are kept, newest first, and their winners in order of rank.
  std::vector<int64_t> latest_decided(size_t most) const;
  size_t count_winners(int64_t period) const;
  std::optional<change::SetAward> winner_at(int64_t period, size_t position) const;
  std::string_view band_name(const change::SetAward& award) const;
  // Such as 2026-W10, or `all` for a contest; and back.
  std::string period_name(int64_t period) const;
  Result<int64_t> parse_period(std::string_view name) const;

  Status apply(const change::OpenAwards& change, Applying& applying);
  Status apply(const change::SetAward& change, Applying& applying);
  Status apply(const change::LapseAwards& change, Applying& applying);
  Status apply(const change::DropAwards& change, Applying& applying);
  Status apply(const change::AwardProgress& change, Applying& applying);

  static Reach reach(const change::OpenAwards&, const VisitName&) { return Reach::kUpheaval; }
  static Reach reach(const change::LapseAwards&, const VisitName&) { return Reach::kUpheaval; }
  static Reach reach(const change::DropAwards&, const VisitName&) { return Reach::kUpheaval; }
  static Reach reach(const change::AwardProgress&, const VisitName&) { return Reach::kRoll; }

 private:
  // The awards of one period.
  struct Decision {
    Nanos decided_at;
    std::vector<std::string> bands;
    ranking::Index winners;  // a word for the rank, the band and the claim, and then the score
    Nanos lapsed_at = kForever;
  };

  void plan_fix(const Fix& fix, Nanos now, Changes& changes) const override;
  void started(Nanos now) override;
  void altered(const Options& before, Nanos now, const Feed& feed) override;
  void rename(std::string_view member, std::string_view name) override;
  void forget(std::string_view member) override;
  Schedule schedule() const override;
  int64_t oldest_needed() const override;
  bool duties_alter_rows() const override { return true; }
  void do_duties(Nanos now, Budget& budget, const Emit& commit) override;
  bool knows(std::string_view member, Nanos) const override { return !of(member).empty(); }
  bool keeps_key() const override;
  size_t bytes() const override;
  void outline_start(Outline& outline) const override;
  void outline(Nanos now, Outline& outline) const override;

  const Options& rules() const;
  const Timeline& timeline() const;
  std::optional<change::SetAward> award_in(int64_t period, ranking::Cursor row) const;
  void drop(int64_t period, const Feed& feed);

  // These are in deciding.cpp.
  int64_t first_due_after(Nanos time) const;
  Nanos decision_due() const;
  // The oldest decision that has not lapsed, and when it will.
  std::pair<int64_t, Nanos> next_lapse() const;
  Nanos drop_due() const;
  void decide(Nanos now, Budget& budget, const Emit& commit) const;
  bool award_places(const ranking::Board& board, uint64_t& place, Budget& budget, const Emit& commit) const;

  std::map<int64_t, Decision> decisions_;
  change::AwardProgress progress_;
};

}  // namespace rankd::leaderboard
