// LB.IMPORT, which turns one fact into the changes that make it true. A client may send any fact to any
// board, so each is checked in full before anything is committed.

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <map>

#include "commands/boards.h"
#include "facts.h"
#include "rankd/calendar/instants.h"
#include "rankd/keyspace/changes/unit.h"
#include "rankd/keyspace/edits/key_edits.h"
#include "rankd/leaderboard/groups/regroup.h"
#include "rankd/leaderboard/league/league.h"
#include "readers.h"

namespace rankd::commands {
namespace {

// Those that an export has no words for. The other kinds of format 2 have facts of their own, whose checks
// must not be got round, or are never exported.
bool travels_as_bytes(const keyspace::Change& change) {
  using namespace keyspace::change;
  const bool is_newer = change.index() > keyspace::Change(CountWrites{}).index() &&
                        !std::holds_alternative<EraseEntries>(change);
  return std::holds_alternative<Remember>(change) || std::holds_alternative<CountWrites>(change) ||
         std::holds_alternative<SpendToken>(change) || (is_newer && keyspace::to_board_change(change));
}

std::optional<std::string_view> member_of(const keyspace::Change& change) {
  const auto member = []([[maybe_unused]] const auto& kind) -> std::optional<std::string_view> {
    if constexpr (requires { std::string_view(kind.member); }) return kind.member;
    return std::nullopt;
  };
  return std::visit(member, change);
}

// Reads one fact's properties, and decides its changes. Like Arguments, it holds its first error, after
// which what it reads is of no use but does no harm.
class FactReader {
 public:
  FactReader(Call& call, const keyspace::Edit& edit)
      : args_(call.args), options_(edit.options()), board_(edit.leaderboard()), now_(call.keyspace.time()) {
    constexpr size_t kMostProperties = 32;
    while (!args_.done()) {
      const std::string_view name = args_.text();
      const std::string_view value = equals_ignoring_case(name, "member") ? args_.member() : args_.text();
      if (!unread_.emplace(to_lower(name), value).second)
        refuse(fail("the property {} is given twice", quote(name)));
      if (unread_.size() > kMostProperties)
        refuse(fail(Code::kLimit, "a fact has at most {} properties", kMostProperties));
    }
  }

  // There are no changes if the board does not keep the fact's period.
  Result<std::vector<leaderboard::BoardChange>> read() {
    using Read = void (FactReader::*)();
    static constexpr std::pair<std::string_view, Read> kTypes[] = {
        {"season", &FactReader::read_season}, {"hidden", &FactReader::read_hidden},
        {"groups", &FactReader::read_groups}, {"tier", &FactReader::read_tier},
        {"seat", &FactReader::read_seat},     {"seats", &FactReader::read_seats},
        {"entry", &FactReader::read_entry},   {"bucket", &FactReader::read_bucket},
        {"meta", &FactReader::read_meta},     {"attempts", &FactReader::read_attempts},
        {"round", &FactReader::read_round},   {"idle", &FactReader::read_idle},
        {"expiry", &FactReader::read_expiry}, {"change", &FactReader::read_change}};
    const std::string_view type = text("fact");
    const auto* const known = std::find_if(std::begin(kTypes), std::end(kTypes), [&](const auto& each) {
      return equals_ignoring_case(each.first, type);
    });
    known != std::end(kTypes) ? (this->*known->second)()
                              : refuse(fail("{} is no type of fact that can be imported", quote(type)));
    if (!unread_.empty())
      refuse(fail("this fact cannot have the property {}", quote(unread_.begin()->first)));
    RANKD_TRY(args_.status());
    if (!is_kept_) changes_.clear();
    return std::move(changes_);
  }
  bool is_kept() const { return is_kept_; }
  // These two are what an `expiry` and a `change` give instead. Only applying the change shows whether it
  // fits.
  std::optional<Millis> deadline() const { return deadline_; }
  const std::optional<keyspace::Change>& spelled_out() const { return spelled_out_; }

 private:
  // These are far beyond what a board can reach, and far from overflowing.
  static constexpr int64_t kMostCount = int64_t{1} << 39;
  static constexpr int64_t kMostAttempts = int64_t{1} << 50;

