// LB. commands for boards with MATCHES.

#include <fmt/format.h>

#include "commands/families.h"
#include "commands/listing.h"
#include "match_edits.h"
#include "rankd/engine/tasks/task.h"
#include "rankd/leaderboard/matches/match_list.h"
#include "rankd/leaderboard/matches/match_plans.h"
#include "rankd/ranking/prefetcher.h"
#include "rows.h"
#include "tokens.h"

namespace rankd::commands {
namespace {

namespace matches = leaderboard::matches;

// --- What they share

Status require_matches(std::string_view key, const keyspace::Options& options, bool exists) {
  if (options.match_system) return {};
  if (exists) return fail("{} takes no matches: it was made without MATCHES", quote(key));
  return fail(Code::kNotFound, "no such key {}: make the board with LB.CREATE and MATCHES", quote(key));
}

Result<keyspace::Edit> edit_match_board(const Call& call, std::string_view key) {
  auto edit = edit_key(call, key);
  if (edit.ok()) RANKD_TRY(require_matches(key, edit->options(), edit->exists()));
  return edit;
}

// A missing key reads as a board that has had no match.
Result<keyspace::Reading> read_match_board(const Call& call, std::string_view key, bool takes_marks = false) {
  auto reading = read_key_of_members(call, key, takes_marks);
  if (reading.ok() && reading->value != nullptr) RANKD_TRY(require_matches(key, *reading->options, true));
  return reading;
}

const matches::Matches& matches_of(const keyspace::Leaderboard& board) {
  return board.feature<matches::Matches>();
}

// --- LB.MATCH

struct MatchRequest {
  void read(Arguments& args) {
    while (!args.done() && read_option(args)) continue;
    if (args.ok() && args.done()) args.fail(fail("syntax error: the match has no results"));
    match.sides.reserve(2);
    match.members.reserve(2);
    while (!args.done() && match.members.size() <= matches::kMaxMembers) read_side(args);
    if (match.members.size() > matches::kMaxMembers)
      args.fail(fail(Code::kLimit, "the match has too many members: the limit is {}", matches::kMaxMembers));
    if (!sizes.empty() && sizes.size() != match.sides.size())
      args.fail(fail("SIDES lists {} sides, and the match has {}", sizes.size(), match.sides.size()));
  }

  // Returns false at any other argument.
  bool read_option(Arguments& args) {
    if (args.take("AT")) {
      match.at = read_time(args, "AT");
    } else if (args.take("ID")) {
      token = leaderboard::Tokens::id({}, read_bytes(args, "the ID token", leaderboard::Tokens::kMaxToken));
    } else if (args.take("META")) {
      match.meta = read_bytes(args, "META", keyspace::Edit::kMaxMeta);
    } else if (args.take("SIDES")) {
      read_sizes(args);
    } else if (is_row_option(args.peek())) {
      format.read_option(args);
    } else {
      return false;
    }
    return true;
  }

  static bool is_row_option(std::string_view word) {
    return equals_ignoring_case(word, "RANKS") || equals_ignoring_case(word, "EXACTTIME") ||
           equals_ignoring_case(word, "SINCE");
  }

  void read_sizes(Arguments& args) {
    const std::string_view text = read_bytes(args, "SIDES", 5 * matches::kMaxMembers);
    sizes.clear();
    for (const std::string_view item : split(args.ok() ? text : "", ',')) {
      const int64_t size = parse_integer(item).value_or(0);
      if (size < 1 || size > int64_t{matches::kMaxMembers}) {
        return args.fail(
            fail("bad SIDES {}: expected how many members each side has, from 1 to {}, such as 2,2",
                 quote(text), matches::kMaxMembers));
      }
      sizes.push_back(static_cast<uint32_t>(size));
    }
  }

