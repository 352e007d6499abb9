// Sorted-set commands that write or look up single members.

#include "commands/boards.h"
#include "commands/families.h"
#include "commands/sampling.h"
#include "commands/scan.h"
#include "rankd/engine/tasks/task.h"
#include "rankd/keyspace/edits/removals.h"
#include "rankd/keyspace/edits/scores.h"

namespace rankd::commands {
namespace {

using keyspace::Outcome;
using ranking::Cursor;
using ranking::Mode;

Result<ranking::Score> parse_sorted_set_score(const keyspace::Options& options, std::string_view text) {
  auto score = parse_given_score(options, text);
  if (!score.ok() && options.schema->is_plain()) return redis_error("value is not a valid float");
  return score;
}

[[gnu::flatten]] Status increment(Call& call, std::string_view key, const keyspace::Conditions& conditions) {
  const auto text = call.args.text();
  const auto member = call.args.member();
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  const auto score = parse_sorted_set_score(edit->options(), text);
  RANKD_TRY(score);
  RANKD_TRY(edit->reserve(1, member.size()));
  const auto outcome = submit(*edit, {member, *score, Mode::kAdd, conditions});
  RANKD_TRY(outcome);
  if (!outcome->passed_conditions()) {
    call.reply.null();
  } else {
    write_score(call.reply, edit->schema(), outcome->entry.score[0]);
  }
  edit->finish();
  return {};
}

Result<std::vector<keyspace::Pair>> parse_pairs(const keyspace::Options& options, Request pairs) {
  std::vector<keyspace::Pair> parsed;
  parsed.reserve(pairs.size() / 2);
  for (size_t i = 0; i < pairs.size(); i += 2) {
    auto score = parse_sorted_set_score(options, pairs[i]);
    RANKD_TRY(score);
    parsed.emplace_back(pairs[i + 1], std::move(*score));
  }
  return parsed;
}

Status set_scores(Call& call, std::string_view key, const keyspace::Conditions& conditions,
                  bool count_changed) {
  const Request pairs = call.args.all().last(call.args.remaining());
  size_t member_bytes = 0;
  while (!call.args.done()) {
    call.args.text();
    member_bytes += call.args.member().size();
  }
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  RANKD_TRY(edit->reserve(pairs.size() / 2, member_bytes));

  int64_t counted = 0;
  const auto count = [&](Outcome::Kind kind) {
    if (kind == Outcome::kAdded || (count_changed && kind == Outcome::kScoreChanged)) ++counted;
  };
  if (pairs.size() == 2) {
    const auto score = parse_sorted_set_score(edit->options(), pairs[0]);
    RANKD_TRY(score);
    const auto outcome = submit(*edit, {pairs[1], *score, Mode::kSet, conditions});
    RANKD_TRY(outcome);
    count(outcome->kind);
  } else {
    const auto parsed = parse_pairs(edit->options(), pairs);
    RANKD_TRY(parsed);
    RANKD_TRY(keyspace::set_scores(*edit, *parsed, conditions, count));
  }
  edit->finish();
  call.reply.integer(counted);
  return {};
}

[[gnu::flatten]] Status zadd(Call& call) {
  Arguments& args = call.args;
  const auto key = args.key();
  keyspace::Conditions only;
  bool count_changed = false;
  bool incrementing = false;
  while (args.take("NX", only.only_new) || args.take("XX", only.only_existing) ||
         args.take("GT", only.only_greater) || args.take("LT", only.only_less) ||
         args.take("CH", count_changed) || args.take("INCR", incrementing)) {
  }
  if (args.done() || args.remaining() % 2 != 0) args.fail_syntax();
  RANKD_TRY(args.status());
  if (only.only_new && only.only_existing)
    return redis_error("XX and NX options at the same time are not compatible");
  if (int{only.only_new} + int{only.only_greater} + int{only.only_less} > 1) {
    return redis_error("GT, LT, and/or NX options at the same time are not compatible");
  }
  if (incrementing && args.remaining() > 2)
    return redis_error("INCR option supports a single increment-element pair");
  return incrementing ? increment(call, key, only) : set_scores(call, key, only, count_changed);
}

// ZADD only writes its key, unless INCR has it answer the score.
void find_key_read_by_zadd(Request request, const std::function<void(std::string_view, bool)>& add) {
  // The flags end at the first score, so a member that is named "incr" is not taken for one.
  const auto is_flag = [](std::string_view word) {
    return std::ranges::any_of(std::array{"NX", "XX", "GT", "LT", "CH"},
                               [&](std::string_view flag) { return equals_ignoring_case(word, flag); });
  };
  const auto word = std::find_if_not(request.begin() + 2, request.end(), is_flag);
  if (word != request.end() && equals_ignoring_case(*word, "INCR")) add(request[1], false);
}

Status zincrby(Call& call) { return increment(call, call.args.key(), {}); }

// Any change to the key spoils the plan, and its writers then wait for the next try.
engine::Task remove_in_slices(Call& call, std::string_view key, Request members) {
  return [key, watch = std::shared_ptr(call.keyspace.watch({call.db, key})),
          removal = std::make_shared<keyspace::Removal>(members)](
             Call& slice, Budget& budget) -> Result<keyspace::Progress> {
    if (watch->changed()) return keyspace::Progress::kSpoiled;
    auto edit = keyspace::Edit::open(database_of(slice), key);
    RANKD_TRY(edit);
    if (!removal->plan(*edit, budget)) return keyspace::Progress::kUnfinished;
    slice.reply.integer(static_cast<int64_t>(removal->commit(*edit)));
    return keyspace::Progress::kDone;
  };
}

Status zrem(Call& call) {
  const auto key = call.args.key();
  const auto members = call.args.members(call.args.remaining());
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  keyspace::Removal removal(members);
  // A look costs a quarter of a step. What is found is removed at once, unless it lies in many periods.
  const size_t steps = removal.steps(*edit);
  if (steps > 4 * engine::kMostStepsAtOnce && steps > 4 * members.size() && engine::may_run_as_task(call))
    return engine::run_as_task(call, {call.args.all().subspan(1, 1)},
                               [&] { return remove_in_slices(call, key, members); });
  Budget unlimited = Budget::unlimited();
  removal.plan(*edit, unlimited);
  call.reply.integer(static_cast<int64_t>(removal.commit(*edit)));
  return {};
}

[[gnu::flatten]] Status write_scores(Call& call, bool as_array) {
  const auto key = call.args.key();
  const auto members = call.args.members(call.args.remaining());
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  if (as_array) call.reply.array(members.size());
  for (const std::string_view member : members) {
    if (const Cursor entry = reading->board().find(member)) {
      write_score(call.reply, reading->board().schema(), entry.word(0));
    } else {
      call.reply.null();
    }
  }
  return {};
}

Status zscore(Call& call) { return write_scores(call, false); }
Status zmscore(Call& call) { return write_scores(call, true); }

Status zcard(Call& call) {
  const auto reading = read_key(call, call.args.key());
  RANKD_TRY(reading);
  call.reply.integer(static_cast<int64_t>(reading->board().ranked().size()));
  return {};
}

template <bool kReverse>
[[gnu::flatten]] Status zrank(Call& call) {
  if (call.args.remaining() > 3) {
    return redis_error("wrong number of arguments for '{}' command", kReverse ? "zrevrank" : "zrank");
  }
  const auto key = call.args.key();
  const auto member = call.args.member();
  const bool with_score = call.args.take("WITHSCORE");
  RANKD_TRY(call.args.finish());
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);

