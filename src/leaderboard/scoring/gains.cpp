#include "rankd/leaderboard/scoring/gains.h"

#include "rankd/leaderboard/leaderboard.h"
#include "rankd/leaderboard/scoring/notes.h"
#include "rankd/ranking/arithmetic.h"

namespace rankd::leaderboard {
namespace {

// What each field rose by, or 0 where it did not.
Result<ranking::Score> rise_between(const ranking::Schema& schema, const ranking::Score& base,
                                    const ranking::Score& total) {
  ranking::Score rise;
  for (size_t field = 0; field < total.size(); ++field) {
    const ranking::Word from = schema.orient(field, base[field]);
    const ranking::Word to = std::max(from, schema.orient(field, total[field]));
    const auto difference = ranking::field_difference(schema.fields()[field], to, from);
    if (!difference) return ranking::overflow_error(schema, field);
    rise.push_back(schema.orient(field, *difference));
  }
  return rise;
}

}  // namespace

std::optional<uint8_t> Gains::all_time() const {
  const auto series = owner().periods().series();
  for (size_t kind = 0; kind < series.size(); ++kind) {
    if (series[kind].timeline.kind().type == PeriodKind::kAllTime) return static_cast<uint8_t>(kind);
  }
  return std::nullopt;
}

// A note has the base's time, and then its score.
std::optional<ranking::Entry> Gains::base_of(std::string_view member, const ranking::Words& note) const {
  if (note.size() > 0)
    return ranking::Entry{ranking::Score(ranking::WordSpan(note).subspan(1)),
                          ranking::integer_from_word(note[0])};
  const auto kind = all_time();
  return kind ? owner().periods().entry({*kind, 0}, member) : std::nullopt;
}

Status Gains::check(const Draft& draft) const {
  if (draft.submission.mode.kind() == ranking::Mode::kGain) return {};
  return fail("a board with MODE GAIN takes only lifetime totals, by LB.SUBMIT: got a write in MODE {}",
              draft.submission.mode.text());
}

Status Gains::amend(const Draft& draft, Amendment& amendment) const {
  const Submission& sent = draft.submission;
  amendment.note = owner().feature<Notes>().open({NoteId::kBase}, draft);
  auto base = base_of(sent.member, amendment.note->before);
  if (const auto kind = all_time(); kind && amendment.note->before.size() == 0) {
    if (const ranking::Entry* const pending = draft.pending({*kind, 0})) base = *pending;
  }
  amendment.ignored = base && sent.is_older_than(base->time);
  if (amendment.ignored) return {};
  auto rise = rise_between(*owner().options().schema, base ? base->score : sent.score, sent.score);
  RANKD_TRY(rise);
  amendment.score = std::move(*rise);
  amendment.all_time = sent.score;
  return {};
}

Status Gains::plan(const Draft& draft, ScoreWrite& write) const {
  if (write.amendment.ignored || !write.admitted(owner().periods())) return {};
  const ranking::Score& total = draft.submission.score;
  ranking::Words& note = write.amendment.note->after;
  note = {};
  if (const auto kind = all_time(); kind && *kind < write.count_steps() && owner().options().cap == 0) {
    const Step& step = write.step(*kind);
    if (step.changes && step.put.entry.score == total) return {};
  }
  note.push_back(ranking::word_from_integer(draft.time));
  for (const ranking::Word word : total) note.push_back(word);
  return {};
}

// A total that is put right is the new base, and a member that is removed starts afresh.
void Gains::plan_fix(const Fix& fix, Nanos now, Changes& changes) const {
  const auto kind = all_time();
  const bool resets = kind ? fix.period.kind == *kind : fix.entry == nullptr;
  if (resets && owner().feature<Notes>().find({NoteId::kBase}, fix.member, now).size() > 0)
    changes.add(change::SetNote{{NoteId::kBase}, fix.member});
}

}  // namespace rankd::leaderboard
