#include "rankd/leaderboard/score_write.h"

#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {
namespace {

// What a write to an entry comes to, given its conditions and the order of the new score against the old.
Outcome::Kind judge(const Conditions& conditions, std::strong_ordering order) {
  if ((conditions.only_greater && std::is_lteq(order)) || (conditions.only_less && std::is_gteq(order))) {
    return Outcome::kHeldBack;
  }
  return std::is_eq(order) ? Outcome::kScoreKept : Outcome::kScoreChanged;
}

// An event that arrives after a newer one leaves the fields that it would set as they are.
ranking::Mode::Effect apply_older(const Submission& submission, const ranking::Schema& schema,
                                  ranking::Entry& entry) {
  ranking::Score score = submission.score;
  for (size_t field = 0; field < score.size(); ++field) {
    if (submission.mode.sets(field)) score[field] = entry.score[field];
  }
  return submission.mode.apply(schema, entry, score, *submission.at);
}

ranking::Mode::Effect apply_write(const Submission& submission, const ranking::Schema& schema,
                                  ranking::Entry& entry, Nanos time, bool is_older) {
  if (is_older) return apply_older(submission, schema, entry);
  return submission.mode.apply(schema, entry, submission.score, time);
}

// A write that the bounds undo costs the member nothing, not even its time.
ranking::Mode::Effect apply_within(const ScoreRange& bounds, const Submission& submission,
                                   const ranking::Schema& schema, ranking::Entry& entry, Nanos time,
                                   bool is_older) {
  const ranking::Entry old = entry;
  // Otherwise a score that is better only beyond the bounds would replace one that is better within them.
  ranking::Score given = submission.score;
  if (submission.mode.kind() == ranking::Mode::kBest) bounds.clamp(schema, given);
  auto effect = apply_write({submission.member, given, submission.mode, {}, submission.at}, schema, entry,
                            time, is_older);
  const bool was_changed = std::is_neq(effect.order);
  bounds.clamp(schema, entry.score);
  effect.order = entry.score <=> old.score;
  if (was_changed && std::is_eq(effect.order)) entry.time = old.time;
  if (!was_changed && std::is_neq(effect.order)) entry.time = std::max(old.time, time);
  return effect;
}

// Whether the event is later than the entry, which it left as it was, and says that some field still holds.
bool confirms_entry(const Submission& submission, const ranking::Entry& entry) {
  if (!submission.at || *submission.at <= entry.time) return false;
  for (size_t field = 0; field < entry.score.size(); ++field) {
    if (submission.mode.sets(field)) return true;
  }
  return false;
}

// If the member exists, the step comes with its entry.
Status decide(Step& step, bool exists, const ranking::Schema& schema, const Submission& submission,
              Nanos time, const ScoreRange* bounds = nullptr) {
  if (!submission.conditions.admit(exists)) return {};
  ranking::Entry& entry = step.put.entry;
  const Nanos old_time = entry.time;
  if (exists) {
    const bool is_older = submission.is_older_than(std::max(entry.time, step.confirmed));
    const auto effect = bounds != nullptr ? apply_within(*bounds, submission, schema, entry, time, is_older)
                                          : apply_write(submission, schema, entry, time, is_older);
    if (effect.overflow) return ranking::overflow_error(schema, *effect.overflow);
    step.kind = judge(submission.conditions, effect.order);
    if (step.kind == Outcome::kScoreChanged && !is_older) step.confirmed = kLongAgo;
    if (step.kind == Outcome::kScoreKept && confirms_entry(submission, entry))
      step.confirmed = std::max(step.confirmed, *submission.at);
  } else {
    entry = {submission.score, time};
    if (bounds != nullptr) bounds->clamp(schema, entry.score);
    step.kind = Outcome::kAdded;
  }
  const bool scored = step.kind == Outcome::kAdded || step.kind == Outcome::kScoreChanged;
  if (scored) step.put.meta = submission.meta;
  step.changes = scored || (step.kind == Outcome::kScoreKept && entry.time != old_time);
  return {};
}

// The write goes to its bucket, but its conditions and its outcome are about what the window shows.
Result<Outcome> plan_for_window(Step& step, const Window& window, const Submission& submission, Nanos time) {
  const ranking::Schema& schema = window.board().schema();
  const int64_t number = step.put.period.number;
  std::optional<ranking::Entry> shown;
  if (step.pending != nullptr) {
    shown = window.preview(submission.member, number, *step.pending).entry;
  } else if (const ranking::Cursor found = window.board().find(submission.member)) {
    shown = schema.entry(found);
  }
  if (!submission.conditions.admit(shown.has_value())) return Outcome();
  if (window.has_left(number))
    return Outcome{Outcome::kScoreKept, shown.value_or(ranking::Entry{submission.score, time})};

  const auto bucket = window.bucket(submission.member, number);
  if (bucket) step.put.entry = bucket->entry;
  if (step.pending != nullptr) step.put.entry = *step.pending;
  Submission unconditional = submission;
  unconditional.conditions = {};
  RANKD_TRY(decide(step, bucket || step.pending != nullptr, schema, unconditional, time));
  const Window::Folded folded = window.preview(submission.member, number, step.put.entry);
  if (folded.overflow) return ranking::overflow_error(schema, *folded.overflow);

  const Outcome::Kind kind =
      shown ? judge(submission.conditions, folded.entry.score <=> shown->score) : Outcome::kAdded;
  if (kind == Outcome::kHeldBack) step.changes = false;
  if (kind == Outcome::kScoreKept && submission.mode != ranking::Mode::kBest) step.put.meta.reset();
  return Outcome{kind, folded.entry};
}

// The rules that need no feature.
Status check_mode_and_time(const Options& options, const Draft& draft) {
  if (draft.submission.mode != options.mode && options.has_window()) {
    return fail("a board with a rolling window takes writes in its own MODE only: got {}, expected {}",
                draft.submission.mode.text(), options.mode.text());
  }
  return require_timely(options, draft.time, draft.now);
}

Status find_route(Route& route, const Leaderboard& leaderboard, const Draft& draft) {
  const Options& options = leaderboard.options();
  const Periods& periods = leaderboard.periods();
  route.kinds = static_cast<uint8_t>(periods.series().size());
  bool is_kept = false;
  for (uint8_t kind = 0; kind < route.kinds; ++kind) {
    const PeriodId period = periods.period_at(kind, draft.time);
    route.numbers[kind] = period.number;
    if (Status open = periods.require_open(period, options.grace, draft.now); !open.ok()) {
      if (!options.skips_final) return open;
      route.late.set(kind);
    } else {
      is_kept = is_kept || periods.keeps(period);
    }
  }
  // A write that counts nowhere is refused, unless its status will say so.
  if (is_kept || route.late[0]) return {};
  return fail(Code::kClosed,
              "the board is closed to a write this old: it keeps no period or window that holds {}",
              to_millis(draft.time));
}

// The submission as one kind of period gets it.
Submission amended(const Submission& sent, const Amendment& amendment, const PeriodKind& kind) {
  static const ranking::Mode sets(ranking::Mode::kSet);
  if (amendment.all_time && kind.type == PeriodKind::kAllTime)
    return {sent.member, *amendment.all_time, sets, sent.conditions, std::nullopt, sent.meta};
  return {sent.member, amendment.score ? *amendment.score : sent.score, sent.mode, sent.conditions, sent.at,
          sent.meta};
}

// Has the step begin where the command's earlier writes will have left the member.
void begin_step(Step& step, PeriodId period, const Draft& draft, const Leaderboard* leaderboard) {
  step.put.period = period;
  step.put.member = draft.submission.member;
  if (const Step* const earlier = draft.earlier_step(period)) {
    step.pending = earlier->changes ? &earlier->put.entry : earlier->pending;
    step.note_confirmed(earlier->confirmed);
  } else if (leaderboard != nullptr) {
    for (const auto& feature : leaderboard->features())
      step.note_confirmed(std::max(step.confirmed, feature->confirmed_at(period, step.put.member)));
  }
}

void end_step(Step& step, const Draft& draft, ScoreWrite& write) {
  if (step.confirms()) write.after.add(change::Confirm{step.put.period, step.put.member, step.confirmed});
  // The batch's earlier writes will have moved entries by the time that this one is made.
  if (draft.batch != nullptr) step.lookup.reset();
}

size_t count_queued(const Draft& draft) {
  return draft.batch != nullptr ? draft.batch->writes().size() - 1 : 0;
}

Status add_step(ScoreWrite& write, const Leaderboard& leaderboard, const Draft& draft, const Route& route,
                uint8_t kind) {
  const Periods& periods = leaderboard.periods();
  const Submission submission =
      amended(draft.submission, write.amendment, periods.series()[kind].timeline.kind());
  Step& step = kind == 0 ? write.first_step : write.later_steps.emplace_back();
  const PeriodId period = route.period(kind);
  begin_step(step, period, draft, &leaderboard);

  if (route.late[kind] || write.amendment.ignored) {
    step.kind = route.late[kind] ? Outcome::kLate : Outcome::kHeldBack;
    if (kind == 0) write.outcome = {step.kind, {submission.score, draft.time}};
  } else if (const Window* const window = periods.window(kind)) {
    const auto shown = plan_for_window(step, *window, submission, draft.time);
    RANKD_TRY(shown);
    step.kind = shown->kind;
    if (kind == 0) write.outcome = *shown;
  } else {
    RANKD_TRY(step.plan(periods.find(period), *leaderboard.options().schema, submission, draft.time,
                        count_queued(draft), write.amendment.bounds));
    if (kind == 0) write.outcome = {step.kind, step.put.entry};
  }
  if (!periods.keeps(period)) {
    step.changes = false;
    if (kind == 0 && write.outcome.passed_conditions()) write.outcome.kind = Outcome::kLate;
  }
  if (!periods.keeps(period) || step.kind == Outcome::kHeldBack) step.confirmed = step.confirmed_before;
  end_step(step, draft, write);
  return {};
}

}  // namespace