  const ranking::Index& index = reading->board().ranked();
  const Cursor entry = index.find(member);
  if (!entry) {
    if (with_score) {
      call.reply.null_array();
    } else {
      call.reply.null();
    }
    return {};
  }
  const size_t position = ranking::Index::position(entry);
  if (with_score) call.reply.array(2);
  call.reply.integer(static_cast<int64_t>(kReverse ? index.size() - 1 - position : position));
  if (with_score) write_score(call.reply, reading->board().schema(), entry.word(0));
  return {};
}

Status zrandmember(Call& call) {
  const auto key = call.args.key();
  const Sample sample(call.args, "WITHSCORES");
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);

  const ranking::Board& board = reading->board();
  const size_t size = board.ranked().size();
  return sample.write(call, size, [&board, size](resp::Writer& reply, size_t position, bool with_score) {
    // Asked for all the members, Redis gives the highest score first.
    const Cursor entry = board.ranked().at(size - 1 - position);
    reply.bulk(entry.member());
    if (with_score) write_score(reply, board.schema(), entry.word(0));
  });
}

Status zscan(Call& call) {
  constexpr size_t kGivenWhole = 128;
  const auto key = call.args.key();
  Scan scan;
  scan.read_cursor(call.args);
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  // Redis answers for a missing key before it looks at the options.
  while (reading->exists() && !call.args.done()) scan.read_option(call.args);
  RANKD_TRY(call.args.status());

  const ranking::Board& board = reading->board();
  return scan.answer(call, call.args.all().subspan(1, 1), board.ranked().size(),
                     [&board](Call& piece, Scan& going) {
                       const auto found = going.step(board.ranked(), kGivenWhole);
                       for (const Cursor entry : found) {
                         char digits[kMaxNumberText];
                         piece.reply.bulk(entry.member());
                         piece.reply.bulk({digits, board.schema().write_field(digits, 0, entry.word(0))});
                       }
                       return 2 * found.size();
                     });
}

