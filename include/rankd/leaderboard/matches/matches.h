#pragma once

#include <map>

#include "rankd/leaderboard/feature.h"
#include "rankd/leaderboard/matches/ledger.h"
#include "rankd/leaderboard/matches/match_journal.h"
#include "rankd/leaderboard/matches/match_tokens.h"

namespace rankd::leaderboard::matches {

// What a board with `MATCHES` holds beside its entries: a ledger for each period, the matches that it
// remembers, and their tokens. match_plans.h decides how they change, and match_list.h reads them.
class Matches final : public Feature {
 public:
  explicit Matches(const Leaderboard& owner);
  static std::span<const Option> options();

  const System& system() const;
  // Null if the period has had no match and no adjustment.
  const Ledger* ledger(PeriodId period) const;
  std::optional<Record> record(PeriodId period, std::string_view member) const;
  const MatchJournal& journal() const { return journal_; }
  const MatchTokens& tokens() const { return tokens_; }
  change::CountMatches given() const { return given_; }

  // Whether a match that came now would be remembered.
  bool keeps_journal() const;
  // These two are about a match that is in the journal, which frees old ones only some time after they end.
  bool remembers(Serial serial, const MatchHeader& match, Nanos now) const {
    return now < expiry(serial, match);
  }
  bool counts_in(PeriodId period, Serial serial) const;
  // Whether the member is in a match that is remembered.
  bool knows(std::string_view member, Nanos now) const override;
  // Or an id would be given again, and a repeated LB.UNMATCH would take another match back.
  bool keeps_key() const override { return given_.ids != 0; }

  Status apply(const change::SetRecord& change, Applying& applying);
  Status apply(const change::CountMatches& change, Applying& applying);
  Status apply(const change::RememberMatch& change, Applying& applying);
  Status apply(const change::NamePlayer& change, Applying& applying);
  Status apply(const change::DropMatch& change, Applying& applying);
  Status apply(const change::ReviseMatch& change, Applying& applying);
  Status apply(const change::SettleMatch& change, Applying& applying);
  Status apply(const change::SpendMatchToken& change, Applying& applying);

  static Reach reach(const change::CountMatches&, const VisitName&) { return Reach::kNamedRows; }
  static Reach reach(const change::SpendMatchToken& change, const VisitName& visit) {
    visit(change.token);
    return Reach::kNamedRows;
  }
  template <typename Kind>
  requires std::is_same_v<decltype(Kind::serial), uint64_t> Reach reach(const Kind& change,
                                                                        const VisitName& visit)
  const {
    visit(NumberName(change.serial));
    // A player loses its name with its last match, which the second of these may replace.
    if (std::is_same_v<Kind, change::DropMatch> || std::is_same_v<Kind, change::RememberMatch>)
      visit_players(change.serial, visit);
    return Reach::kNamedRows;
  }

 private:
  Status check(const Draft& draft) const override;
  Status check_fix(std::string_view key) const override;
  void altered(const Options& before, Nanos now, const Feed& feed) override;
  void removed(std::string_view member, bool outright) override;
  void cleared(const Feed& feed) override;
  void rename(std::string_view member, std::string_view name) override;
  void forget(std::string_view member) override { journal_.players().unname(member); }
  Schedule schedule() const override;
  void rolled(const Feed& feed) override;
  void do_duties(Nanos now, Budget& budget, const Emit& commit) override;
  void tidy(Nanos now, Budget& budget) override;
  Revocable revocable(std::string_view member, Nanos now) const override;
  size_t bytes() const override;
  void outline(Nanos now, Outline& outline) const override;
  const ranking::Index* table_for(bool writing) const override;
  std::vector<std::string_view> number_names() const override;
  void read_numbers(PeriodId period, std::string_view member, std::span<double> numbers) const override;

  Status require_system() const;
  Ledger& make_ledger(PeriodId period);
  // When the match is no longer remembered. In a table or a race that is not known ahead.
  Nanos expiry(Serial serial, const MatchHeader& match) const;
  Nanos next_expiry() const;
  void count_meetings(Serial serial, const RememberedMatch& match, bool adding);
  void drop(Serial serial);
  void visit_players(Serial serial, const VisitName& visit) const;
  Status describe_match(ranking::Cursor row, Nanos now, Serial oldest_stale, const Emit& emit) const;

  std::map<PeriodId, Ledger> ledgers_;
  MatchJournal journal_;
  Retention history_;
  MatchTokens tokens_;
  change::CountMatches given_;
};

}  // namespace rankd::leaderboard::matches