Status require_timely(const Options& options, Nanos time, Nanos now) {
  if (options.opens && std::min(time, now) < *options.opens) {
    return fail(Code::kNotOpen, "the board is not open: it takes scores from its OPENS, {}",
                to_millis(*options.opens));
  }
  if (options.closes && (time >= *options.closes || now >= options.final_at())) {
    return fail(Code::kClosed, "the board is closed: it took scores until its CLOSES, {}",
                to_millis(*options.closes));
  }
  return !options.periods.empty() || options.closes ? require_not_ahead(time, now) : Status();
}

Status require_not_ahead(Nanos time, Nanos now) {
  constexpr Nanos kMostAhead = 5 * kMinute;
  return time > later_by(now, kMostAhead) ? fail("AT is more than five minutes in the future") : Status();
}

void Changes::add(BoardChange change) { list_.push_back(std::move(change)); }

size_t Changes::kept_bytes() const {
  size_t total = 0;
  for (const std::string& text : texts_) total += text.size();
  return total;
}

Status require_room(const ranking::Board& board, size_t newcomers) {
  if (board.ranked().size() + newcomers <= ranking::Index::kMaxSize) return {};
  return fail(Code::kLimit, "the board is full: it holds at most {} members", ranking::Index::kMaxSize);
}

Status Step::plan(const ranking::Board* board, const ranking::Schema& schema, const Submission& submission,
                  Nanos time, size_t queued, const ScoreRange* bounds) {
  if (pending != nullptr) put.entry = *pending;
  if (board == nullptr || pending != nullptr)
    return decide(*this, pending != nullptr, schema, submission, time, bounds);
  const ranking::Cursor old = lookup.emplace(board->look_up(submission.member)).entry;
  if (old) {
    schema.read(old, put.entry);
  } else {
    RANKD_TRY(require_room(*board, 1 + queued));
  }
  return decide(*this, static_cast<bool>(old), schema, submission, time, bounds);
}

