// How marks follow the changes to their boards, and how they are described.

#include <set>

#include "rankd/leaderboard/leaderboard.h"
#include "rankd/leaderboard/marks/marks.h"

namespace rankd::leaderboard {
namespace {

// A reader sorts so many rows itself in about a millisecond.
constexpr size_t kMostLeftUnsorted = 1024;
// More are sorted in the background after this long, in which a busy member is written many times.
constexpr Nanos kSortingDelay = kMinute / 2;

Status emit_recall(int64_t mark, PeriodId period, std::string_view member, const Standing& standing,
                   const Emit& emit) {
  change::Recall recall{mark, period, member, standing.entry.value_or(ranking::Entry())};
  if (standing.meta != nullptr) recall.meta = *standing.meta;
  recall.groups.assign(standing.groups.begin(), standing.groups.end());
  recall.numbers = standing.particulars.numbers;
  recall.stints = standing.particulars.stints;
  return emit(recall);
}

}  // namespace

int64_t Marks::steps_per_entry() const { return owner().options().tracks() ? 1 : 0; }

const ranking::Index* Marks::table_for(bool writing) const {
  const Trace* const trace =
      writing ? traces_.find(as_traced(owner().periods().current(0)), latest_) : nullptr;
  return trace != nullptr ? &trace->rows() : nullptr;
}

void Marks::record(PeriodId period, std::string_view member) {
  Trace& trace = traces_.open(period, latest_);
  const ranking::Lookup lookup = trace.rows().look_up(member);
  if (!lookup.entry) trace.add(lookup, traces_.standing_now(period, member));
  if (!lookup.entry || trace.unsort(lookup.entry)) ++unsorted_;
}

void Marks::entry_changing(const Feed&, Source source, std::string_view member) {
  if (has_marks()) record(source.period, member);
}

void Marks::entries_leaving(const Feed&, Source source, ranking::Range positions) {
  if (!has_marks()) return;
  ranking::Cursor entry = source.board.ranked().at(positions.from);
  for (size_t left = positions.size(); left > 0; --left, entry.advance())
    record(source.period, entry.member());
  // The board may be about to be cleared, which takes the hidden entries too.
  const ranking::Index* const hidden = source.board.hidden();
  if (hidden == nullptr || positions.size() < source.board.ranked().size()) return;
  for (entry = hidden->first(); entry; entry.advance()) record(source.period, entry.member());
}

void Marks::entries_loaded(const Feed&, Source source, ranking::Range positions) {
  if (!has_marks() || positions.size() == 0) return;
  Trace& trace = traces_.open(source.period, latest_);
  ranking::Cursor entry = source.board.ranked().at(positions.from);
  for (size_t left = positions.size(); left > 0; --left, entry.advance(), ++unsorted_) {
    if (const ranking::Lookup lookup = trace.rows().look_up(entry.member()); lookup.entry) {
      trace.unsort(lookup.entry);
    } else {
      trace.add(lookup, {});
    }
  }
}

// The marks go on showing the period, so each of its members needs a row.
bool Marks::lets_go(PeriodId period) {
  constexpr size_t kAtOnce = 128;
  const ranking::Board& board = *owner().periods().find(period);
  if (!has_marks() || board.empty()) return true;
  Trace& trace = traces_.open(period, latest_);
  if (trace.rescued) return true;
  std::vector<ranking::Cursor> found;
  trace.rescue = board.ranked().scan(trace.rescue.value_or(0), kAtOnce, found);
  // A member that is unhidden meanwhile may land behind the scan, but correcting() gives it a row.
  trace.rescued = trace.rescue == 0;
  if (trace.rescued && board.hidden() != nullptr) {
    for (ranking::Cursor entry = board.hidden()->first(); entry; entry.advance()) found.push_back(entry);
  }
  for (const ranking::Cursor entry : found) record(period, entry.member());
  return trace.rescued;
}

void Marks::board_leaving(const Feed&, Source source) {
  if (!has_marks() || !traces_.chains().contains(source.period)) return;
  Trace& trace = traces_.open(source.period, latest_);
  trace.unsort_all();
  unsorted_ += trace.rows().size();
}

// Every mark is about to show something else, so whoever holds one of their boards must look again.
void Marks::correcting(std::string_view member, const Feed& feed) {
  if (!has_marks()) return;
  const bool had_boards = !boards_.empty();
  drop_boards_before(INT64_MAX, feed);
  if (had_boards) feed.outward().announce(&Listener::boards_moved);
  owner().periods().for_each_board([&](PeriodId period, const ranking::Board& board) {
    const Trace* const trace = traces_.find(period, latest_);
    if (trace != nullptr && trace->rescue && board.find(member)) record(period, member);
  });
  traces_.open_all([&](Trace& trace) {
    if (const ranking::Cursor row = trace.rows().find(member)) trace.unsort(row);
  });
}

// With a row in each period, the new name's entries will not be taken for a newcomer's when they move.
void Marks::rename(std::string_view member, std::string_view name) {
  if (!has_marks()) return;
  owner().periods().for_each_board([&](PeriodId period, const ranking::Board& board) {
    if (board.find(member)) record(period, member);
  });
  owner().periods().for_each_window([&](uint8_t kind, const Window& window) {
    if (window.board().find(member)) record({kind, 0}, member);
  });
  traces_.open_all([&](Trace& trace) {
    if (const ranking::Cursor row = trace.rows().find(member))
      trace.add(trace.rows().look_up(name), trace.standing(row));
  });
}

void Marks::forget(std::string_view member) {
  traces_.open_all([&](Trace& trace) { trace.erase(member); });
}

bool Marks::knows(std::string_view member, Nanos) const {
  for (const auto& [period, chain] : traces_.chains()) {
    for (const auto& [mark, trace] : chain) {
      if (trace.rows().find(member)) return true;
    }
  }
  return false;
}

Schedule Marks::schedule() const {
  const bool must_plan = sort_at_ == kForever && unsorted_ > kMostLeftUnsorted;
  return {.duties = is_held_ || horizon_ == kForever ? kForever : horizon_ + 1,
          .tidying = must_plan ? kLongAgo : sort_at_};
}

void Marks::written(Schedule& owners) {
  if (hurried_) hurried_ = traces_.sort_any(2) == 2;
  if (unsorted_ > kMostLeftUnsorted) owners.bring_forward(schedule());
}

// Each pass sorts only as many rows as were waiting when it began, so that it ends while writes go on.
void Marks::tidy(Nanos now, Budget& budget) {
  constexpr size_t kAtOnce = 32;
  if (schedule().tidying == kLongAgo) sort_at_ = later_by(now, kSortingDelay);
  if (now < sort_at_) return;
  if (to_sort_ == 0) to_sort_ = std::exchange(unsorted_, 0);
  for (; to_sort_ > 0 && !budget.spent(); budget.spend(2 * kAtOnce))
    to_sort_ -= traces_.sort_any(kAtOnce) < kAtOnce ? to_sort_ : std::min(to_sort_, kAtOnce);
  if (to_sort_ == 0) sort_at_ = kForever;
}

Status Marks::apply(const change::Recall& change, Applying& applying) {
  RANKD_TRY(require_period(applying.periods, change.period));
  const Options& options = owner().options();
  const bool has_entry = change.entry.score.size() > 0;
  if (has_entry) RANKD_TRY(require_fit(*options.schema, change.entry));
  if (change.groups.size() > count_groupings(options)) return fail("the board has fewer groupings");
  for (const std::string_view group : change.groups) RANKD_TRY(check_group_name(group));
  for (const Stint& stint : change.stints) RANKD_TRY(require_fit(*options.schema, stint.reached));
  size_t numbers = 0;
  for (const auto& feature : owner().features()) numbers += feature->number_names().size();
  if (change.numbers.size() != (has_entry ? numbers : 0)) return fail("the numbers do not fit the board");
  // An archive may be loaded after the mark's time is up.
  if (!keeps(change.mark)) return {};

  const PeriodId period = as_traced(change.period);
  if (!boards_.empty()) correcting(change.member, applying.feed);
  Trace& trace = traces_.open(period, change.mark);
  const std::string meta(change.meta.value_or(""));
  trace.erase(change.member);
  trace.add(trace.rows().look_up(change.member), {has_entry ? std::optional(change.entry) : std::nullopt,
                                                  change.meta ? &meta : nullptr,
                                                  {change.groups.begin(), change.groups.end()},
                                                  {change.numbers, change.stints}});
  for (const auto& [mark, earlier] : traces_.chains().at(period)) {
    if (mark >= change.mark) break;
    if (const ranking::Cursor row = earlier.rows().find(change.member))
      traces_.open(period, mark).unsort(row);
  }
  ++unsorted_;
  applying.schedule.bring_forward(schedule());
  return {};
}

// With no mark yet, the entries that follow are not taken for changes. But time already stops where it must.
// Once TRACK has been lifted, this says only that the board has had it.
void Marks::outline_before(Outline& outline) const {
  outline.add(change::SetMarks{latest_ + 1, latest_});
  if (!is_held_ && !(has_marks() && owner().options().loses_entries_with_time())) return;
  // The copy is built in the very periods that the board is in, even if the board has yet to see that they
  // are over.
  Nanos last_moment = horizon_;
  for (const Periods::Series& series : owner().periods().series())
    last_moment = std::min(last_moment, series.current_end - 1);
  outline.add(change::HoldTime{last_moment});
}

void Marks::outline_after(Outline& outline) const {
  if (!has_marks()) return;
  outline.add(change::SetMarks{first_, latest_});

  // A window that has yet to move, or a period that is about to be dropped, is rebuilt with that done. So
  // the rows that it is about to leave are described from its board.
  const auto describe_unrecorded = [this](PeriodId period) {
    return [this, period](ranking::Cursor row, const Emit& emit) {
      const Trace* const trace = traces_.find(period, latest_);
      if (trace != nullptr && trace->rows().find(row.member())) return Status();
      return emit_recall(latest_, period, row.member(), traces_.standing_now(period, row.member()), emit);
    };
  };
  std::set<std::pair<int64_t, PeriodId>, std::greater<>> newest_first;
  const Periods& periods = owner().periods();
  periods.for_each_window([&](uint8_t kind, const Window& window) {
    outline.add(
        Table{[&window] { return window.overdue() ? &window.members() : nullptr; },
              [&window, describe = describe_unrecorded({kind, 0})](ranking::Cursor row, const Emit& emit) {
                return window.is_overdue(row) ? describe(row, emit) : Status();
              }});
    newest_first.insert({latest_, {kind, 0}});
  });
  periods.for_each_board([&](PeriodId period, const ranking::Board&) {
    if (const Trace* const trace = traces_.find(period, latest_); trace != nullptr && trace->rescue)
      outline_members([&periods, period] { return periods.find(period); }, describe_unrecorded(period),
                      outline);
    newest_first.insert({latest_, period});
  });

  for (const auto& [period, chain] : traces_.chains()) {
    for (const auto& [mark, trace] : chain) newest_first.insert({mark, period});
  }
  for (const auto& each : newest_first) {
    const auto find = [this, each] { return traces_.find(each.second, each.first); };
    outline.add(Table{[find] { return find() != nullptr ? &find()->rows() : nullptr; },
                      [find, each](ranking::Cursor row, const Emit& emit) {
                        return emit_recall(each.first, each.second, row.member(), find()->standing(row),
                                           emit);
                      }});
  }
}

}  // namespace rankd::leaderboard
