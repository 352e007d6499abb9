#include "rankd/keyspace/edit.h"

namespace rankd::keyspace {
namespace {

constexpr Nanos kMostAhead = 5 * kMinute;

bool admits(const Conditions& conditions, bool exists) {
  return exists ? !conditions.only_new : !conditions.only_existing;
}

// What a write to an entry comes to, given its conditions and the order of the new score against the old.
Outcome::Kind judge(const Conditions& conditions, std::strong_ordering order) {
  if ((conditions.only_greater && std::is_lteq(order)) || (conditions.only_less && std::is_gteq(order))) {
    return Outcome::kSkipped;
  }
  return std::is_eq(order) ? Outcome::kScoreKept : Outcome::kScoreChanged;
}

}  // namespace

Result<Outcome> Edit::submit(const Submission& submission) {
  Common& common = database_.common();
  const Nanos time = submission.at.value_or(common.time);
  const uint64_t changes_before = common.changes;
  auto outcome =
      options_->periods.empty() ? submit_to_board(submission, time) : submit_to_periods(submission, time);
  if (!submission.at && common.changes != changes_before) ++common.time;
  return outcome;
}

Result<Outcome> Edit::submit_to_board(const Submission& submission, Nanos time) {
  Plan plan({}, submission.member);
  RANKD_TRY(plan_for_board(plan, owner_ != nullptr ? &owner_->board() : nullptr, submission, time));
  if (plan.changes) commit(plan.put, plan.lookup);
  return Outcome{plan.kind, std::move(plan.put.entry)};
}

// Plans every period before it changes any, so that one refusal is a refusal for all.
Result<Outcome> Edit::submit_to_periods(const Submission& submission, Nanos time) {
  const Nanos now = database_.common().time;
  if (options_->has_window() && submission.mode != options_->mode) {
    return fail("a board with a rolling window takes writes in its own MODE only: got {}, expected {}",
                submission.mode.text(), options_->mode.text());
  }
  if (time > later_by(now, kMostAhead)) return fail("AT is more than five minutes in the future");

  // A key that is still to be made is planned against empty periods.
  std::optional<Periods> unmade;
  if (owner_ == nullptr) unmade.emplace(*options_).roll(*options_, now);
  const Periods& periods = unmade ? *unmade : *owner_->periods();

  Outcome first;
  std::vector<Plan> plans;
  plans.reserve(options_->periods.size());
  for (size_t kind = 0; kind < options_->periods.size(); ++kind) {
    const Place place = periods.place_at(kind, time);
    RANKD_TRY(periods.require_open(place, options_->grace, now));
    Plan& plan = plans.emplace_back(place, submission.member);
    if (const Window* const window = periods.series()[kind].window.get()) {
      const auto shown = plan_for_window(plan, *window, submission, time);
      RANKD_TRY(shown);
      if (kind == 0) first = *shown;
    } else {
      RANKD_TRY(plan_for_board(plan, periods.find(place), submission, time));
      if (kind == 0) first = {plan.kind, plan.put.entry};
    }
    plan.changes = plan.changes && periods.keeps(place);
  }
  for (const Plan& plan : plans) {
    if (plan.changes) commit(plan.put, plan.lookup);
  }
  return first;
}

Status Edit::plan_for_board(Plan& plan, const ranking::Board* board, const Submission& submission,
                            Nanos time) const {
  if (board == nullptr) return decide(plan, false, submission, time);
  const ranking::Cursor old = plan.lookup.emplace(board->look_up(submission.member)).entry;
  if (old) {
    schema().read(old, plan.put.entry);
  } else if (board->ranked().size() >= ranking::Index::kMaxSize) {
    return fail("the board is full: it has {} members", ranking::Index::kMaxSize);
  }
  return decide(plan, static_cast<bool>(old), submission, time);
}

// The write goes to its bucket, but its conditions and its outcome are about what the window shows.
Result<Outcome> Edit::plan_for_window(Plan& plan, const Window& window, const Submission& submission,
                                      Nanos time) const {
  const int64_t bucket = plan.put.place.period;
  const ranking::Cursor shown = window.board().find(submission.member);
  if (!admits(submission.conditions, static_cast<bool>(shown))) return Outcome();
  if (window.has_left(bucket)) {
    return Outcome{Outcome::kScoreKept,
                   shown ? schema().entry(shown) : ranking::Entry{submission.score, time}};
  }

  const auto in_bucket = window.bucket_entry(submission.member, bucket);
  if (in_bucket) plan.put.entry = *in_bucket;
  Submission unconditional = submission;
  unconditional.conditions = {};
  RANKD_TRY(decide(plan, in_bucket.has_value(), unconditional, time));
  const Window::Folded folded = window.preview(submission.member, bucket, plan.put.entry);
  if (folded.overflow) return ranking::overflow_error(schema(), *folded.overflow);

  const Outcome::Kind kind =
      shown ? judge(submission.conditions, folded.entry.score <=> schema().entry(shown).score)
            : Outcome::kAdded;
  if (kind == Outcome::kSkipped) plan.changes = false;
  if (kind == Outcome::kScoreKept && submission.mode != ranking::Mode::kBest) plan.put.meta.reset();
  return Outcome{kind, folded.entry};
}

// If the member exists, the plan comes with its entry.
Status Edit::decide(Plan& plan, bool exists, const Submission& submission, Nanos time) const {
  if (!admits(submission.conditions, exists)) return {};
  ranking::Entry& entry = plan.put.entry;
  const Nanos old_time = entry.time;
  if (exists) {
    const auto effect = submission.mode.apply(schema(), entry, submission.score, time);
    if (effect.overflow) return ranking::overflow_error(schema(), *effect.overflow);
    plan.kind = judge(submission.conditions, effect.order);
  } else {
    entry = {submission.score, time};
    plan.kind = Outcome::kAdded;
  }
  const bool scored = plan.kind == Outcome::kAdded || plan.kind == Outcome::kScoreChanged;
  if (scored) plan.put.meta = submission.meta;
  plan.changes = scored || (plan.kind == Outcome::kScoreKept && entry.time != old_time);
  return {};
}

void Edit::commit(const change::Put& put, const std::optional<ranking::Lookup>& lookup) {
  database_.commit(name_, make(), put, lookup);
  if (options_->cap != 0 && std::find(grown_.begin(), grown_.end(), put.place) == grown_.end()) {
    grown_.push_back(put.place);
  }
}

}  // namespace rankd::keyspace
