// Who sits where. round_end.cpp has what happens when a round ends.

#include "rankd/leaderboard/league/league.h"

#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {
namespace {

League::Seat seat_from(const std::array<ranking::Word, 3>& numbers) {
  return {static_cast<uint8_t>(numbers[0]), numbers[1], static_cast<change::Move>(numbers[2])};
}

// Far more than any round can give out, and far from overflowing.
constexpr uint64_t kMostSeats = uint64_t{1} << 40;

}  // namespace

const Options& League::rules() const { return owner().options(); }

League::Round::Round(int64_t number, const Options& options)
    : given(options.tiers.size()),
      boards{GroupBoards(groupings()[kTier], *options.schema, {0, number}),
             GroupBoards(groupings()[kCohort], *options.schema, {0, number})} {}

uint8_t League::tier(std::string_view member) const {
  const auto found = tiers_.find(member);
  return found ? static_cast<uint8_t>((*found)[0]) : 0;
}

std::optional<League::Seat> League::seat(int64_t round, std::string_view member) const {
  const auto found = rounds_.find(round);
  const auto numbers = found != rounds_.end() ? found->second.seats.find(member) : std::nullopt;
  return numbers ? std::optional(seat_from(*numbers)) : std::nullopt;
}

std::vector<int64_t> League::rounds() const {
  std::vector<int64_t> numbers;
  numbers.reserve(rounds_.size());
  for (const auto& [number, round] : rounds_) numbers.push_back(number);
  return numbers;
}

const ranking::Index* League::seated(int64_t round) const {
  const auto found = rounds_.find(round);
  return found != rounds_.end() ? &found->second.seats.index() : nullptr;
}

std::string League::group(const Seat& seat, Division division) const {
  std::string name = rules().tiers[seat.tier].name;
  if (division == kCohort) name.append("-").append(std::to_string(seat.number / rules().cohort + 1));
  return name;
}

const GroupBoards* League::find(int64_t round, Division division) const {
  const auto found = rounds_.find(round);
  return found != rounds_.end() ? &found->second.boards[division] : nullptr;
}

const GroupBoards* League::group_boards(PeriodId period, uint8_t grouping) const {
  const size_t others = rules().groupings.size();
  return grouping >= others ? find(period.number, static_cast<Division>(grouping - others)) : nullptr;
}

std::string League::group_of(PeriodId period, uint8_t grouping, std::string_view member) const {
  const size_t others = rules().groupings.size();
  if (grouping < others || period.kind != 0) return {};
  const auto division = static_cast<Division>(grouping - others);
  if (const auto taken = seat(period.number, member)) return group(*taken, division);
  return division == kTier && !owner().periods().has_ended(period) ? group({tier(member)}, kTier)
                                                                   : std::string();
}

change::Seat League::next_seat(int64_t round, std::string_view member, uint8_t tier) const {
  const auto found = rounds_.find(round);
  return {round, member, tier, found != rounds_.end() ? found->second.given[tier] : 0};
}

bool League::knows(std::string_view member, Nanos) const {
  return tiers_.find(member) || std::any_of(rounds_.begin(), rounds_.end(), [&](const auto& round) {
           return round.second.seats.find(member).has_value();
         });
}

bool League::keeps_key() const {
  return !tiered().empty() || std::any_of(rounds_.begin(), rounds_.end(), [](const auto& round) {
    return !round.second.seats.index().empty();
  });
}

size_t League::bytes() const {
  size_t total = sizeof *this + tiered().bytes();
  for (const auto& [number, round] : rounds_) total += round.bytes();
  return total;
}

Status League::apply(const change::SetTier& change, Applying&) {
  if (change.tier >= rules().tiers.size()) return fail("there is no such tier");
  set_tier(change.member, change.tier);
  return {};
}

Status League::apply(const change::Seat& change, Applying& applying) {
  const PeriodId period{0, change.round};
  RANKD_TRY(require_period(applying.periods, period));
  if (change.move != change::Move::kUndecided && !applying.periods.keeps(period)) return {};
  if (change.tier >= rules().tiers.size() || change.number >= kMostSeats ||
      change.move > change::Move::kDown) {
    return fail("there is no such seat");
  }
  if (change.move == change::Move::kUndecided && undecided_ != change.round) {
    if (undecided_) return fail("the round before has not ended");
    undecided_ = change.round;
    // In a snapshot, the round may have ended, and be held back from KEEP until it is decided.
    applying.must_roll = round_has_ended();
  }
  const Feed& feed = applying.feed;
  const ranking::Board* const stored = applying.periods.find(period);
  const ranking::Board& board = stored != nullptr ? *stored : *rules().empty_board;
  if (board.find(change.member))
    feed.announce(&Listener::entry_changing, Source{period, board}, change.member);
  Round& round = make_round(change.round);
  const ranking::Cursor ranked = board.ranked().find(change.member);
  if (ranked) update(change.round, change.member, nullptr, feed.outward());
  const change::Move move = std::max(change.move, change::Move::kStay);
  round.seats.set(change.member, {change.tier, change.number, static_cast<ranking::Word>(move)});
  round.given[change.tier] = std::max(round.given[change.tier], change.number + 1);
  round.cohorts.insert({change.tier, change.number / rules().cohort});
  if (ranked) {
    const ranking::Entry entry = board.schema().entry(ranked);
    update(change.round, change.member, &entry, feed.outward());
  }
  return {};
}