int64_t Draft::count(const Feature& feature, std::string_view name, int64_t number, int64_t more) const {
  if (batch == nullptr) return 0;
  int64_t& counter = batch->counter(feature, name, number);
  return std::exchange(counter, counter + more);
}

const ScoreWrite* Draft::earlier_write() const {
  return batch != nullptr ? batch->latest_of(submission.member) : nullptr;
}

const Step* Draft::earlier_step(PeriodId period) const {
  const ScoreWrite* earlier = earlier_write();
  while (earlier != nullptr && earlier->step(period.kind).put.period != period) earlier = earlier->earlier;
  return earlier != nullptr ? &earlier->step(period.kind) : nullptr;
}

const ranking::Entry* Draft::pending(PeriodId period) const {
  const Step* const last = earlier_step(period);
  if (last == nullptr) return nullptr;
  return last->changes ? &last->put.entry : last->pending;
}

Status ScoreWrite::plan(const Leaderboard& leaderboard, const Draft& draft) {
  RANKD_TRY(check_mode_and_time(leaderboard.options(), draft));
  for (const auto& feature : leaderboard.features()) RANKD_TRY(feature->check(draft));
  Route route;
  RANKD_TRY(find_route(route, leaderboard, draft));
  return plan(leaderboard, draft, route);
}

