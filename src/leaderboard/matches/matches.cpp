#include "rankd/leaderboard/matches/matches.h"

#include <algorithm>
#include <utility>

#include "rankd/base/text.h"
#include "rankd/leaderboard/leaderboard.h"
#include "rankd/leaderboard/matches/match_plans.h"

namespace rankd::leaderboard::matches {

Matches::Matches(const Leaderboard& owner)
    : Feature(owner), history_(owner.options().history), tokens_(owner.options().dedupe) {}

const System& Matches::system() const { return *owner().options().match_system; }

const Ledger* Matches::ledger(PeriodId period) const {
  const auto found = ledgers_.find(period);
  return found != ledgers_.end() ? &found->second : nullptr;
}

std::optional<Record> Matches::record(PeriodId period, std::string_view member) const {
  const Ledger* const found = ledger(period);
  return found != nullptr ? found->find(member) : std::nullopt;
}

bool Matches::keeps_journal() const { return !system().traits().is_rating || owner().options().history != 0; }

bool Matches::counts_in(PeriodId period, Serial serial) const {
  const Ledger* const found = ledger(period);
  return found != nullptr && found->counts(serial);
}

Nanos Matches::expiry(Serial serial, const MatchHeader& match) const {
  if (system().traits().is_rating) return history_.expiry(match.clock);
  const bool counts = std::any_of(match.periods.begin(), match.periods.end(),
                                  [&](PeriodId period) { return counts_in(period, serial); });
  return counts ? kForever : kLongAgo;
}

bool Matches::knows(std::string_view member, Nanos now) const {
  const auto player = journal_.players().find(member);
  if (!player) return false;
  const auto appearances = journal_.players().appearances(*player);
  return std::any_of(appearances.rbegin(), appearances.rend(), [&](Appearance appearance) {
    const MatchHeader match = MatchHeader::of(*journal_.find(appearance.serial()));
    return !match.is_adjustment() && remembers(appearance.serial(), match, now);
  });
}

Status Matches::check(const Draft&) const {
  return fail("the board works its scores out from matches: send a result with LB.MATCH, or use LB.ADJUST");
}

// --- Changes

Status Matches::require_system() const {
  return owner().options().match_system ? Status() : fail("the board has no MATCHES");
}

Ledger& Matches::make_ledger(PeriodId period) {
  return ledgers_.try_emplace(period, system().traits().numbers).first->second;
}

Status Matches::apply(const change::SetRecord& change, Applying& applying) {
  RANKD_TRY(require_system());
  RANKD_TRY(require_stored(applying.periods, change.period));
  const auto decoded = decode_record(change.record, system().traits().numbers);
  if (!decoded) return fail("the record does not fit the board's MATCHES");
  if (const ranking::Board* const board = applying.periods.find(change.period);
      board != nullptr && board->find(change.member))
    applying.feed.announce(&Listener::entry_changing, Source{change.period, *board}, change.member);
  if (applying.periods.keeps(change.period)) make_ledger(change.period).set(change.member, *decoded);
  return {};
}

Status Matches::apply(const change::CountMatches& change, Applying&) {
  RANKD_TRY(require_system());
  if (std::max(change.ids, change.serials) > Appearance::kMaxSerial) return fail("the count is out of range");
  given_ = {std::max(given_.ids, change.ids), std::max(given_.serials, change.serials)};
  return {};
}

Status Matches::apply(const change::RememberMatch& change, Applying& applying) {
  RANKD_TRY(require_system());
  const auto match = RememberedMatch::decode(change.match, system());
  if (!match || !keeps_journal() || std::max(change.serial, match->id) > Appearance::kMaxSerial ||
      ((change.is_stale || match->is_adjustment()) && !system().traits().is_rating)) {
    return fail("the match does not fit the board's MATCHES and HISTORY");
  }
  for (const PeriodId period : match->periods) RANKD_TRY(require_stored(applying.periods, period));

  if (journal_.find(change.serial) != nullptr) drop(change.serial);
  for (const PeriodId period : match->periods) {
    if (applying.periods.keeps(period)) make_ledger(period).note_match(change.serial);
  }
  journal_.add(change.serial, change.match, *match);
  if (change.is_stale) journal_.set_stale(change.serial, true);
  count_meetings(change.serial, *match, true);
  given_ = {std::max(given_.ids, match->id), std::max(given_.serials, change.serial)};
  applying.schedule.bring_forward(schedule());
  return {};
}

Status Matches::apply(const change::NamePlayer& change, Applying&) {
  RANKD_TRY(require_system());
  journal_.players().name(change.player, change.member);
  return {};
}

Status Matches::apply(const change::DropMatch& change, Applying& applying) {
  RANKD_TRY(require_system());
  if (journal_.find(change.serial) != nullptr) drop(change.serial);
  applying.schedule.bring_forward(schedule());
  return {};
}

Status Matches::apply(const change::ReviseMatch& change, Applying& applying) {
  RANKD_TRY(require_system());
  ByteReader reader{change.standing};
  Standing().decode(system().traits().numbers, reader);
  if (!system().traits().is_rating || !reader.ok || !reader.in.empty())
    return fail("the standing does not fit the board's MATCHES");
  const std::string* const bytes = journal_.find(change.serial);
  if (bytes == nullptr) return {};
  // The change names its period by kind, since a snapshot leaves out those in which a match no longer counts.
  const MatchHeader match = MatchHeader::of(*bytes);
  const auto period = std::find_if(match.periods.begin(), match.periods.end(),
                                   [&](PeriodId each) { return each.kind == change.slot / match.members; });
  if (period == match.periods.end()) return {};
  journal_.revise(change.serial, *match.slot(*period, change.slot % match.members), change.standing);
  applying.schedule.bring_forward({.duties = kLongAgo});
  return {};
}

Status Matches::apply(const change::SettleMatch& change, Applying& applying) {
  RANKD_TRY(require_system());
  journal_.set_stale(change.serial, false);
  if (journal_.stale().empty()) applying.schedule.bring_forward(schedule());
  return {};
}

Status Matches::apply(const change::SpendMatchToken& change, Applying& applying) {
  RANKD_TRY(require_system());
  tokens_.spend(change);
  applying.schedule.bring_forward({.tidying = tokens_.next_expiry()});
  return {};
}

void Matches::count_meetings(Serial serial, const RememberedMatch& match, bool adding) {
  if (system().traits().level_fields == 0) return;
  for (const PeriodId period : match.periods) {
    for (size_t side = 0; side < 2 && counts_in(period, serial); ++side) {
      const Meetings meeting = system().meeting(match.sides, side);
      make_ledger(period).add_meetings(match.players[side], match.players[1 - side],
                                       adding ? meeting : -meeting);
    }
  }
}

void Matches::drop(Serial serial) {
  const auto match = RememberedMatch::decode(*journal_.find(serial), system());
  count_meetings(serial, *match, false);
  journal_.remove(serial, *match);
}

void Matches::altered(const Options&, Nanos now, const Feed& feed) {
  history_.set_duration(owner().options().history, now, !journal_.rows().empty());
  tokens_.set_lifetime(owner().options().dedupe, now);
  if (!require_system().ok() || keeps_journal()) return;
  const size_t freed = journal_.bytes();
  feed.reclaimer().retire(std::exchange(journal_, {}), freed);
}

Status Matches::check_fix(std::string_view key) const {
  if (!owner().options().match_system) return {};
  return fail(
      "the scores of {} follow from LB.MATCH: LB.UNMATCH takes a match back, and LB.ADJUST corrects a member",
      quote(key));
}

void Matches::removed(std::string_view member, bool outright) {
  for (auto& [period, records] : ledgers_) {
    const ranking::Board* const board = owner().periods().find(period);
    if (outright || board == nullptr || !board->find(member)) records.erase(member);
  }
}

void Matches::cleared(const Feed& feed) {
  for (auto& [period, records] : ledgers_) {
    const size_t freed = records.records().bytes();
    feed.reclaimer().retire(records.take_records(), freed);
  }
}

void Matches::rename(std::string_view member, std::string_view name) {
  for (auto& [period, records] : ledgers_) {
    if (const auto found = records.find(member)) records.set(name, *found);
  }
  if (const auto player = journal_.players().find(member)) journal_.players().name(*player, name);
}

// --- What time brings

// While a match is stale, the later ones are needed, however old they are.
Nanos Matches::next_expiry() const {
  const ranking::Cursor oldest = journal_.rows().first();
  if (!oldest || !journal_.stale().empty()) return kForever;
  return expiry(NumberName::number_of(oldest), MatchHeader::of(MatchJournal::bytes_of(oldest)));
}

Schedule Matches::schedule() const {
  return {.duties = journal_.stale().empty() ? kForever : kLongAgo,
          .tidying = std::min(next_expiry(), tokens_.next_expiry())};
}

void Matches::rolled(const Feed& feed) {
  for (auto each = ledgers_.begin(); each != ledgers_.end();) {
    const auto current = each++;
    if (owner().periods().keeps(current->first)) continue;
    const size_t freed = current->second.bytes();
    feed.reclaimer().retire(ledgers_.extract(current), freed);
  }
}

void Matches::do_duties(Nanos, Budget& budget, const Emit& commit) {
  while (!journal_.stale().empty() && !budget.spent()) {
    const Changes changes = plan_replay(owner(), *journal_.stale().begin());
    for (const BoardChange& change : changes) RANKD_CHECK_OK(commit(change));
    budget.spend(2 + static_cast<int64_t>(changes.size()));
  }
}

void Matches::tidy(Nanos now, Budget& budget) {
  tokens_.tidy(now, budget);
  while (next_expiry() <= now && !budget.spent()) {
    const ranking::Cursor oldest = journal_.rows().first();
    budget.spend(1 + MatchHeader::of(MatchJournal::bytes_of(oldest)).members);
    drop(NumberName::number_of(oldest));
  }
}

// --- What it holds

Revocable Matches::revocable(std::string_view member, Nanos) const {
  const auto player = journal_.players().find(member);
  if (!player) return {};
  const auto appearances = journal_.players().appearances(*player);
  return appearances.empty() ? Revocable()
                             : Revocable{appearances.front().serial(), appearances.back().serial()};
}

size_t Matches::bytes() const {
  size_t total = sizeof *this + journal_.bytes() + tokens_.bytes();
  for (const auto& [period, records] : ledgers_) total += records.bytes();
  return total;
}

// A player exists only through its matches, so the names come after those.
void Matches::outline(Nanos now, Outline& outline) const {
  if (!require_system().ok()) return;
  outline.add(given_);
  for (const auto& each : ledgers_) {
    const PeriodId period = each.first;
    outline.add(Table{
        [this, period] { return ledger(period) != nullptr ? &ledger(period)->records() : nullptr; },
        [this, period](ranking::Cursor row, const Emit& emit) {
          const std::string encoded = encode_record(ledger(period)->read(row), system().traits().numbers);
          return emit(change::SetRecord{period, row.member(), encoded});
        }});
  }
  const Serial oldest_stale = journal_.stale().empty() ? UINT64_MAX : *journal_.stale().begin();
  const auto describe = [this, now, oldest_stale](ranking::Cursor row, const Emit& emit) {
    return describe_match(row, now, oldest_stale, emit);
  };
  outline.add(Table{[this] { return &journal_.rows(); }, describe,
                    [describe](std::span<const ranking::Cursor> rows, const Emit& emit) -> Status {
                      for (const ranking::Cursor row : rows) RANKD_TRY(describe(row, emit));
                      return {};
                    }});
  outline.add(Table{[this] { return &journal_.players().names(); },
                    [this](ranking::Cursor row, const Emit& emit) {
                      return emit(change::NamePlayer{row.member(), *journal_.players().find(row.member())});
                    }});
  tokens_.outline(now, outline);
}

Status Matches::describe_match(ranking::Cursor row, Nanos now, Serial oldest_stale, const Emit& emit) const {
  const Serial serial = NumberName::number_of(row);
  const std::string_view stored = MatchJournal::bytes_of(row);
  const MatchHeader header = MatchHeader::of(stored);
  const std::set<Serial>& stale = journal_.stale();
  if (!remembers(serial, header, now) && serial < oldest_stale) return {};
  const auto counts = [&](PeriodId period) { return counts_in(period, serial); };
  if (std::all_of(header.periods.begin(), header.periods.end(), counts))
    return emit(change::RememberMatch{serial, stored, stale.contains(serial)});

  // Whoever loads it would count it in every period that it names.
  RememberedMatch match = *RememberedMatch::decode(stored, system());
  const size_t per_period = match.standings.size() / header.periods.size();
  std::string standings;
  match.periods.clear();
  for (size_t i = 0; i < header.periods.size(); ++i) {
    if (!counts(header.periods[i])) continue;
    match.periods.push_back(header.periods[i]);
    standings += match.standings.substr(i * per_period, per_period);
  }
  match.standings = standings;
  return emit(change::RememberMatch{serial, match.encode(), stale.contains(serial)});
}

const ranking::Index* Matches::table_for(bool writing) const {
  const Ledger* const current = writing ? ledger(owner().periods().current(0)) : nullptr;
  return current != nullptr ? &current->records() : nullptr;
}

std::vector<std::string_view> Matches::number_names() const {
  if (!require_system().ok()) return {};
  std::vector<std::string_view> names = {"played", "won", "drawn", "lost"};
  for (const Number& number : system().traits().named) names.push_back(number.name);
  return names;
}

void Matches::read_numbers(PeriodId period, std::string_view member, std::span<double> numbers) const {
  if (numbers.empty()) return;
  const Record found = record(period, member).value_or(Record());
  auto out = numbers.begin();
  *out++ = static_cast<double>(found.played());
  for (const uint64_t count : found.verdicts) *out++ = static_cast<double>(count);
  const std::vector<Number>& named = system().traits().named;
  for (size_t position = 0; position < named.size(); ++position)
    *out++ = named[position].value(found.standing, position);
}

void Matches::visit_players(Serial serial, const VisitName& visit) const {
  const std::string* const bytes = journal_.find(serial);
  if (bytes == nullptr) return;
  const auto match = RememberedMatch::decode(*bytes, system());
  for (const Player player : match->players) {
    if (const std::string* const member = journal_.players().name_of(player)) visit(*member);
  }
}

}  // namespace rankd::leaderboard::matches