Status League::apply(const change::CountSeats& change, Applying& applying) {
  RANKD_TRY(require_period(applying.periods, {0, change.round}));
  if (!applying.periods.keeps({0, change.round})) return {};
  if (change.tier >= rules().tiers.size() || change.given > kMostSeats)
    return fail("there are no such seats");
  make_round(change.round).given[change.tier] = change.given;
  return {};
}

void League::rename(std::string_view member, std::string_view name) {
  set_tier(name, tier(member));
  for (auto& [number, round] : rounds_) {
    if (const auto seat = round.seats.find(member)) round.seats.set(name, *seat);
  }
}

void League::forget(std::string_view member) {
  tiers_.erase(member);
  for (auto& [number, round] : rounds_) round.seats.erase(member);
}

void League::rolled(const Feed& feed) {
  while (!rounds_.empty() && !owner().periods().keeps({0, rounds_.begin()->first})) {
    auto dropped = rounds_.extract(rounds_.begin());
    for (const GroupBoards& division : dropped.mapped().boards) division.announce_leaving(feed.outward());
    const size_t bytes = dropped.mapped().bytes();
    feed.reclaimer().retire(std::move(dropped), bytes);
  }
}

void League::outline_first(Outline& outline) const {
  outline.add(Table{[this] { return &tiered(); },
                    [this](ranking::Cursor row, const Emit& emit) {
                      return emit(change::SetTier{row.member(), tier(row.member())});
                    }});
  for (const auto& [number, round] : rounds_) {
    // One seat can open its whole round, so whether the round is open is noted now, and not as rows are read.
    const bool is_open = undecided_ == number;
    const auto describe_seat = [in = number, is_open](ranking::Cursor row, const Emit& emit) {
      const Seat taken = seat_from(Seats::numbers(row));
      const change::Move move = is_open ? change::Move::kUndecided : taken.move;
      return emit(change::Seat{in, row.member(), taken.tier, taken.number, move});
    };
    outline.add(Table{[this, in = number] { return seated(in); }, describe_seat});
    for (size_t level = 0; level < round.given.size(); ++level)
      outline.add(change::CountSeats{number, static_cast<uint8_t>(level), round.given[level]});
  }
}

void League::entry_changed(const Feed& feed, const EntryChange& change) {
  const PeriodId period = change.source.period;
  if (period.kind == 0) update(period.number, change.member, change.after, feed.outward());
}

void League::entries_leaving(const Feed& feed, Source source, ranking::Range positions) {
  if (source.period.kind != 0) return;
  ranking::Cursor leaving = source.board.ranked().at(positions.from);
  for (size_t left = positions.size(); left > 0; --left, leaving.advance())
    update(source.period.number, leaving.member(), nullptr, feed.outward(), GroupBoards::Teams::kLater);
}

void League::entries_loaded(const Feed& feed, Source source, ranking::Range positions) {
  if (source.period.kind != 0) return;
  ranking::Cursor loaded = source.board.ranked().at(positions.from);
  for (size_t left = positions.size(); left > 0; --left, loaded.advance()) {
    const ranking::Entry entry = source.board.schema().entry(loaded);
    update(source.period.number, loaded.member(), &entry, feed.outward(), GroupBoards::Teams::kLater);
  }
}

League::Round& League::make_round(int64_t number) {
  return rounds_.try_emplace(number, number, rules()).first->second;
}

void League::set_tier(std::string_view member, uint8_t tier) {
  if (tier != 0) {
    tiers_.set(member, {tier});
  } else {
    tiers_.erase(member);
  }
}

void League::update(int64_t round, std::string_view member, const ranking::Entry* entry, const Feed& feed,
                    GroupBoards::Teams teams) {
  const auto taken = seat(round, member);
  if (!taken) return;
  for (const Division division : {kTier, kCohort}) {
    make_round(round).boards[division].update(group(*taken, division), member, entry, feed, teams);
  }
}

Reach League::reach(const change::Seat& change, const VisitName& visit) const {
  visit(change.member);
  return owner().periods().has_ended({0, change.round}) ? Reach::kRoll : Reach::kNamedRows;
}

}  // namespace rankd::leaderboard