  void read_season() {
    const int64_t season = number(2, kMostCount);
    const Nanos start = time();
    const auto all =
        board_ != nullptr ? board_->periods().series() : std::span<const leaderboard::Periods::Series>();
    const auto series =
        std::find_if(all.begin(), all.end(), [](const auto& each) { return each.timeline.is_manual(); });
    if (series == all.end()) return refuse(fail("the board has no seasons that LB.SEASON starts"));
    // Moving a season that has begun would put entries and seats into the future.
    const int64_t next = std::ssize(series->timeline.season_starts()) + 2;
    if (season != next || start < series->timeline.start(next - 1)) {
      return refuse(fail("seasons must come in order, and the next is {}", next));
    }
    changes_.emplace_back(leaderboard::change::StartSeason{season, start});
  }

  void read_hidden() { changes_.emplace_back(leaderboard::change::SetHidden{text("member"), true}); }

  void read_groups() {
    if (options_.groupings.empty()) return refuse(fail("the board has no GROUPS"));
    const std::string_view member = text("member");
    std::vector<std::string_view> groups;
    for (const leaderboard::Grouping& grouping : options_.groupings) {
      groups.push_back(optional_text(std::string(kGroupProperty) + to_lower(grouping.name)).value_or(""));
      if (const Status valid = leaderboard::check_group_name(groups.back()); !valid.ok())
        refuse(valid.error());
    }
    if (!unread_.contains("period")) return regroup(member, groups);
    const leaderboard::PeriodId past = period();
    if (!kind_of(past).recurs()) return refuse(fail("only a period that ends keeps groups of its own"));
    const ranking::Board* const stored = board_->periods().find(past);
    if (is_kept_ && (stored == nullptr || !stored->find(member)))
      refuse(fail("the member has no entry in that period"));
    changes_.emplace_back(leaderboard::change::KeepGroups{past, member, std::move(groups)});
  }

  // As with LB.GROUP, a period that has ended keeps the groups that the member had.
  void regroup(std::string_view member, const std::vector<std::string_view>& groups) {
    std::vector<leaderboard::Assignment> assignments;
    for (size_t i = 0; i < groups.size(); ++i) assignments.push_back({options_.groupings[i].name, groups[i]});
    auto planned = leaderboard::Regroup::plan(options_, board_, member, assignments);
    if (!planned.ok()) return refuse(planned.error());
    regroup_ = std::move(*planned);
    RANKD_CHECK_OK(regroup_.emit_changes([this](const leaderboard::BoardChange& change) {
      changes_.push_back(change);
      return Status();
    }));
  }

  void read_tier() { changes_.emplace_back(leaderboard::change::SetTier{text("member"), tier()}); }

  // The seat counts as decided until a `round` says otherwise, or a past round would end half filled.
  void read_seat() {
    const std::string_view move = optional_text("move").value_or("stay");
    const auto* const named = std::find(kFactMoves.begin() + 1, kFactMoves.end(), move);
    if (named == kFactMoves.end()) return refuse(fail("bad move {}: expected stay, up or down", quote(move)));
    changes_.emplace_back(leaderboard::change::Seat{
        first_kind_period(), text("member"), tier(), static_cast<uint64_t>(number(0, kMostCount)),
        static_cast<leaderboard::change::Move>(named - kFactMoves.begin())});
  }

  // The count only grows, so that no seat is given out twice.
  void read_seats() {
    leaderboard::change::CountSeats count{first_kind_period(), tier(),
                                          static_cast<uint64_t>(number(0, kMostCount))};
    if (!args_.ok()) return;
    count.given = std::max(
        count.given, board_->feature<leaderboard::League>().next_seat(count.round, "", count.tier).number);
    changes_.emplace_back(count);
  }

