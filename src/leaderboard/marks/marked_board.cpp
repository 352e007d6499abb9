#include "rankd/leaderboard/marks/marked_board.h"

#include "rankd/leaderboard/groups/earnings.h"
#include "rankd/leaderboard/leaderboard.h"
#include "rankd/leaderboard/parts/group_boards.h"

namespace rankd::leaderboard {
namespace {

const Grouping& grouping_of(const Traces& traces, const Part& part) {
  return grouping_at(traces.owner().options(), *part.grouping);
}

Feed unheard_feed() {
  static Reclaimer unused;
  return {{}, unused};
}

// The board of a period, or of a group within it.
class MarkedMembers final : public MarkedBoard {
 public:
  MarkedMembers(Traces& traces, const Part& part)
      : MarkedBoard(*traces.owner().options().schema),
        traces_(traces),
        mark_(*part.mark),
        period_(part.period),
        grouping_(part.grouping),
        group_(part.group.value_or("")) {}

  bool prepare(Budget& budget) const override {
    if (version_ == traces_.version()) return true;
    if (!traces_.sort(period_, mark_, budget)) return false;
    const ranking::Board* const now = present();
    stack_.base = now != nullptr ? &now->ranked() : nullptr;
    stack_.deltas.clear();
    for (const Trace* const trace : traces_.since(period_, mark_)) {
      const ranking::Delta* const delta = grouping_ ? trace->delta(*grouping_, group_) : &trace->delta();
      if (delta != nullptr && !(delta->was.empty() && delta->became.empty())) stack_.deltas.push_back(delta);
    }
    version_ = traces_.version();
    return true;
  }

  // A view asks in the middle of a write, when nothing may be sorted. The rows themselves are always right.
  ranking::Cursor find(std::string_view member, ranking::Hash hash) const override {
    if (version_ == traces_.version()) return Overlay::find(member, hash);
    return is_hidden(member) ? ranking::Cursor() : find_by_rows(member);
  }

  ranking::Cursor find_hidden(std::string_view member) const override {
    return !grouping_ && is_hidden(member) ? find_by_rows(member) : ranking::Cursor();
  }

  const std::string* meta(std::string_view member) const override {
    return traces_.standing_at(period_, mark_, member).meta;
  }

 private:
  const ranking::Board* present() const { return find_board(traces_.owner(), {period_, grouping_, group_}); }
  bool is_hidden(std::string_view member) const {
    return static_cast<bool>(traces_.owner().hidden_members().find(member));
  }

  ranking::Cursor find_by_rows(std::string_view member) const {
    const Standing then = traces_.standing_at(period_, mark_, member);
    if (!then.entry || (grouping_ && then.group(*grouping_) != group_)) return {};
    return detach(member, board().schema().key(*then.entry));
  }

  Traces& traces_;
  int64_t mark_;
  PeriodId period_;
  std::optional<uint8_t> grouping_;
  std::string group_;
  mutable uint64_t version_ = 0;  // of the traces, when the stack was made
};

// A team board. Since hiding a member changes what its team had at every mark, no team's past is stored. It
// is worked out from the group as it stood, by the code that works out the present, when somebody first asks.
class MarkedTeams final : public MarkedBoard {
 public:
  MarkedTeams(Traces& traces, const Part& part)
      : MarkedBoard(grouping_of(traces, part).team_schema(*traces.owner().options().schema)),
        traces_(traces),
        part_(part),
        teams_(board().schema().shape()) {
    stack_.base = &teams_;
  }

  // The teams of the present come first. One that leaves that board meanwhile is then found in a trace.
  bool prepare(Budget& budget) const override {
    while (!is_complete_) {
      if (budget.spent()) return false;
      if (work_) {
        if (!work_out(budget)) return false;
      } else if (!waiting_.empty()) {
        begin_team(waiting_.back());
        waiting_.pop_back();
        budget.spend();
      } else {
        list_some_teams();
        budget.spend(1 + std::ssize(waiting_) / 8);
      }
    }
    return true;
  }

 private:
  // A team that is being worked out.
  struct Work {
    std::string name;
    std::unique_ptr<MarkedMembers> members;
    std::unique_ptr<GroupBoards> copy;
    size_t copied = 0;
  };

  const ranking::Board* present() const {
    return find_board(traces_.owner(), {part_.period, part_.grouping});
  }

  void list_some_teams() const {
    constexpr size_t kAtOnce = 64;
    const std::vector<const Trace*> traces = traces_.since(part_.period, *part_.mark);
    is_complete_ = list_ > traces.size();
    if (is_complete_) {
      done_ = {};
      return;
    }
    const ranking::Index* const names = list_ > 0              ? traces[list_ - 1]->groups(*part_.grouping)
                                        : present() != nullptr ? &present()->ranked()
                                                               : nullptr;
    std::vector<ranking::Cursor> found;
    cursor_ = names != nullptr ? names->scan(cursor_, kAtOnce, found) : 0;
    if (cursor_ == 0) ++list_;
    for (const ranking::Cursor name : found) waiting_.emplace_back(name.member());
  }

