// LB. commands that read the standings.

#include "among.h"
#include "commands/boards.h"
#include "commands/families.h"
#include "commands/listing.h"
#include "long_rows.h"
#include "rows.h"

namespace rankd::commands {
namespace {

using ranking::RankStyle;
using ranking::Standings;

// A missing key has no groupings to hold WITHIN to, and reads as empty like any other.
Result<const ranking::Board*> board_to_read(const keyspace::Reading& reading, const Within& within,
                                            std::string_view member) {
  return reading.value != nullptr || reading.leaderboard != nullptr ? within.board(reading, member)
                                                                    : &reading.board();
}

Status lb_get(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  Within within;
  RowFormat format;
  while (!call.args.done()) {
    if (!within.read_option(call.args)) format.read_option(call.args, "WITHIN");
  }
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  const auto board = board_to_read(*reading, within, member);
  RANKD_TRY(board);
  if (format.must_wait(call, key, *reading)) return {};
  return RowWriter(call, *reading, **board, format, within, member).write_member(member);
}

// A number of rows, or a percentage of `size`, rounded up.
uint64_t read_row_count(Arguments& args, size_t size) {
  if (!args.peek().ends_with('%')) return read_count(args, "count");
  constexpr int kPlaces = 7;
  constexpr uint64_t kWhole = 1'000'000'000;  // 100, to so many places; times any size, it fits 64 bits
  const std::string_view text = args.text();
  const auto share = parse_scaled(text.substr(0, text.size() - 1), kPlaces);
  if (share && share->fit == Scaled::kExact && static_cast<uint64_t>(share->floor) <= kWhole) {
    return (share->floor * size + kWhole - 1) / kWhole;
  }
  args.fail(fail("bad count {}: expected 0% to 100%, with up to {} decimals", quote(text), kPlaces));
  return 0;
}

// The places that follow `AFTER score time member`, in the direction of reading.
struct RowCursor {
  void read(Arguments& args) {
    if (args.remaining() < 3)
      args.fail(fail("syntax error: AFTER needs the score, time and member of a row"));
    score = args.text();
    time = read_exact_time(args, "AFTER time");
    member = args.member();
  }

  Result<ranking::Range> following(const ranking::Board& board, bool reverse) const {
    const auto parsed = board.schema().parse_score(score);
    RANKD_TRY(parsed);
    const Standings standings(board);
    return reverse ? standings.ahead_of(member, {*parsed, time}) : standings.behind(member, {*parsed, time});
  }

