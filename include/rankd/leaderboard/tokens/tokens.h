#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rankd/leaderboard/annex.h"

namespace rankd::leaderboard {

// The `ID` tokens that one key has seen. A day of them may outnumber the members many times, so each is kept
// as an id of sixteen bytes, however long it and its member's name are:
//
//   hash of the member | hash of the token
//
// They lie in the order of their ids, so all of one member's can be found to rename or forget it. Nothing
// orders them by time, which would cost as much again. A sweep passes over them all instead, eight times in
// a lifetime.
class Tokens final : public Annex {
 public:
  static constexpr size_t kMaxToken = 256;

  // A token belongs to a member, so its id is made of both.
  static std::string id(std::string_view member, std::string_view token);

  // When the token was first used; none if it was not, or has expired.
  std::optional<Nanos> spent_at(std::string_view id, Nanos now) const;

 private:
  Status apply(const BoardChange& change, Nanos now) override;
  void declared(const Options& options, Nanos now) override { set_lifetime(options.dedupe, now); }
  bool has_run_out(Nanos now) const override { return !is_alive(newest_, now); }
  void visit_rows(const BoardChange& change, const VisitName& visit) const override;

  void rename(std::string_view member, std::string_view name) override;
  void forget(std::string_view member) override;
  Schedule schedule() const override;
  void tidy(Nanos now, Budget& budget) override;
  bool knows(std::string_view member, Nanos now) const override;
  bool keeps_key() const override { return !spent_.empty(); }
  size_t bytes() const override { return spent_.bytes(); }
  void outline(Nanos now, Outline& outline) const override;

  bool is_alive(Nanos spent, Nanos now) const;
  // The ids and times of the member's tokens.
  std::vector<std::pair<std::string, Nanos>> tokens_of(std::string_view member) const;
  void spend(std::string_view id, Nanos time);
  void set_lifetime(Nanos lifetime, Nanos now);

  ranking::Index spent_{{.words = 2, .ordered = 1, .scored = 1}};  // 0, and the time in milliseconds
  Nanos lifetime_ = 0;
  Nanos expired_through_ = kLongAgo;  // so that a longer lifetime revives no token
  Nanos newest_ = kLongAgo;
  Nanos oldest_ = kForever;        // it may be too early
  std::string swept_to_;           // the id at which the sweep goes on
  Nanos oldest_swept_ = kForever;  // among those that the sweep under way has left behind it
};

}  // namespace rankd::leaderboard
