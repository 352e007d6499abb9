#pragma once

#include "rankd/leaderboard/feature.h"
#include "rankd/leaderboard/history/remembered_write.h"
#include "rankd/leaderboard/history/write_journal.h"

namespace rankd::leaderboard {

// Remembers each score write for `HISTORY`, with what undoes it, so that revoke() can take it back.
class History final : public Feature {
 public:
  explicit History(const Leaderboard& owner);
  static std::span<const Option> options();

  const WriteJournal& writes() const { return writes_; }

  Status apply(const change::Remember& change, Applying& applying);
  Status apply(const change::Unremember& change, Applying& applying);
  Status apply(const change::CountWrites& change, Applying& applying);

  static Reach reach(const change::CountWrites&, const VisitName&) { return Reach::kNamedRows; }

 private:
  Status plan(const Draft& draft, ScoreWrite& write) const override;
  Status plan_meta(std::string_view member, std::string_view meta, Nanos now,
                   Changes& changes) const override;
  void plan_fix(const Fix& fix, Nanos now, Changes& changes) const override;
  void plan_store(std::string_view member, Stored stored, Nanos now, Changes& changes) const override;
  void altered(const Options& before, Nanos now, const Feed& feed) override;
  void removed(std::string_view member, bool outright) override;
  void cleared(const Feed& feed) override;
  // LB.REVOKE may leave a member with writes that make no entry.
  bool outlasts_entries() const override { return duration() != 0; }
  void rename(std::string_view member, std::string_view name) override { writes_.rename(member, name); }
  Schedule schedule() const override { return {.tidying = writes_.next_expiry()}; }
  void tidy(Nanos now, Budget& budget) override { writes_.tidy(now, budget); }
  bool knows(std::string_view member, Nanos now) const override { return writes_.knows(member, now); }
  Revocable revocable(std::string_view member, Nanos now) const override;
  size_t bytes() const override { return sizeof *this + writes_.bytes(); }
  void outline(Nanos now, Outline& outline) const override { writes_.outline(now, outline); }
  const ranking::Index* table_for(bool writing) const override {
    return writing ? &writes_.members() : nullptr;
  }

  // The value of the option; 0 once it has been lifted.
  Nanos duration() const;

  WriteJournal writes_;
};

// Each completes the record with what undoes those planned changes, and encodes it.
Result<std::string> record_of(RememberedWrite record, const Leaderboard& board, const ScoreWrite& write);
Result<std::string> record_of(RememberedWrite record, const Leaderboard& board, std::string_view member,
                              const Changes& metas);

}  // namespace rankd::leaderboard