constexpr Command kMemberCommands[] = {
    {"zadd",
     -4,
     kWrite | kGrows | kBlind | kFast,
     {.first = 1, .last = 1, .in_options = find_key_read_by_zadd},
     zadd,
     "key [NX | XX] [GT | LT] [CH] [INCR] score member [score member ...]",
     "Sets members' scores. A score that does not change keeps its time.",
     {-1, -2, Prefetch::kSets}},
    {"zincrby",
     4,
     kWrite | kGrows | kFast,
     kOneKey,
     zincrby,
     "key increment member",
     "Adds to a member's score, field by field.",
     {3, 2, Prefetch::kAdds}},
    {"zrem",
     -3,
     kWrite | kBlind | kFast,
     kOneKey,
     zrem,
     "key member [member ...]",
     "Removes members, from every period.",
     {2}},
    {"zscore",
     3,
     kRead | kFast,
     kOneKey,
     zscore,
     "key member",
     "Gives a member's score, even if it is hidden.",
     {2}},
    {"zmscore",
     -3,
     kRead | kFast,
     kOneKey,
     zmscore,
     "key member [member ...]",
     "Gives several members' scores.",
     {2}},
    {"zcard", 2, kRead | kFast, kOneKey, zcard, "key", "Counts the members that are not hidden."},
    {"zrank",
     -3,
     kRead | kFast,
     kOneKey,
     zrank<false>,
     "key member [WITHSCORE]",
     "Gives a member's position from the lowest score, counting from 0.",
     {2}},
    {"zrevrank",
     -3,
     kRead | kFast,
     kOneKey,
     zrank<true>,
     "key member [WITHSCORE]",
     "Gives a member's position from the highest score, counting from 0.",
     {2}},
    {"zrandmember", -2, kRead, kOneKey, zrandmember, "key [count [WITHSCORES]]",
     "Picks members at random; a negative count allows repeats."},
    {"zscan", -3, kRead, kOneKey, zscan, "key cursor [MATCH pattern] [COUNT count]",
     "Steps through the members and their scores. A board of up to 128 comes whole, in order."},
};

}  // namespace

Family member_family() { return {"Sorted sets", "sorted-set", kMemberCommands}; }

}  // namespace rankd::commands