  // A round is undecided as soon as one of its seats is.
  void read_round() {
    if (!options_.is_league()) return refuse(fail("the board is no league: it has no TIERS"));
    const int64_t round = first_kind_period();
    const leaderboard::League& league = board_->feature<leaderboard::League>();
    if (round > board_->periods().current(0).number) return refuse(fail("that round has not begun"));
    if (league.undecided().value_or(round) != round) return refuse(fail("another round is still undecided"));
    const ranking::Index* const members = league.seated(round);
    if (members == nullptr || members->empty()) return;
    first_seated_ = members->first().member();
    const auto seat = league.seat(round, first_seated_);
    if (seat)
      changes_.emplace_back(leaderboard::change::Seat{round, first_seated_, seat->tier, seat->number});
  }

  void read_entry() {
    const leaderboard::PeriodId where = period();
    if (kind_of(where).type == leaderboard::PeriodKind::kWindow)
      return refuse(fail("a window has buckets, not entries"));
    const std::string_view member = put(where);
    if (options_.idle != 0)
      changes_.emplace_back(leaderboard::change::Touch{member, leaderboard::start_of_millisecond(now_)});
  }

  void read_bucket() {
    const leaderboard::PeriodId bucket{window().kind, number(INT64_MIN, INT64_MAX)};
    if (args_.ok()) check_period(bucket);
    put(bucket);
  }

  void read_meta() {
    if (!unread_.contains("meta")) refuse(fail("the fact lacks the property meta"));
    changes_.emplace_back(leaderboard::change::SetMeta{window(), text("member"), meta().value_or("")});
  }

  void read_attempts() {
    if (options_.attempts == 0) return refuse(fail("the board has no ATTEMPTS"));
    changes_.emplace_back(leaderboard::change::SetAttempts{first_kind_period(), text("member"),
                                                           number(-kMostAttempts, kMostAttempts)});
  }

  void read_idle() {
    if (options_.idle == 0) return refuse(fail("the board has no IDLE"));
    changes_.emplace_back(leaderboard::change::Touch{text("member"), time()});
  }

  void read_expiry() {
    deadline_ = number(0, leaderboard::kForever - 1);
    if (const Status unit = calendar::require_milliseconds("the expiry", *deadline_); !unit.ok())
      refuse(unit.error());
  }

  void read_change() {
    const std::string_view digits = text("value");
    const std::optional<std::string_view> member = optional_text("member");
    if (digits.size() % 2 != 0 ||
        digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)
      return refuse(fail("the value of a change must be hexadecimal"));
    boost::algorithm::unhex(digits, std::back_inserter(bytes_));
    const Status decoded =
        keyspace::read_unit(bytes_, [&](keyspace::Key key, const keyspace::Change& change) -> Status {
          if (spelled_out_ || !key.name.empty() || !travels_as_bytes(change))
            return fail("that change cannot be imported");
          if (member && member != member_of(change)) return fail("the change is about another member");
          spelled_out_ = change;
          return {};
        });
    if (!decoded.ok()) refuse(decoded.error());
    if (!spelled_out_) refuse(fail("the value holds no change"));
  }

  // Returns the member. As after LB.FIX, what the features hold about it no longer explains its entries.
  std::string_view put(leaderboard::PeriodId where) {
    const std::string_view member = text("member");
    const auto score = options_.schema->parse_score(text("score"));
    if (!score.ok()) refuse(score.error());
    if (!score.ok()) return member;
    const ranking::Entry entry{*score, time()};
    changes_.emplace_back(leaderboard::change::Put{where, member, entry, meta()});
    if (board_ == nullptr || !args_.status().ok()) return member;
    for (const auto& feature : board_->features())
      feature->plan_fix({where, member, false, &entry}, now_, fixes_);
    changes_.insert(changes_.end(), fixes_.begin(), fixes_.end());
    return member;
  }

  void refuse(Error error) { args_.fail(std::move(error)); }

  std::optional<std::string_view> optional_text(const std::string& name) {
    const auto taken = unread_.extract(name);
    return taken ? std::optional(taken.mapped()) : std::nullopt;
  }

  std::string_view text(const std::string& name) {
    const auto value = optional_text(name);
    if (!value) refuse(fail("the fact lacks the property {}", name));
    return value.value_or("");
  }

