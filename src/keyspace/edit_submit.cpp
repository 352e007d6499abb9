#include "rankd/keyspace/edit.h"

namespace rankd::keyspace {
namespace {

using ranking::Entry;

constexpr Nanos kMostAhead = 5 * kMinute;

std::optional<Entry> entry_in(const ranking::Board* board, std::string_view member) {
  const ranking::Cursor found = board != nullptr ? board->find(member) : ranking::Cursor();
  if (!found) return std::nullopt;
  return board->schema().entry(found);
}

bool admits(const Conditions& conditions, bool exists) {
  return exists ? !conditions.only_new : !conditions.only_existing;
}

// What a write that would take a member from `old` to `entry` comes to, given its conditions.
Outcome::Kind judge(const Conditions& conditions, const std::optional<Entry>& old, const Entry& entry) {
  if (!old) return Outcome::kAdded;
  const auto order = entry.score <=> old->score;
  if ((conditions.only_greater && std::is_lteq(order)) || (conditions.only_less && std::is_gteq(order))) {
    return Outcome::kSkipped;
  }
  return std::is_eq(order) ? Outcome::kScoreKept : Outcome::kScoreChanged;
}

}  // namespace

Result<Outcome> Edit::submit(const Submission& submission) {
  Nanos& time = database_.common().time;
  const Entry write{submission.score, submission.at.value_or(time)};
  const uint64_t changes_before = database_.common().changes;
  auto outcome =
      options_->periods.empty() ? submit_to_board(submission, write) : submit_to_periods(submission, write);
  if (!submission.at && database_.common().changes != changes_before) ++time;
  return outcome;
}

Result<Outcome> Edit::submit_to_board(const Submission& submission, const Entry& write) {
  auto planned = plan(owner_ != nullptr ? &owner_->board() : nullptr, {}, submission, write);
  RANKD_TRY(planned);
  if (planned->put) commit(*planned->put);
  return std::move(planned->outcome);
}

// Plans every period before it changes any, so that one refusal is a refusal for all.
Result<Outcome> Edit::submit_to_periods(const Submission& submission, const Entry& write) {
  const Nanos now = database_.common().time;
  if (options_->has_window() && submission.mode != options_->mode) {
    return fail("a board with a rolling window takes writes in its own MODE only: got {}, expected {}",
                submission.mode.text(), options_->mode.text());
  }
  if (write.time > later_by(now, kMostAhead)) return fail("AT is more than five minutes in the future");

  // A key that is still to be made is planned against empty periods.
  std::optional<Periods> unmade;
  if (owner_ == nullptr) unmade.emplace(*options_).roll(*options_, now);
  const Periods& periods = unmade ? *unmade : *owner_->periods();

  std::vector<Plan> plans;
  plans.reserve(options_->periods.size());
  for (size_t kind = 0; kind < options_->periods.size(); ++kind) {
    const Place place = periods.place_at(kind, write.time);
    RANKD_TRY(periods.require_open(place, options_->grace, now));
    const Window* const window = periods.series()[kind].window.get();
    auto planned = window != nullptr ? plan(*window, place, submission, write)
                                     : plan(periods.find(place), place, submission, write);
    RANKD_TRY(planned);
    if (!periods.keeps(place)) planned->put.reset();
    plans.push_back(std::move(*planned));
  }
  for (const Plan& each : plans) {
    if (each.put) commit(*each.put);
  }
  return std::move(plans[0].outcome);
}

Result<Edit::Plan> Edit::plan(const ranking::Board* board, Place place, const Submission& submission,
                              const Entry& write) const {
  const auto old = entry_in(board, submission.member);
  if (!old && board != nullptr && board->ranked().size() >= ranking::Index::kMaxSize) {
    return fail("the board is full: it has {} members", ranking::Index::kMaxSize);
  }
  return plan(old, place, submission, write);
}

Result<Edit::Plan> Edit::plan(const std::optional<Entry>& old, Place place, const Submission& submission,
                              const Entry& write) const {
  if (!admits(submission.conditions, old.has_value())) return Plan();
  Plan planned{{.entry = old ? *old : write}};
  Entry& entry = planned.outcome.entry;
  if (old) {
    const auto overflow = submission.mode.apply(schema(), entry, write).overflow;
    if (overflow) return ranking::overflow_error(schema(), *overflow);
  }
  planned.outcome.kind = judge(submission.conditions, old, entry);
  if (planned.outcome.kind == Outcome::kAdded || planned.outcome.kind == Outcome::kScoreChanged) {
    planned.put = {place, submission.member, entry, submission.meta};
  } else if (planned.outcome.kind == Outcome::kScoreKept && entry.time != old->time) {
    planned.put = {place, submission.member, entry};
  }
  return planned;
}

// The write goes to its bucket, but its conditions and its outcome are about what the window shows.
Result<Edit::Plan> Edit::plan(const Window& window, Place place, const Submission& submission,
                              const Entry& write) const {
  const auto shown = entry_in(&window.board(), submission.member);
  if (!admits(submission.conditions, shown.has_value())) return Plan();
  if (window.has_left(place.period)) return Plan{{Outcome::kScoreKept, shown.value_or(write)}};

  Submission unconditional = submission;
  unconditional.conditions = {};
  auto planned = plan(window.bucket_entry(submission.member, place.period), place, unconditional, write);
  RANKD_TRY(planned);
  const Window::Folded folded = window.preview(submission.member, place.period, planned->outcome.entry);
  if (folded.overflow) return ranking::overflow_error(schema(), *folded.overflow);
  planned->outcome = {judge(submission.conditions, shown, folded.entry), folded.entry};
  if (planned->put && planned->outcome.kind == Outcome::kScoreKept && submission.mode != ranking::Mode::kBest)
    planned->put->meta.reset();
  return planned->outcome.kind == Outcome::kSkipped ? Plan() : std::move(*planned);
}

void Edit::commit(const change::Put& put) {
  database_.commit(name_, make(), put);
  if (options_->cap != 0 && std::find(grown_.begin(), grown_.end(), put.place) == grown_.end()) {
    grown_.push_back(put.place);
  }
}

}  // namespace rankd::keyspace
