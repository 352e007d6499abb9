#include "rankd/keyspace/edits/corrections.h"

#include <unordered_set>

#include "rankd/keyspace/edits/telling.h"

namespace rankd::keyspace {
namespace {

Status require_fixable(std::string_view name, const Reading& reading) {
  if (reading.part.grouping || reading.part.mark) return read_only(name, reading);
  if (reading.leaderboard == nullptr) return {};

  for (const auto& feature : reading.leaderboard->features()) RANKD_TRY(feature->check_fix(name));
  const leaderboard::Periods& periods = reading.leaderboard->periods();
  const PeriodId period = reading.part.period;
  if (periods.window(period.kind) != nullptr) {
    return fail("{} is a rolling window, whose entries follow from the writes: LB.REVOKE takes one back",
                quote(name));
  }
  if (period > periods.current(period.kind)) return fail("{} is a future period", quote(name));
  if (period < periods.period_at(period.kind, leaderboard::kLongAgo))
    return fail("{} is before the first period", quote(name));
  return periods.keeps(period) ? Status()
                               : fail(Code::kClosed, "{} is older than the board's KEEP", quote(name));
}

bool knows(const Edit& edit, std::string_view member) {
  if (edit.database().annexes().knows(edit.name(), member, edit.now())) return true;
  return edit.leaderboard() != nullptr ? edit.leaderboard()->knows(member, edit.now())
                                       : static_cast<bool>(edit.board().find(member));
}

}  // namespace

Result<bool> fix_entry(Database& database, std::string_view name, std::string_view member,
                       std::optional<std::string_view> score, std::optional<Nanos> at) {
  const auto reading = database.read(name, Database::Purpose::kWriting);
  RANKD_TRY(reading);
  RANKD_TRY(require_fixable(name, *reading));
  auto edit = Edit::open(database, reading->names_part ? KeyName(name).base : name);
  RANKD_TRY(edit);
  const PeriodId period = reading->part.period;
  const ranking::Cursor found = reading->board().find(member);
  const auto old = found ? std::optional(edit->schema().entry(found)) : std::nullopt;

  std::optional<ranking::Entry> wanted;
  if (score) {
    const auto parsed = edit->schema().parse_score(*score);
    RANKD_TRY(parsed);
    wanted = {*parsed, at.value_or(old ? old->time : database.common().time.now())};
  }
  if (wanted == old) return false;
  RANKD_TRY(edit->reserve(1, member.size()));

  leaderboard::Changes changes;
  if (const Leaderboard* const board = edit->leaderboard()) {
    for (const auto& feature : board->features())
      feature->plan_fix({period, member, !old, wanted ? &*wanted : nullptr}, database.common().time.now(),
                        changes);
  }
  if (wanted) {
    changes.add(change::Put{period, member, *wanted});
  } else {
    changes.add(change::EraseEntry{period, member});
  }
  edit->commit(changes);
  tell_correction(*edit, member, wanted ? "fixed" : "removed");
  if (!old && !at) database.common().time.use_stamp();
  edit->finish();
  // A cap drops a newcomer that is no better than the last member, which leaves the board as it was.
  return old || database.locate(name)->board().find(member);
}

size_t set_hidden(Edit& edit, Texts members, bool hidden) {
  std::vector<std::string_view> changing;
  std::unordered_set<std::string_view> seen;
  for (const std::string_view member : members) {
    const bool is_hidden = edit.leaderboard() != nullptr && edit.leaderboard()->hidden_members().find(member);
    if (is_hidden != hidden && seen.insert(member).second) changing.push_back(member);
  }
  if (changing.empty()) return 0;
  // The first makes the key, if need be. The others come last, since they may be put off until any other
  // change.
  edit.commit(change::SetHidden{changing.front(), hidden});
  for (const std::string_view member : changing)
    tell_correction(edit, member, hidden ? "hidden" : "unhidden");
  for (const std::string_view member : std::span(changing).subspan(1))
    edit.commit(change::SetHidden{member, hidden});
  if (!hidden) edit.expect_growth_anywhere();
  edit.finish();
  // So a command on a member or two is over when it answers.
  Budget budget = Budget::of_steps(1024);
  edit.database().contents().go_on_erasing(edit.name(), budget);
  return changing.size();
}

// These two commit past the edit, which would make the key if only its annex is left of it.
Result<bool> rename_member(Edit& edit, std::string_view member, std::string_view name) {
  if (!knows(edit, member)) return false;
  if (name == member)
    return fail(Code::kConflict, "the board already knows the member by the name {}", quote(name));
  if (knows(edit, name))
    return fail(Code::kConflict, "the board already knows a member {}: LB.FORGET would erase it",
                quote(name));
  edit.database().commit(edit.name(), change::RenameMember{member, name});
  tell_correction(edit, name, "renamed", member);
  return true;
}

bool forget_member(Edit& edit, std::string_view member) {
  if (!knows(edit, member)) return false;
  edit.database().commit(edit.name(), change::Forget{member});
  edit.finish();
  return true;
}

bool forget_in_annex(Database& database, std::string_view name, std::string_view member) {
  if (!database.annexes().knows(name, member, database.common().time.now())) return false;
  if (auto edit = Edit::open(database, name); edit.ok()) return forget_member(*edit, member);
  database.commit(name, change::Forget{member});
  return true;
}

}  // namespace rankd::keyspace