Status ScoreWrite::plan(const Leaderboard& leaderboard, const Draft& draft, const Route& route) {
  for (const auto& feature : leaderboard.features()) RANKD_TRY(feature->amend(draft, amendment));
  later_steps.reserve(route.kinds - 1);
  for (uint8_t kind = 0; kind < route.kinds; ++kind)
    RANKD_TRY(add_step(*this, leaderboard, draft, route, kind));
  for (const auto& feature : leaderboard.features()) RANKD_TRY(feature->plan(draft, *this));
  if (const auto& note = amendment.note; note && note->after != note->before)
    after.add(change::SetNote{note->id, draft.submission.member, note->after});
  return {};
}

Status ScoreWrite::plan(const ranking::Board* board, const ranking::Schema& schema, const Draft& draft) {
  begin_step(first_step, {}, draft, nullptr);
  RANKD_TRY(first_step.plan(board, schema, draft.submission, draft.time, count_queued(draft)));
  outcome = {first_step.kind, first_step.put.entry};
  end_step(first_step, draft, *this);
  return {};
}

bool ScoreWrite::counts_anywhere() const {
  const auto counts = [](const Step& each) {
    return each.kind == Outcome::kAdded || each.kind == Outcome::kScoreChanged ||
           each.kind == Outcome::kScoreKept;
  };
  return counts(first_step) || std::any_of(later_steps.begin(), later_steps.end(), counts);
}

bool ScoreWrite::admitted(const Periods& periods) const {
  const auto admits = [&](const Step& each) {
    return each.kind != Outcome::kSkipped && periods.keeps(each.put.period);
  };
  return admits(first_step) || std::ranges::any_of(later_steps, admits);
}

bool ScoreWrite::changes_anything() const {
  return first_step.changes || !before.empty() || !after.empty() ||
         std::any_of(later_steps.begin(), later_steps.end(), [](const Step& later) { return later.changes; });
}

Batch::Batch(const Leaderboard& leaderboard, Nanos& stamp)
    : leaderboard_(&leaderboard), schema_(*leaderboard.options().schema), stamp_(stamp) {
  for (const Periods::Series& series : leaderboard.periods().series())
    last_stamp_ = std::min(last_stamp_, series.current_end - 1);
}

Status Batch::add(const Submission& submission) {
  ScoreWrite& write = writes_.emplace_back();
  const Nanos now = std::min(stamp_, last_stamp_);
  const Draft draft{submission, now, submission.at.value_or(now), this};
  RANKD_TRY(leaderboard_ != nullptr ? write.plan(*leaderboard_, draft) : write.plan(board_, schema_, draft));
  write.earlier = std::exchange(latest_[submission.member], &write);
  if (!submission.at && write.changes_anything()) ++stamp_;
  return {};
}

const ScoreWrite* Batch::latest_of(std::string_view member) const {
  const auto found = latest_.find(member);
  return found != latest_.end() ? found->second : nullptr;
}

Result<Changes> plan_meta(const Leaderboard& leaderboard, std::string_view member, std::string_view meta,
                          Nanos now) {
  const Periods& periods = leaderboard.periods();
  Changes changes;
  for (size_t kind = 0; kind < periods.series().size(); ++kind) {
    const PeriodId period = periods.current(static_cast<uint8_t>(kind));
    const ranking::Board* const board = periods.find(period);
    if (board != nullptr && board->find(member)) changes.add(change::SetMeta{period, member, meta});
  }
  for (const auto& feature : leaderboard.features())
    RANKD_TRY(feature->plan_meta(member, meta, now, changes));
  return changes;
}

}  // namespace rankd::leaderboard