  std::string_view score;
  Nanos time = 0;
  std::string_view member;
};

Status lb_top(Call& call) {
  Arguments& args = call.args;
  const auto key = args.key();
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  const Standings standings(reading->board());
  const uint64_t count = read_row_count(args, standings.size());
  std::optional<uint64_t> offset;
  std::optional<RowCursor> after;
  bool with_ties = false;
  bool reverse = false;
  RowFormat format;
  while (!args.done()) {
    if (args.take("OFFSET")) {
      offset = read_count(args, "OFFSET");
    } else if (args.take("AFTER")) {
      after.emplace().read(args);
    } else if (!args.take("WITHTIES", with_ties) && !args.take("REV", reverse)) {
      format.read_option(args, "OFFSET, AFTER, WITHTIES, REV");
    }
  }
  RANKD_TRY(args.status());
  if (offset && after) return fail("OFFSET and AFTER cannot be used together");
  if (format.must_wait(call, key, *reading)) return {};

  const auto candidates = after && reading->value != nullptr ? after->following(reading->board(), reverse)
                                                             : ranking::Range{0, standings.size()};
  RANKD_TRY(candidates);
  ranking::Range places = narrow(*candidates, offset.value_or(0), count, reverse);
  if (with_ties && places.size() > 0 && reverse) places.from = standings.better(standings.at(places.from));
  if (with_ties && places.size() > 0 && !reverse)
    places.to = standings.size() - standings.worse(standings.at(places.to - 1));
  return answer_rows(call, *reading, format, places, reverse);
}

Status lb_cutoff(Call& call) {
  const auto key = call.args.key();
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  const Standings standings(reading->board());
  const size_t count = std::min<uint64_t>(read_row_count(call.args, standings.size()), standings.size());
  RowFormat format;
  while (!call.args.done()) format.read_option(call.args);
  RANKD_TRY(call.args.status());
  RANKD_TRY(format.check(*reading));
  if (format.must_wait(call, key, *reading)) return {};
  if (count == 0) {
    call.reply.null();
    return {};
  }
  return RowWriter(call, *reading, reading->board(), format).write_member(standings.at(count - 1).member());
}

Status lb_around(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const uint64_t count = read_count(call.args, "count");
  Within within;
  RowFormat format;
  while (!call.args.done()) {
    if (!within.read_option(call.args)) format.read_option(call.args, "WITHIN");
  }
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  const auto board = board_to_read(*reading, within, member);
  RANKD_TRY(board);
  if (format.must_wait(call, key, *reading)) return {};

  const Standings standings(**board);
  ranking::Range places;
  if (const ranking::Cursor entry = (*board)->ranked().find(member)) {
    const size_t place = standings.place(entry);
    const size_t rows = std::min<uint64_t>(2 * count + 1, standings.size());
    places.from = std::min(place - std::min<uint64_t>(count, place), standings.size() - rows);
    places.to = places.from + rows;
  }
  if (!within.grouping) return answer_rows(call, *reading, format, places, false);
  if (!format.is_long(call, places.size()))
    return RowWriter(call, *reading, **board, format, within, member).write_places(places, false);

  RANKD_TRY(call.check_reply_size(places.size(), RowWriter::kShortestRow));
  format.hold_still(call);
  const auto write_run = [=, reading = *reading, &group = **board](Call& piece, ranking::Range run) {
    return RowWriter(piece, reading, group, format, within, member)
        .write_rows({places.from + run.from, places.from + run.to}, false);
  };
  return answer_listing(call, {.write_some = in_runs(places.size(), kRowsPerPiece, write_run),
                               .head = [places](resp::Writer& reply) { reply.array(places.size()); },
                               .is_spoiled = [format] { return format.is_spoiled(); }});
}

// A missing key has no fields to hold the bounds to, so they need only be numbers.
Status require_numbers(std::string_view text) {
  for (const std::string_view part : split(text, '#')) {
    if (!parse_double(part)) return fail("{} is not a score: expected numbers, joined by '#'", quote(text));
  }
  return {};
}

Result<ranking::Range> places_between(const keyspace::Reading& reading, std::string_view best,
                                      std::string_view worst) {
  if (reading.value != nullptr) return Standings(reading.board()).between(best, worst);
  for (const std::string_view bound : {best, worst}) {
    if (bound != "*") RANKD_TRY(require_numbers(bound.substr(bound.starts_with('(') ? 1 : 0)));
  }
  return ranking::Range();
}

Status lb_between(Call& call) {
  Arguments& args = call.args;
  const auto key = args.key();
  const auto best = args.text();
  const auto worst = args.text();
  uint64_t offset = 0;
  uint64_t count = UINT64_MAX;
  RowFormat format;
  while (!args.done()) {
    if (args.take("LIMIT")) {
      offset = read_count(args, "LIMIT offset");
      count = args.take("-1") ? UINT64_MAX : read_count(args, "LIMIT count");
    } else {
      format.read_option(args, "LIMIT");
    }
  }
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  const auto places = places_between(*reading, best, worst);
  RANKD_TRY(places);
  if (format.must_wait(call, key, *reading)) return {};
  return answer_rows(call, *reading, format, narrow(*places, offset, count, false), false);
}

Status lb_count(Call& call) {
  const auto reading = read_key(call, call.args.key());
  RANKD_TRY(reading);
  const auto bounds = call.args.texts(2);
  const auto places = places_between(*reading, bounds[0], bounds[1]);
  RANKD_TRY(places);
  call.reply.integer(static_cast<int64_t>(places->size()));
  return {};
}

Status lb_rankof(Call& call) {
  const auto key = call.args.key();
  const auto text = call.args.text();
  const RankStyle style = call.args.take("RANKS") ? read_rank_style(call.args) : RankStyle::kStrict;
  if (!call.args.done()) return fail("syntax error at {}: expected RANKS", quote(call.args.peek()));
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  if (reading->value == nullptr) {
    RANKD_TRY(require_numbers(text));
    call.reply.integer(1);
    return {};
  }
  const auto score = reading->board().schema().parse_score(text);
  RANKD_TRY(score);
  const ranking::Entry newcomer{*score, call.keyspace.time()};
  call.reply.integer(static_cast<int64_t>(Standings(reading->board()).rank_of_newcomer(newcomer, style)));
  return {};
}

Status lb_percentile(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  Within within;
  within.read_option(call.args);
  if (!call.args.done()) return redis_error("wrong number of arguments for 'lb.percentile' command");
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  const auto board = board_to_read(*reading, within, member);
  RANKD_TRY(board);
  const Standings standings(**board);
  if (const ranking::Cursor entry = (*board)->ranked().find(member)) {
    call.reply.real(100 * static_cast<double>(standings.worse(entry)) /
                    static_cast<double>(standings.size()));
  } else {
    call.reply.null();
  }
  return {};
}

// The first time, the board must be read through. Writes go on meanwhile, and keep the sum so far right.
Result<keyspace::Progress> write_stats(Call& call, Budget& budget) {
  const auto reading = read_key(call, call.args.all()[1]);
  RANKD_TRY(reading);
  const ranking::Board& board = reading->board();
  if (!board.sum_up(budget)) return keyspace::Progress::kUnfinished;
  const Standings standings(board);
  const size_t size = standings.size();
  call.reply.map(5);
  call.reply.bulk("members");
  call.reply.integer(static_cast<int64_t>(size));
  call.reply.bulk("sum");
  if (size > 0) {
    call.reply.bulk(board.total().text());
  } else {
    call.reply.null();
  }
  const std::pair<std::string_view, size_t> places[] = {
      {"best", 0}, {"median", (size - 1) / 2}, {"worst", size - 1}};
  for (const auto& [name, place] : places) {
    call.reply.bulk(name);
    if (size > 0) {
      call.reply.bulk(board.schema().score_text(board.schema().entry(standings.at(place)).score));
    } else {
      call.reply.null();
    }
  }
  return keyspace::Progress::kDone;
}

Status lb_stats(Call& call) {
  call.args.key();
  Budget budget =
      engine::may_run_as_task(call) ? Budget::of_steps(engine::kMostStepsAtOnce / 4) : Budget::unlimited();
  const auto progress = write_stats(call, budget);
  RANKD_TRY(progress);
  if (*progress == keyspace::Progress::kDone) return {};
  return engine::run_as_task(call, {}, []() -> engine::Task { return write_stats; });
}

// The options of LB.AMONG begin after its members.
void find_among_keys(Request request, const AddKey& add) {
  const auto count = static_cast<uint64_t>(parse_integer(request[2]).value_or(-1));
  if (count < request.size()) find_option_keys(request, 3 + count, add);
}

constexpr Command kStandingsCommands[] = {
    {"lb.get",
     -3,
     kRead | kOneBoard | kFast,
     kKeyThenRowOptions<3>,
     lb_get,
     "key member [WITHIN grouping] " RANKD_ROW_OPTIONS,
     "Gives a member's row, or nil.",
     {2}},
    {"lb.top", -3, kRead | kOneBoard, kKeyThenRowOptions<3>, lb_top,
     "key count [OFFSET offset | AFTER score time member] [WITHTIES] [REV] " RANKD_ROW_OPTIONS,
     "Gives rows from the top, or with REV from the bottom. The count may be a percentage."},
    {"lb.cutoff", -3, kRead | kFast | kOneBoard, kKeyThenRowOptions<3>, lb_cutoff,
     "key count " RANKD_ROW_OPTIONS,
     "Gives the last row that LB.TOP would give, or nil. The count may be a percentage."},
    {"lb.around",
     -4,
     kRead | kOneBoard,
     kKeyThenRowOptions<4>,
     lb_around,
     "key member count [WITHIN grouping] " RANKD_ROW_OPTIONS,
     "Gives a member's row and so many on each side. At an edge, the window slides.",
     {2}},
    {"lb.among",
     -3,
     kRead | kOneBoard,
     {.first = 1, .last = 1, .in_options = find_among_keys},
     lb_among,
     "key nummembers member [member ...] [PLUS set] " RANKD_ROW_OPTIONS,
     "Ranks members among themselves, with the board rank as each row's fifth element."},
    {"lb.between", -4, kRead | kOneBoard, kKeyThenRowOptions<4>, lb_between,
     "key best worst [LIMIT offset count] " RANKD_ROW_OPTIONS,
     "Gives the rows between two bounds, best first."},
    {"lb.count", 4, kRead | kOneBoard | kFast, kOneKey, lb_count, "key best worst",
     "Counts the members between two bounds."},
    {"lb.rankof", -3, kRead | kOneBoard | kFast, kOneKey, lb_rankof,
     "key score [RANKS <STRICT | COMPETITION | DENSE>]",
     "Gives the rank that a newcomer with that score would get now."},
    {"lb.percentile",
     -3,
     kRead | kOneBoard | kFast,
     kOneKey,
     lb_percentile,
     "key member [WITHIN grouping]",
     "Gives the percentage of members that have a worse score.",
     {2}},
    {"lb.stats", 2, kRead | kOneBoard, kOneKey, lb_stats, "key",
     "Gives a map of the number of members, and their sum, best, median and worst score."},
};

}  // namespace

Family standings_family() { return {"Leaderboards", "leaderboard", kStandingsCommands}; }

}  // namespace rankd::commands