  int64_t number(int64_t least, int64_t most) {
    const std::string_view given = text("number");
    const auto value = parse_integer(given);
    if (!value || *value < least || *value > most)
      refuse(fail("bad number {}: it is no integer, or out of range", quote(given)));
    return value.value_or(0);
  }

  Nanos time() {
    const std::string_view given = text("time");
    const auto value = parse_scaled(given, kMillisecondPlaces);
    if (!value || value->fit != Scaled::kExact)
      refuse(fail("bad time {}: expected Unix milliseconds", quote(given)));
    return value ? value->floor : 0;
  }

  std::optional<std::string_view> meta() {
    const auto value = optional_text("meta");
    if (value && value->size() > keyspace::Edit::kMaxMeta) {
      refuse(fail(Code::kLimit, "the metadata has {} bytes, and the limit is {}", value->size(),
                  keyspace::Edit::kMaxMeta));
    }
    return value;
  }

  uint8_t tier() {
    const auto found = leaderboard::find_tier(options_.tiers, text("tier"));
    if (!found.ok()) refuse(found.error());
    return found.ok() ? *found : 0;
  }

  leaderboard::PeriodKind kind_of(leaderboard::PeriodId where) const {
    return options_.periods.empty() ? leaderboard::PeriodKind() : options_.periods[where.kind];
  }

  leaderboard::PeriodId period() {
    if (options_.periods.empty()) return {};
    const auto named = board_->periods().parse(text("period"));
    if (named.ok()) {
      check_period(*named);
    } else {
      refuse(named.error());
    }
    return args_.ok() ? *named : leaderboard::PeriodId();
  }

  void check_period(leaderboard::PeriodId where) {
    const leaderboard::Periods& periods = board_->periods();
    if (where < periods.period_at(where.kind, leaderboard::kLongAgo) ||
        where > periods.period_at(where.kind, leaderboard::kForever)) {
      return refuse(fail("the board can have no such period"));
    }
    is_kept_ = periods.keeps(where);
  }

  int64_t first_kind_period() {
    const leaderboard::PeriodId where = period();
    if (where.kind != 0)
      refuse(fail("the period must be of the first kind, which is {}", options_.periods[0].text()));
    return where.number;
  }

  leaderboard::PeriodId window() {
    const leaderboard::PeriodId where = period();
    if (kind_of(where).type != leaderboard::PeriodKind::kWindow)
      refuse(fail("the period must be a rolling window"));
    return where;
  }

  Arguments& args_;
  const leaderboard::Options& options_;
  const leaderboard::Leaderboard* board_;  // This is null for a plain board.
  Nanos now_;
  std::map<std::string, std::string_view> unread_;
  std::vector<leaderboard::BoardChange> changes_;
  bool is_kept_ = true;
  // The changes refer to the texts in these three.
  leaderboard::Changes fixes_;
  leaderboard::Regroup regroup_;
  std::string first_seated_;
  std::optional<Millis> deadline_;
  std::string bytes_;
  std::optional<keyspace::Change> spelled_out_;  // It refers to those bytes.
};

}  // namespace

Status lb_import(Call& call) {
  const auto key = call.args.key();
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  if (!edit->exists())
    return fail(Code::kNotFound, "no such key {}: make the board with LB.CREATE", quote(key));
  FactReader reader(call, *edit);
  const auto changes = reader.read();
  RANKD_TRY(changes);
  size_t bytes = 0;
  for (const std::string_view argument : call.args.all()) bytes += argument.size();
  RANKD_TRY(edit->reserve(changes->size() + 1, (changes->size() + 1) * bytes));
  if (reader.deadline() || reader.spelled_out()) {
    if (reader.deadline()) keyspace::set_deadline(database_of(call), key, *reader.deadline());
    if (reader.spelled_out()) RANKD_TRY(database_of(call).try_commit(key, *reader.spelled_out()));
    call.reply.integer(1);
    return {};
  }
  for (const leaderboard::BoardChange& change : *changes) edit->commit(change);
  edit->finish();
  call.reply.integer(reader.is_kept() ? 1 : 0);
  return {};
}

}  // namespace rankd::commands
