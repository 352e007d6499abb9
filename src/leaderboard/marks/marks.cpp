// Which marks there are, and how they are read. recording.cpp has how they follow changes.

#include "rankd/leaderboard/marks/marks.h"

#include "leaderboard/option_table.h"
#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {
namespace {

// Far beyond any hour that a clock can show, and far from overflowing.
constexpr int64_t kLastMark = int64_t{1} << 30;

Status parse_track(Options& options, Text text) {
  if (text.empty()) {
    static_cast<MarkOptions&>(options) = {};
    return {};
  }
  const size_t colon = text.find(':');
  const std::string name = to_lower(text.substr(0, std::min<size_t>(colon, 8)));
  const auto kind = PeriodKind::parse(name);
  if (colon == Text::npos || !kind.ok() ||
      (name != "hour" && name != "day" && name != "week" && name != "month"))
    return fail("bad TRACK {}: expected hour, day, week or month and a count, such as day:30", quote(text));
  if (options.tracks() && options.mark_kind != *kind) {
    return fail("TRACK cannot change from {} to {}: TRACK NONE drops the marks, and then it can be set anew",
                options.mark_kind.text(), name);
  }
  options.mark_kind = *kind;
  return assign(options.marks_kept,
                parse_positive("TRACK count", text.substr(colon + 1), Options::kMaxMarks));
}

Printed print_track(const Options& options) {
  return options.tracks() ? Printed(fmt::format("{}:{}", options.mark_kind.text(), options.marks_kept))
                          : std::nullopt;
}

Error bad_mark(Text name, Text kind) {
  return fail("bad mark {}: expected -1 for the latest, -2 and so on, or the name of the {} that it begins",
              quote(name), kind);
}

}  // namespace

std::span<const Option> Marks::options() {
  static constexpr Option kRows[] = {
      {"TRACK", "kind:count", Option::kRule | Option::kDated, parse_track, print_track}};
  return kRows;
}

Result<int64_t> Marks::parse(std::string_view name) const {
  const Options& options = owner().options();
  if (!options.tracks()) return parse_untracked(name);
  if (const int64_t offset = parse_integer(name).value_or(0); offset < 0)
    return offset < -Options::kMaxMarks ? kNoMark : latest_ + 1 + offset;
  auto mark = (timeline_ ? *timeline_ : Timeline(options, options.mark_kind)).parse(name);
  if (!mark.ok()) return bad_mark(name, options.mark_kind.text());
  return mark;
}

Result<int64_t> Marks::parse_untracked(std::string_view name) {
  const bool is_dated = name.size() > 5 && name[4] == '-' && parse_integer(name.substr(0, 4));
  if (is_dated || parse_integer(name).value_or(0) < 0) return kNoMark;
  return bad_mark(name, "period");
}

Part Marks::at(Part part, int64_t mark) const {
  const Periods& periods = owner().periods();
  const bool is_current = !part.has_number && (part.mark || part.period == periods.current(part.period.kind));
  if (is_current && keeps(mark)) part.period = periods.period_at(part.period.kind, time(mark));
  part.mark = mark;
  return part;
}

PeriodId Marks::as_traced(PeriodId period) const {
  return owner().periods().window(period.kind) != nullptr ? PeriodId{period.kind, 0} : period;
}

Marks::BoardKey Marks::key_of(const Part& part) const {
  return {*part.mark, as_traced(part.period), part.grouping, std::optional<std::string>(part.group)};
}

// Otherwise a reader could fill the memory with boards, by making up names.
bool Marks::may_have_entries(const Part& part) const {
  if (!keeps(*part.mark)) return false;
  if (find_board(owner(), {part.period, part.grouping, part.group}) != nullptr) return true;
  const std::vector<const Trace*> traces = traces_.since(as_traced(part.period), *part.mark);
  return std::any_of(traces.begin(), traces.end(), [&](const Trace* trace) {
    return !part.group || trace->delta(*part.grouping, *part.group) != nullptr;
  });
}

const MarkedBoard* Marks::board(const Part& part) const {
  BoardKey key = key_of(part);
  if (const auto found = boards_.find(key); found != boards_.end()) return found->second.get();
  auto made = glance(part);
  return made ? boards_.emplace(std::move(key), std::move(made)).first->second.get() : nullptr;
}

std::shared_ptr<const MarkedBoard> Marks::glance(const Part& part) const {
  if (const auto found = boards_.find(key_of(part)); found != boards_.end()) return found->second;
  if (!may_have_entries(part)) return nullptr;
  Part traced = part;
  traced.period = as_traced(part.period);
  std::unique_ptr<MarkedBoard> made = MarkedBoard::make(traces_, traced, time(*part.mark));
  made->serial = ++boards_made_;
  return made;
}

Standing Marks::standing(const Part& part, std::string_view member) const {
  return keeps(*part.mark) ? traces_.standing_at(as_traced(part.period), *part.mark, member) : Standing();
}

