#include "rankd/leaderboard/history/history.h"

#include "leaderboard/option_table.h"
#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {
namespace {

Status settle_history(Options& options, const WasGiven&) {
  return options.cap == 0 ? Status() : fail("a board with a CAP cannot have HISTORY");
}

void add_windows(RememberedWrite& record, const Periods& periods, std::string_view member) {
  periods.for_each_window(
      [&](uint8_t kind, const Window& window) { record.add_context(window, kind, member); });
}

Result<std::string> encode_within_limit(const RememberedWrite& record, const Leaderboard& board) {
  std::string bytes = record.encode(*board.options().schema);
  if (bytes.size() <= RememberedWrite::kMaxBytes) return bytes;
  return fail(
      Code::kLimit,
      "the write is too large for HISTORY: with the member's buckets, it takes {} bytes, and the limit is {}",
      bytes.size(), RememberedWrite::kMaxBytes);
}

}  // namespace

Result<std::string> record_of(RememberedWrite record, const Leaderboard& board, const ScoreWrite& write) {
  const std::string_view member = write.first_step.put.member;
  add_windows(record, board.periods(), member);
  for (size_t kind = 0; kind < write.count_steps(); ++kind) {
    const Step& step = write.step(kind);
    const bool is_confirmed = step.confirmed_before != kLongAgo || step.confirms();
    if (step.changes || step.pending != nullptr || is_confirmed)
      record.add_undo(board.periods(), step.put.period, member);
    if (is_confirmed) record.undos.back().confirmed = step.confirmed_before;
    if (step.pending != nullptr) record.undos.back().entry = *step.pending;
    record.late[kind] = step.kind == Outcome::kLate;
  }
  record.terms = board.options().terms;
  record.note = write.amendment.note;
  return encode_within_limit(record, board);
}

Result<std::string> record_of(RememberedWrite record, const Leaderboard& board, std::string_view member,
                              const Changes& metas) {
  add_windows(record, board.periods(), member);
  for (const BoardChange& change : metas) {
    const auto* const set = std::get_if<change::SetMeta>(&change);
    if (set != nullptr && board.periods().window(set->period.kind) == nullptr)
      record.add_undo(board.periods(), set->period, member);
  }
  return encode_within_limit(record, board);
}

History::History(const Leaderboard& owner) : Feature(owner) { writes_.set_duration(duration(), 0); }

std::span<const Option> History::options() {
  // clang-format off
  static constexpr Option kRows[] = {
      {"HISTORY", "duration", Option::kRule,
       [](Options& o, Text text) {
         return assign_or_lift(o.history, text, [&] { return parse_duration("HISTORY", text); });
       },
       [](const Options& o) { return if_set(o.history != 0, duration_text(o.history)); }, {}, settle_history},
  };
  // clang-format on
  return kRows;
}

Nanos History::duration() const { return owner().options().history; }

Status History::plan(const Draft& draft, ScoreWrite& write) const {
  if (duration() == 0 || !write.admitted(owner().periods())) return {};
  const Submission& sent = draft.submission;
  RememberedWrite remembered{writes_.next_id() + draft.count(*this, {}, 0, 1),
                             start_of_millisecond(draft.now),
                             draft.time,
                             sent.score,
                             sent.mode,
                             sent.conditions,
                             sent.meta};
  remembered.dated_now = sent.at && start_of_millisecond(*sent.at) == remembered.clock;
  remembered.note_periods(owner().periods());
  auto record = record_of(std::move(remembered), owner(), write);
  RANKD_TRY(record);
  write.after.add(change::Remember{sent.member, write.after.keep(std::move(*record))});
  return {};
}

Status History::plan_meta(std::string_view member, std::string_view meta, Nanos now, Changes& changes) const {
  if (changes.empty() || !writes_.knows(member, now)) return {};
  RememberedWrite remembered{.clock = start_of_millisecond(now), .time = now, .meta = meta};
  remembered.note_periods(owner().periods());
  auto record = record_of(std::move(remembered), owner(), member, changes);
  RANKD_TRY(record);
  changes.add(change::Remember{member, changes.keep(std::move(*record))});
  return {};
}

// The remembered writes no longer explain the entry, so none of them could be taken back.
void History::plan_fix(const Fix& fix, Nanos, Changes& changes) const {
  const auto unremembers = [](const BoardChange& change) {
    return std::holds_alternative<change::Unremember>(change);
  };
  if (duration() != 0 && std::none_of(changes.begin(), changes.end(), unremembers))
    changes.add(change::Unremember{fix.member});
}

// The writes that made an entry which the store leaves alone can still be revoked.
void History::plan_store(std::string_view member, Stored stored, Nanos now, Changes& changes) const {
  if (stored != Stored::kSameEntry) return;
  std::vector<std::string_view> records;
  writes_.visit(member, now, [&](std::string_view record) {
    records.push_back(changes.keep(std::string(record)));
    return true;
  });
  const std::string_view name = changes.keep(std::string(member));
  for (auto record = records.rbegin(); record != records.rend(); ++record)
    changes.add(change::Remember{name, *record});
}

Status History::apply(const change::Remember& change, Applying& applying) {
  const auto write = RememberedWrite::decode(change.record, *owner().options().schema);
  if (duration() == 0 || !write || write->kinds > applying.periods.series().size()) {
    return fail("the record does not fit the board's HISTORY");
  }
  for (const Undo& undo : write->undos) {
    if (undo.period.kind >= write->kinds) return fail("the record names a period that the board lacks");
  }
  writes_.apply(change);
  applying.schedule.bring_forward({.tidying = later_by(write->clock, duration())});
  return {};
}

Status History::apply(const change::Unremember& change, Applying&) {
  writes_.apply(change);
  return {};
}

Status History::apply(const change::CountWrites& change, Applying&) {
  writes_.apply(change);
  return {};
}

Revocable History::revocable(std::string_view member, Nanos now) const {
  Revocable ids;
  writes_.visit(member, now, [&](std::string_view record) {
    if (const uint64_t id = RememberedWrite::id_of(record); id != 0) ids = {id, std::max(id, ids.newest)};
    return true;
  });
  return ids;
}

void History::altered(const Options&, Nanos now, const Feed& feed) {
  writes_.set_duration(duration(), now);
  if (duration() == 0) cleared(feed);
}

void History::removed(std::string_view member, bool outright) {
  if (outright) writes_.apply(change::Unremember{member});
}

void History::cleared(const Feed& feed) {
  const size_t freed = writes_.bytes();
  feed.reclaimer().retire(std::exchange(writes_, writes_.emptied()), freed);
}

}  // namespace rankd::leaderboard
