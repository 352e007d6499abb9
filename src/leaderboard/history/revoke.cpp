#include "rankd/leaderboard/history/revoke.h"

#include "rankd/leaderboard/confirmations/confirmations.h"
#include "rankd/leaderboard/groups/stint_revision.h"
#include "rankd/leaderboard/history/history.h"
#include "rankd/leaderboard/scoring/notes.h"

namespace rankd::leaderboard {
namespace {

// What a member has in a period or bucket.
struct Held {
  std::optional<ranking::Entry> entry;
  std::optional<std::string_view> meta;
  std::optional<Nanos> confirmed;  // none if the writes left that as it is now
};
using Holdings = std::map<PeriodId, Held>;
using HeldNotes = std::map<NoteId, ranking::Words>;

Held held_in(const ranking::Board* board, std::string_view member) {
  Held held;
  const ranking::Cursor entry = board != nullptr ? board->find(member) : ranking::Cursor();
  if (!entry) return held;
  held.entry = board->schema().entry(entry);
  if (const std::string* const meta = board->meta(member)) held.meta = *meta;
  return held;
}

// What the member had before those writes, which are newest first, in all the periods that they reached.
Holdings holdings_before(const Periods& periods, std::string_view member,
                         std::span<const RememberedWrite> writes) {
  Holdings holdings;
  periods.for_each_window([&](uint8_t kind, const Window& window) {
    holdings[{kind, Undo::kPinned}].meta = window.pinned_meta(member);
    for (const Window::Bucket& bucket : window.buckets(member))
      holdings[{kind, bucket.number}] = {bucket.entry, bucket.meta};
  });
  for (const RememberedWrite& write : writes) {
    for (uint8_t kind = 0; kind < write.kinds; ++kind) {
      const PeriodId period = write.period_in(periods, kind);
      if (periods.window(kind) == nullptr)
        holdings.try_emplace(period, held_in(periods.find(period), member));
    }
    for (const Undo& undo : write.undos) {
      Held& held = holdings[undo.period];
      held.entry = undo.entry;
      if (undo.confirmed) held.confirmed = undo.confirmed;
      if (undo.covers_meta || !undo.entry) held.meta = undo.meta;
    }
  }
  return holdings;
}

// The notes on which those writes depended, as they were before the oldest that did.
HeldNotes notes_before(std::span<const RememberedWrite> writes) {
  HeldNotes notes;
  for (const RememberedWrite& write : writes) {
    if (write.note) notes[write.note->id] = write.note->before;
  }
  return notes;
}

// A leaderboard with one member, and only those options that bear on its entries.
class Scratch {
 public:
  Scratch(const Leaderboard& real, std::string_view member, Nanos start)
      : member_(member),
        now_(start),
        leaderboard_(std::make_shared<const Options>(*reduced(real.options(), real.options().terms))) {
    leaderboard_.roll(now_, feed_);
  }

  const Periods& periods() const { return leaderboard_.periods(); }

  const Confirmations& confirmations() const { return leaderboard_.feature<Confirmations>(); }
  const Notes& notes() const { return leaderboard_.feature<Notes>(); }

  Status fill(const Holdings& holdings, const HeldNotes& notes, const Confirmations& present) {
    for (const auto& [id, words] : notes) RANKD_TRY(apply_(change::SetNote{id, member_, words}));
    for (const auto& [period, held] : holdings) {
      if (const bool is_window = periods().window(period.kind) != nullptr; !is_window && held.entry) {
        RANKD_TRY(apply_(change::Put{period, member_, *held.entry, held.meta}));
      } else if (is_window && period.number == Undo::kPinned) {
        std::vector<Window::Bucket> buckets;
        for (auto next = holdings.upper_bound(period);
             next != holdings.end() && next->first.kind == period.kind; ++next) {
          if (next->second.entry)
            buckets.push_back({next->first.number, *next->second.entry, next->second.meta});
        }
        RANKD_TRY(Window::describe(period.kind, member_, buckets, held.meta, apply_));
      }
    }
    for (const auto& [period, held] : holdings) {
      const Nanos confirmed = held.confirmed.value_or(present.confirmed_at(period, member_));
      if (held.entry && confirmed != kLongAgo) RANKD_TRY(apply_(change::Confirm{period, member_, confirmed}));
    }
    return {};
  }

  void advance(Nanos now) {
    now_ = std::max(now_, now);
    Budget unlimited = Budget::unlimited();
    leaderboard_.catch_up(now_, unlimited, feed_);
    leaderboard_.do_duties(now_, unlimited, apply_);
  }

  // Returns the write's new record. One that would now be refused stays remembered, with nothing to undo.
  std::string repeat(RememberedWrite write) {
    advance(write.clock);
    write.undos.clear();
    auto record = write.id != 0 ? repeat_score(write) : repeat_meta(write);
    return record.ok() ? std::move(*record) : write.encode(*leaderboard_.options().schema);
  }

 private:
  // It met the board's rules when it came, so none is checked.
  Result<std::string> repeat_score(const RememberedWrite& write) {
    const Submission submission{member_, write.score, write.mode, write.conditions, write.at(), write.meta};
    if (write.terms != leaderboard_.options().terms) {
      const auto options = reduced(leaderboard_.options(), write.terms);
      RANKD_TRY(options);
      RANKD_TRY(leaderboard_.alter(*options, now_, feed_));
    }
    ScoreWrite again;
    RANKD_TRY(again.plan(leaderboard_, {submission, now_, write.time}, write.route(periods())));
    auto record = record_of(write, leaderboard_, again);
    RANKD_TRY(record);
    for (size_t kind = 0; kind < again.count_steps(); ++kind) {
      if (const Step& step = again.step(kind); step.changes) leaderboard_.put(step.put, step.lookup, feed_);
    }
    for (const BoardChange& change : again.after) RANKD_TRY(apply_(change));
    return record;
  }