  void read_side(Arguments& args) {
    const size_t position = match.sides.size();
    if (!sizes.empty() && position == sizes.size())
      return args.fail(fail("SIDES lists {} sides, and {} comes after them", position, quote(args.peek())));
    const std::string_view result = args.text();
    const matches::Side side{parse_double(result), sizes.empty() ? 1 : sizes[position]};
    if (!side.result && result != "-") {
      args.fail(
          fail("bad result {}: expected a number, or - for a side that did not finish{}", quote(result),
               position == 0 ? "; the options are AT, ID, META, SIDES, RANKS, EXACTTIME and SINCE" : ""));
    }
    if (args.remaining() < side.size)
      args.fail(fail("syntax error: side {} needs {} after its result", position + 1,
                     side.size == 1 ? "a member" : fmt::format("{} members", side.size)));
    match.sides.push_back(side);
    for (const std::string_view member : args.members(side.size)) match.members.push_back(member);
  }

  matches::Match match;
  std::optional<std::string> token;
  std::vector<uint32_t> sizes;
  RowFormat format;
};

// The answer to one LB.MATCH. It is made before the match, and written after it.
class MatchReply {
 public:
  MatchReply(const keyspace::Edit& edit, const MatchRequest& request, Nanos time)
      : edit_(edit), request_(request), time_(time) {
    const ranking::Board& board = edit.reading(time).board();
    before_.reserve(request.match.members.size());
    for (const std::string_view member : request.match.members) {
      RowExtras& extras = before_.emplace_back();
      extras.previous_score.emplace();
      ranking::Cursor entry = board.ranked().find(member);
      if (entry) {
        extras.second_rank = ranking::Standings(board).rank(entry, request.format.ranks);
      } else {
        entry = board.find(member);
      }
      if (entry) extras.previous_score = board.schema().entry(entry).score;
    }
  }

  Status write(Call& call, uint64_t id) const {
    const keyspace::Reading reading = edit_.reading(time_);
    const RowWriter rows(call, reading, reading.board(), request_.format);
    call.reply.array(2);
    call.reply.integer(static_cast<int64_t>(id));
    call.reply.array(before_.size());
    for (size_t i = 0; i < before_.size(); ++i)
      RANKD_TRY(rows.write_member(request_.match.members[i], &before_[i]));
    return {};
  }

