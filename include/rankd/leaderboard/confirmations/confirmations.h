#pragma once

#include <map>

#include "rankd/leaderboard/feature.h"
#include "rankd/ranking/name_table.h"

namespace rankd::leaderboard {

// An entry's time says when its score was reached, and breaks ties, so sending the same score again must not
// move it. But such an event is still the latest word on the score, and an older one must not overwrite it:
//
//   arrives    5 AT 10:00    5 AT 12:00            7 AT 11:00
//   entry      5 at 10:00    5 at 10:00            5 at 10:00
//   here                     confirmed at 12:00    confirmed at 12:00, so 7 is too old
//
// No option asks for this. A board gets it with its first change::Confirm, and a row lasts until the entry
// next changes.
class Confirmations final : public Feature {
 public:
  explicit Confirmations(const Leaderboard& owner) : Feature(owner) {}

  static std::span<const Option> options() { return {}; }

  Nanos confirmed_at(PeriodId period, std::string_view member) const override;

  Status apply(const change::Confirm& change, Applying& applying);

 private:
  using Times = ranking::NameTable<1>;
  using Tables = std::map<PeriodId, Times>;

  void plan_store(std::string_view member, Stored stored, Nanos now, Changes& changes) const override;
  void leaving(PeriodId period, std::string_view member) override;
  void cleared(const Feed& feed) override;
  void rename(std::string_view member, std::string_view name) override;
  void rolled(const Feed& feed) override;
  size_t bytes() const override;
  void outline(Nanos now, Outline& outline) const override;

  // Each returns the next table.
  Tables::iterator erase(Tables::iterator table, std::string_view member);
  Tables::iterator drop(Tables::iterator table, const Feed& feed);

  Tables tables_;  // none is empty
};

// Whether the write has an AT, and the board knows of something that the member did after that.
bool has_later_event(const Leaderboard& leaderboard, const Submission& submission);

}  // namespace rankd::leaderboard