bool Marks::prepare(const MarkedBoard& board, Budget& budget) const {
  const bool ready = board.prepare(budget);
  hurried_ = hurried_ || !ready;
  return ready && (!board.has_dense_readers || board.count_scores(budget));
}

Result<Part> Marks::part_at(const Part& part, std::string_view mark) const {
  const auto number = parse(mark);
  RANKD_TRY(number);
  return at(part, *number);
}

const ranking::Board* Marks::board_of(const Part& part) const {
  const MarkedBoard* const marked = board(part);
  return marked != nullptr ? &marked->board() : nullptr;
}

std::string Marks::group_in(const Part& part, uint8_t grouping, std::string_view member) const {
  return std::string(standing(part, member).group(grouping));
}

std::vector<double> Marks::numbers_in(const Part& part, std::string_view member) const {
  return standing(part, member).particulars.numbers;
}

bool Marks::make_ready(const Part& part, Budget& budget) const {
  const MarkedBoard* const marked = board(part);
  return marked == nullptr || prepare(*marked, budget);
}

void Marks::begin(Nanos now) {
  const Options& options = owner().options();
  if (timeline_ || !options.tracks()) return;
  const int64_t current = timeline_.emplace(options, options.mark_kind).period_at(now);
  set_range(current + 1, current);
}

void Marks::set_range(int64_t first, int64_t latest) {
  first_ = std::max(first, latest + 1 - owner().options().marks_kept);
  latest_ = latest;
  const Nanos next = timeline_ ? timeline_->start(latest + 1) : kForever;
  horizon_ = next == kForever || next == kLongAgo ? next : next - 1;
  is_held_ = false;
  ++edition_;
}

// After a long time, the marks that would be dropped at once are not taken at all.
void Marks::pass_horizon(Nanos now, const Emit& commit) {
  const int64_t too_old = timeline_->period_at(now) - owner().options().marks_kept;
  RANKD_CHECK_OK(commit(too_old > latest_ ? change::SetMarks{too_old + 1, too_old}
                                          : change::SetMarks{first_, latest_ + 1}));
}

Status Marks::apply(const change::SetMarks& change, Applying& applying) {
  if (!timeline_) return change.first > change.latest ? Status() : fail("the board has no TRACK");
  if (change.latest < -kLastMark || change.latest > kLastMark || change.first > change.latest + 1)
    return fail("there are no such marks");
  if (change.latest <= latest_) drop_before(INT64_MAX, applying.feed);
  drop_before(std::max(change.first, change.latest + 1 - owner().options().marks_kept), applying.feed);
  set_range(change.first, change.latest);
  applying.must_roll = true;
  return {};
}

Status Marks::apply(const change::HoldTime& change, Applying& applying) {
  if (!timeline_) return fail("the board has no TRACK");
  horizon_ = std::min(horizon_, change.time);
  is_held_ = true;
  applying.must_roll = true;
  return {};
}

Status Marks::check(const Draft& draft) const {
  if (!is_held_ || draft.now <= horizon_) return {};
  return fail(Code::kConflict, "the board is half imported: send the rest of its facts, or delete it");
}

// Whoever reads a mark lets go of it while the groupings still have the positions that it knows them by.
void Marks::altering(Options& wanted, const Feed& feed) {
  if (count_groupings(wanted) != count_groupings(owner().options())) correcting({}, feed);
}

void Marks::altered(const Options& before, Nanos now, const Feed& feed) {
  const Options& options = owner().options();
  // A league's groupings come after those of GROUPS, so they move when one is added.
  for (size_t added = before.groupings.size(); added < options.groupings.size(); ++added)
    traces_.open_all([&](Trace& trace) { trace.insert_grouping(added); });
  if (options.groupings.size() != before.groupings.size()) drop_boards_before(INT64_MAX, feed);

  if (options.mark_kind != before.mark_kind) {
    drop_before(INT64_MAX, feed);
    timeline_.reset();
    set_range(1, 0);
    begin(now);
  } else if (options.marks_kept != before.marks_kept) {
    drop_before(latest_ + 1 - options.marks_kept, feed);
    set_range(first_, latest_);
  }
}

void Marks::drop_before(int64_t mark, const Feed& feed) {
  drop_boards_before(mark, feed);
  traces_.drop_before(mark, feed.reclaimer());
}

// The caller goes on to announce that boards have moved.
void Marks::drop_boards_before(int64_t mark, const Feed& feed) {
  ++edition_;
  while (!boards_.empty() && std::get<0>(boards_.begin()->first) < mark) {
    const auto dropped = boards_.extract(boards_.begin());
    feed.outward().announce(&Listener::board_leaving,
                            Source{std::get<PeriodId>(dropped.key()), dropped.mapped()->board()});
  }
}

size_t Marks::bytes() const {
  constexpr size_t kBoardBytes = 384;
  size_t total = sizeof *this + boards_.size() * kBoardBytes;
  for (const auto& [period, chain] : traces_.chains()) {
    for (const auto& [mark, trace] : chain) total += trace.bytes();
  }
  return total;
}

}  // namespace rankd::leaderboard