 private:
  const keyspace::Edit& edit_;
  const MatchRequest& request_;
  Nanos time_;
  std::vector<RowExtras> before_;
};

// A batch of requests fetches only the last member of each ahead. This lets the others' cache misses overlap.
void prefetch_match(const keyspace::Edit& edit, std::span<const std::string_view> members) {
  const keyspace::Reading reading = edit.reading();
  const matches::Ledger* const ledger = matches_of(*reading.leaderboard).ledger(reading.part.period);
  if (ledger == nullptr) return;
  ranking::Prefetcher prefetcher;
  for (const std::string_view member : members) {
    const ranking::Hash hash(member);
    prefetcher.read(reading.board().ranked(), hash);
    prefetcher.read(ledger->records(), hash);
  }
  prefetcher.finish();
}

Status lb_match(Call& call) {
  const auto key = call.args.key();
  MatchRequest request;
  request.read(call.args);
  auto edit = edit_match_board(call, key);
  RANKD_TRY(edit);
  const matches::Match& match = request.match;
  RANKD_TRY(request.format.check(edit->reading()));
  RANKD_TRY(check_match(*edit->options().match_system, match));

  prefetch_match(*edit, match.members);
  const Nanos now = call.keyspace.time();
  const matches::Matches& known = matches_of(*edit->leaderboard());
  if (const auto first = request.token ? known.tokens().find(*request.token, now) : std::nullopt)
    return MatchReply(*edit, request, match.at.value_or(first->time)).write(call, first->id);
  const uint64_t id = known.given().ids + 1;
  const MatchReply reply(*edit, request, match.at.value_or(now));
  auto changes = plan_match(*edit->leaderboard(), match, now);
  RANKD_TRY(changes);
  if (request.token)
    changes->add(
        leaderboard::change::SpendMatchToken{*request.token, leaderboard::start_of_millisecond(now), id});
  RANKD_TRY(commit_match(*edit, *changes, match.members));
  if (!match.at) edit->database().common().time.use_stamp();
  return reply.write(call, id);
}

// --- Reading

Status lb_record(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const auto reading = read_match_board(call, key, true);
  RANKD_TRY(reading);
  resp::Writer& reply = call.reply;
  if (!reading->board().find(member)) {
    reply.null();
    return {};
  }
  const std::vector<matches::Number>& named = reading->options->match_system->traits().named;
  const std::vector<double> numbers = find_numbers(*reading->leaderboard, reading->part, member);
  auto next = numbers.begin();
  reply.map(numbers.size());
  for (const std::string_view name : {"played", "won", "drawn", "lost"}) {
    reply.bulk(name);
    reply.integer(static_cast<int64_t>(*next++));
  }
  for (const matches::Number& number : named) {
    const double value = *next++;
    reply.bulk(number.name);
    if (number.places == 0) {
      reply.integer(static_cast<int64_t>(value));
    } else {
      reply.real(value);
    }
  }
  return {};
}

void write_remembered_match(resp::Writer& reply, const matches::RememberedMatch& match,
                            const matches::Players& players) {
  reply.array(4);
  reply.integer(static_cast<int64_t>(match.id));
  reply.integer(to_millis(match.time));
  reply.array(match.sides.size());
  auto player = match.players.begin();
  for (const matches::Side& side : match.sides) {
    reply.array(2);
    reply.bulk(result_text(side));
    reply.array(side.size);
    for (uint32_t left = side.size; left > 0; --left) {
      if (const std::string* const name = players.name_of(*player++)) {
        reply.bulk(*name);
      } else {
        reply.null();
      }
    }
  }
  if (match.meta) {
    reply.bulk(*match.meta);
  } else {
    reply.null();
  }
}

// How many there are shows only in listing them, so it tries at once, and begins a task if that takes too
// long.
Status answer_with_matches(Call& call, const matches::Matches& known, const matches::MatchFilter& filter,
                           uint64_t most) {
  const auto count = std::make_shared<uint64_t>();
  const auto write_some = [&known, rest = filter, most, count,
                           now = call.keyspace.time()](Call& piece) mutable {
    rest.resume_at =
        list_matches(known, rest, now, kRowsPerPiece, [&](const matches::RememberedMatch& match) {
          write_remembered_match(piece.reply, match, known.journal().players());
          return ++*count < most && !piece.reply.overflowed();
        });
    return rest.resume_at.has_value();
  };

  const size_t mark = call.reply.mark();
  auto at_once = write_some;
  for (size_t looked_at = 0; at_once(call); looked_at += kRowsPerPiece) {
    if (!is_long_reply(call, 16 * looked_at)) continue;
    call.reply.rewind(mark);
    *count = 0;
    return answer_listing(call, {write_some, [count](resp::Writer& reply) { reply.array(*count); }});
  }
  call.reply.array_since(mark, *count);
  return {};
}

Status lb_matches(Call& call) {
  Arguments& args = call.args;
  const auto key = args.key();
  matches::MatchFilter filter;
  uint64_t most = UINT64_MAX;
  while (!args.done()) {
    if (args.take("MEMBER")) {
      filter.member = read_operand(args, "MEMBER");
    } else if (args.take("VERSUS")) {
      filter.versus = read_operand(args, "VERSUS");
    } else if (args.take("COUNT")) {
      most = read_count(args, "COUNT");
    } else if (args.take("BEFORE")) {
      filter.before = read_count(args, "BEFORE");
    } else {
      expect_end(args, "MEMBER, VERSUS, COUNT or BEFORE");
    }
  }
  if (filter.versus && !filter.member) args.fail(fail("syntax error: VERSUS needs MEMBER"));
  const auto reading = read_match_board(call, key);
  RANKD_TRY(reading);
  if (reading->part.grouping)
    return fail("{} is a group, and matches are listed for a board or one of its periods", quote(key));
  if (reading->names_part) filter.period = reading->part.period;

  if (reading->value == nullptr || most == 0) {
    call.reply.array(0);
    return {};
  }
  return answer_with_matches(call, matches_of(*reading->leaderboard), filter, most);
}

// --- Corrections

Status lb_unmatch(Call& call) {
  const auto key = call.args.key();
  const uint64_t id = read_count(call.args, "id");
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  if (!edit->exists()) return answer_whether(call, false);
  RANKD_TRY(require_matches(key, edit->options(), true));
  const leaderboard::Changes changes = matches::plan_unmatch(*edit->leaderboard(), id, call.keyspace.time());
  if (changes.empty()) return answer_whether(call, false);
  RANKD_TRY(commit_match_correction(*edit, changes, "revoked"));
  // The later matches are played again as the board's duty, for which commands on its key wait. A few are
  // done here, so that they reach the replicas together with this command.
  Budget budget = Budget::of_steps(engine::kMostStepsAtOnce);
  database_of(call).upkeep().catch_up(key, budget);
  return answer_whether(call, true);
}

Result<matches::Adjustment> parse_adjustment(const matches::System& system, std::string_view name,
                                             std::string_view text) {
  const std::vector<matches::Number>& named = system.traits().named;
  std::vector<std::string_view> allowed;
  for (size_t position = 0; position < named.size(); ++position) {
    if (named[position].use == matches::Number::kFixed) continue;
    allowed.push_back(named[position].name);
    if (!equals_ignoring_case(name, named[position].name)) continue;
    const auto value = named[position].parse(text);
    RANKD_TRY(value);
    return matches::Adjustment{static_cast<uint8_t>(position), *value};
  }
  return fail("the board has no {} to adjust: expected {}", quote(name), fmt::join(allowed, ", "));
}

Status lb_adjust(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  if (call.args.remaining() % 2 != 0) call.args.fail(fail("syntax error: each name needs a value"));
  auto edit = edit_match_board(call, key);
  RANKD_TRY(edit);
  std::vector<matches::Adjustment> adjustments;
  while (!call.args.done()) {
    const std::string_view name = call.args.text();
    const auto adjustment = parse_adjustment(*edit->options().match_system, name, call.args.text());
    RANKD_TRY(adjustment);
    for (const matches::Adjustment& earlier : adjustments) {
      if (earlier.number == adjustment->number) return fail("syntax error: {} is given twice", quote(name));
    }
    adjustments.push_back(*adjustment);
  }
  const auto changes =
      matches::plan_adjustment(*edit->leaderboard(), member, adjustments, call.keyspace.time());
  RANKD_TRY(changes);
  RANKD_TRY(commit_match_correction(*edit, *changes, "fixed"));
  edit->database().common().time.use_stamp();
  call.reply.ok();
  return {};
}

constexpr Command kMatchCommands[] = {
    {"lb.match",
     -4,
     kWrite | kGrows,
     kOneKey,
     lb_match,
     "key [AT ms] [ID token] [META bytes] [SIDES sizes] [RANKS <STRICT | COMPETITION | DENSE>] [EXACTTIME] "
     "[SINCE mark] result member result opponent [result opponent ...]",
     "Records a match, and gives its id and its members' rows, each with its previous rank and score.",
     {-1, -2, Prefetch::kAdds}},
    {"lb.record", 3, kRead | kFast, kOneKey, lb_record, "key member",
     "Gives how many matches a member has played, won, drawn and lost, and the numbers behind its score."},
    {"lb.matches", -2, kRead, kOneKey, lb_matches,
     "key [MEMBER member [VERSUS other]] [COUNT count] [BEFORE id]",
     "Gives the matches that a board remembers, newest first."},
    {"lb.unmatch", 3, kWrite | kBlind | kModerate, kOneKey, lb_unmatch, "key id",
     "Makes all scores what they would be had that match never been sent."},
    {"lb.adjust", -5, kWrite | kBlind | kModerate | kGrows, kOneKey, lb_adjust,
     "key member name value [name value ...]", "Sets a member's rating, or its bonus points."},
};

}  // namespace

Family match_family() { return {"Leaderboards", "leaderboard", kMatchCommands}; }

}  // namespace rankd::commands