  Result<std::string> repeat_meta(const RememberedWrite& write) {
    Changes metas;
    for (uint8_t kind = 0; kind < write.kinds; ++kind) {
      const PeriodId period = write.period_in(periods(), kind);
      if (held_in(periods().find(period), member_).entry)
        metas.add(change::SetMeta{period, member_, *write.meta});
    }
    auto record = record_of(write, leaderboard_, member_, metas);
    RANKD_TRY(record);
    for (const BoardChange& change : metas) RANKD_CHECK_OK(apply_(change));
    return record;
  }

  static Result<Options> reduced(const Options& real, std::string_view terms) {
    auto options = real.for_repeating(terms);
    RANKD_TRY(options);
    options->keep = 0;
    options->keep_by_kind.clear();
    return options;
  }

  std::string_view member_;
  Nanos now_;
  Reclaimer reclaimer_;
  Feed feed_{{}, reclaimer_};
  Leaderboard leaderboard_;
  Emit apply_ = [this](const BoardChange& change) { return leaderboard_.apply(change, now_, feed_); };
};

// Taking a write away gives no member an entry that it lacks, so a period where it has none is left alone.
// Only under GAIN may the write have kept an older one from counting at all.
Status emit_entry(const Leaderboard& real, const Periods& wanted, PeriodId period, std::string_view member,
                  const Emit& emit) {
  const Held have = held_in(real.periods().find(period), member);
  const bool may_add = real.options().mode.kind() == ranking::Mode::kGain && real.periods().keeps(period);
  const Held want = held_in(wanted.find(period), member);
  if ((!have.entry && !may_add) || (have.entry == want.entry && have.meta == want.meta)) return {};
  if (!want.entry) return emit(change::EraseEntry{period, member});
  if (have.meta && !want.meta) RANKD_TRY(emit(change::EraseMeta{period, member}));
  return emit(change::Put{period, member, *want.entry, want.meta});
}

// Each change is applied as it is emitted, and the entries have been put right already.
Status emit_confirmations(const Leaderboard& real, const Scratch& scratch, const Holdings& holdings,
                          std::string_view member, const Emit& emit) {
  for (const auto& [period, held] : holdings) {
    const Nanos wanted = scratch.confirmations().confirmed_at(period, member);
    if (wanted != real.feature<Confirmations>().confirmed_at(period, member))
      RANKD_TRY(emit(change::Confirm{period, member, wanted}));
  }
  return {};
}

}  // namespace

Result<bool> revoke(const Leaderboard& leaderboard, std::string_view member, uint64_t id, Nanos now,
                    const std::function<Status(size_t)>& reserve, const Emit& emit) {
  const ranking::Schema& schema = *leaderboard.options().schema;
  std::vector<RememberedWrite> writes;
  leaderboard.feature<History>().writes().visit(member, now, [&](std::string_view record) {
    const RememberedWrite& write = writes.emplace_back(*RememberedWrite::decode(record, schema));
    return write.id == 0 || write.id > id;
  });
  if (id == 0 || writes.empty() || writes.back().id != id) return false;

  const Periods& periods = leaderboard.periods();
  const Holdings holdings = holdings_before(periods, member, writes);
  Scratch scratch(leaderboard, member, writes.back().clock);
  const HeldNotes notes = notes_before(writes);
  RANKD_TRY(scratch.fill(holdings, notes, leaderboard.feature<Confirmations>()));
  StintRevision stints(leaderboard, member, id, [&](PeriodId period) {
    return periods.window(period.kind) != nullptr || holdings.contains(period);
  });
  std::vector<std::string> records;
  for (auto write = writes.rbegin() + 1; write != writes.rend(); ++write) {
    stints.reach(write->id, scratch.periods());
    records.push_back(scratch.repeat(*write));
  }
  stints.reach(UINT64_MAX, scratch.periods());
  scratch.advance(now);

  constexpr size_t kFraming = 64;
  size_t bytes = stints.bytes() +
                 notes.size() * (kFraming + member.size() + schema.fields().size() * sizeof(ranking::Word));
  for (const std::string& record : records) bytes += kFraming + member.size() + record.size();
  for (const auto& [period, held] : holdings) {
    bytes += 2 * (kFraming + member.size() + schema.fields().size() * sizeof(ranking::Word) +
                  held.meta.value_or("").size());
  }
  RANKD_TRY(reserve(2 * bytes));

  for (const auto& [period, held] : holdings) {
    const Window* const window = scratch.periods().window(period.kind);
    if (window == nullptr) {
      RANKD_TRY(emit_entry(leaderboard, scratch.periods(), period, member, emit));
    } else if (period.number == Undo::kPinned) {
      RANKD_TRY(emit(change::EraseEntry{{period.kind}, member}));
      RANKD_TRY(
          Window::describe(period.kind, member, window->buckets(member), window->pinned_meta(member), emit));
    }
  }
  RANKD_TRY(emit_confirmations(leaderboard, scratch, holdings, member, emit));
  for (const auto& [note, before] : notes) {
    if (const ranking::Words words = scratch.notes().find(note, member, now);
        words != leaderboard.feature<Notes>().find(note, member, now))
      RANKD_TRY(emit(change::SetNote{note, member, words}));
  }
  RANKD_TRY(stints.emit_changes(emit));
  RANKD_TRY(emit(change::Unremember{member, writes.size()}));
  for (const std::string& record : records) RANKD_TRY(emit(change::Remember{member, record}));
  return true;
}

}  // namespace rankd::leaderboard