  void begin_team(const std::string& name) const {
    if (done_.find(name)) return;
    done_.set(name, {});
    Part group = part_;
    group.group = name;
    work_ = Work{name, std::make_unique<MarkedMembers>(traces_, group)};
  }

  // Returns whether the team is done.
  bool work_out(Budget& budget) const {
    if (!work_->members->prepare(budget)) return false;
    const ranking::Board* known = present();
    const std::vector<const Trace*> traces = traces_.since(part_.period, *part_.mark);
    if (std::any_of(traces.begin(), traces.end(), [&](const Trace* trace) {
          return trace->delta(*part_.grouping, work_->name) != nullptr;
        })) {
      if (!copy_members(budget)) return false;
      known = &work_->copy->teams();
    }
    if (const ranking::Cursor team = known != nullptr ? known->ranked().find(work_->name) : ranking::Cursor())
      teams_.put(work_->name, known->schema().key(known->schema().entry(team)));
    work_.reset();
    return true;
  }

  bool copy_members(Budget& budget) const {
    const Feed quiet = unheard_feed();
    const ranking::Board& members = work_->members->board();
    if (!work_->copy)
      work_->copy =
          std::make_unique<GroupBoards>(grouping_of(traces_, part_), members.schema(), part_.period);
    for (ranking::Cursor row = members.ranked().at(work_->copied); row; row.advance(), budget.spend()) {
      if (budget.spent()) return false;
      const ranking::Entry entry = members.schema().entry(row);
      work_->copy->update(work_->name, row.member(), &entry, quiet, GroupBoards::Teams::kLater);
      ++work_->copied;
    }
    Budget unlimited = Budget::unlimited();
    work_->copy->catch_up(unlimited, quiet);
    return true;
  }

  Traces& traces_;
  Part part_;
  mutable ranking::Index teams_;

  mutable bool is_complete_ = false;
  mutable size_t list_ = 0;  // which names are being scanned: the present's, and then each trace's
  mutable uint64_t cursor_ = 0;
  mutable std::vector<std::string> waiting_;
  mutable ranking::NameTable<0> done_;
  mutable std::optional<Work> work_;
};

// The team board of the total `earned`. Any member may have earned for any team, so it reads them all.
class MarkedEarnings final : public MarkedBoard {
 public:
  MarkedEarnings(Traces& traces, const Part& part, Nanos time)
      : MarkedBoard(grouping_of(traces, part).team_schema(*traces.owner().options().schema)),
        traces_(traces),
        part_(part),
        members_(traces, {.period = part.period, .mark = part.mark}),
        shares_(std::in_place, grouping_of(traces, part), members_.board().schema(), part.period),
        teams_(board().schema().shape()) {
    stack_.base = &teams_;
    const Periods::Series& series = traces.owner().periods().series()[part.period.kind];
    if (!series.window) return;
    buckets_.last = series.timeline.period_at(time - 1);
    buckets_.first = buckets_.last - series.timeline.kind().buckets + 1;
  }

  bool prepare(Budget& budget) const override {
    if (!shares_) return true;
    if (!members_.prepare(budget)) return false;
    for (ranking::Cursor row = members_.board().ranked().at(credited_); row; row.advance(), ++credited_) {
      if (budget.spent()) return false;
      credit(row.member());
      budget.spend(2);
    }
    const ranking::Board& teams = shares_->teams();
    for (ranking::Cursor team = teams.ranked().at(teams_.size()); team; team.advance(), budget.spend()) {
      if (budget.spent()) return false;
      teams_.put(team.member(), teams.schema().key(teams.schema().entry(team)));
    }
    shares_.reset();
    return true;
  }

 private:
  void credit(std::string_view member) const {
    const Standing then = traces_.standing_at(part_.period, *part_.mark, member);
    Shares shares;
    add_shares(shares, members_.board().schema(), then.particulars.stints, *part_.grouping, buckets_,
               then.group(*part_.grouping), *then.entry);
    for (const auto& [team, share] : shares) {
      if (share) shares_->credit(team, member, &*share, unheard_feed());
    }
  }

  const Traces& traces_;
  Part part_;
  Buckets buckets_;
  MarkedMembers members_;
  mutable std::optional<GroupBoards> shares_;  // none once the teams are complete
  mutable size_t credited_ = 0;
  mutable ranking::Index teams_;
};

}  // namespace

const ranking::Overlay::Stack& MarkedBoard::stack() const {
  Budget unlimited = Budget::unlimited();
  prepare(unlimited);
  return stack_;
}

std::unique_ptr<MarkedBoard> MarkedBoard::make(Traces& traces, const Part& part, Nanos time) {
  if (part.is_team_board() && grouping_of(traces, part).total == Grouping::kEarned)
    return std::make_unique<MarkedEarnings>(traces, part, time);
  if (part.is_team_board()) return std::make_unique<MarkedTeams>(traces, part);
  return std::make_unique<MarkedMembers>(traces, part);
}

}  // namespace rankd::leaderboard
