// Sorted-set commands that take entries off an end.

#include "commands/families.h"
#include "commands/listing.h"
#include "rankd/keyspace/edits/removals.h"

namespace rankd::commands {
namespace {

Result<keyspace::Edit> edit_for_pop(const Call& call, std::string_view key) {
  auto edit = edit_key(call, key);
  if (edit.ok()) RANKD_TRY(edit->require_single("pop from"));
  return edit;
}

struct Pop {
  Request keys;  // Those before the one that it pops from must stay empty.
  bool highest;
  uint64_t count;
  MemberList::Style style;
  bool names_key = false;  // whether the reply does
};

void write_key_of_pop(resp::Writer& reply, const Pop& pop, std::string_view key) {
  if (!pop.names_key) return;
  reply.array(2);
  reply.bulk(key);
}

// The entries go only once the reply has been written.
Status pop_in_slices(Call& call, const keyspace::Edit& edit, const Pop& pop, ranking::Range positions) {
  RANKD_TRY(call.check_reply_size(positions.size(), MemberList::kShortestMember));
  const ranking::Board& board = edit.board();
  const auto write_run = [&board, pop, positions](Call& piece, ranking::Range run) {
    MemberList list(piece.reply, board.schema(), pop.style);
    const ranking::Cursor first =
        board.ranked().at(pop.highest ? positions.to - 1 - run.from : positions.from + run.from);
    first.read(run.size(), pop.highest, [&](auto member, auto score) { list.add(member, score); });
    return Status();
  };
  const auto head = [&board, pop, positions, key = edit.name()](resp::Writer& reply) {
    write_key_of_pop(reply, pop, key);
    MemberList(reply, board.schema(), pop.style).write_head(positions.size());
  };
  const auto finish = [positions, key = edit.name()](Call& last) -> Status {
    auto again = edit_for_pop(last, key);
    RANKD_TRY(again);
    erase_range(*again, positions);
    again->finish();
    return {};
  };
  return answer_listing(call, pop.keys,
                        {in_runs(positions.size(), kListedPerPiece, write_run), head, finish});
}

Status answer_pop(Call& call, keyspace::Edit& edit, const Pop& pop) {
  const ranking::Range positions = narrow({0, edit.board().ranked().size()}, 0, pop.count, pop.highest);
  if (is_long_reply(call, positions.size())) return pop_in_slices(call, edit, pop, positions);
  write_key_of_pop(call.reply, pop, edit.name());
  RANKD_TRY(write_members(call, edit.board(), positions, pop.highest, pop.style));
  erase_range(edit, positions);
  edit.finish();
  return {};
}

// Calls take(key, edit) for the first key that has entries. With none, it waits if there is a timeout.
template <typename Take>
Status pop_from_first(Call& call, Request keys, std::optional<Nanos> timeout, Take take) {
  RANKD_TRY(call.args.finish());
  for (const std::string_view key : keys) {
    auto edit = edit_for_pop(call, key);
    RANKD_TRY(edit);
    if (!edit->board().ranked().empty()) return take(key, *edit);
  }
  if (timeout) return call.block(keys, *timeout);
  call.reply.null_array();
  return {};
}

template <bool kHighest>
Status zpop(Call& call) {
  const auto key = call.args.key();
  if (call.args.remaining() > 1) call.args.fail_syntax();
  const bool counted = !call.args.done();
  const int64_t count = counted ? call.args.at_least(0, "value is out of range, must be positive") : 1;
  auto edit = edit_for_pop(call, key);
  RANKD_TRY(edit);
  return answer_pop(call, *edit,
                    {call.args.all().subspan(1, 1), kHighest, static_cast<uint64_t>(count),
                     counted ? MemberList::kScored : MemberList::kFlat});
}

template <bool kHighest>
Status bzpop(Call& call) {
  const auto keys = call.args.keys(call.args.remaining() - 1);
  const Nanos timeout = call.args.timeout();
  return pop_from_first(call, keys, timeout, [&](std::string_view key, keyspace::Edit& edit) {
    const ranking::Range position = narrow({0, edit.board().ranked().size()}, 0, 1, kHighest);
    const ranking::Cursor entry = edit.board().ranked().at(position.from);
    call.reply.array(3);
    call.reply.bulk(key);
    call.reply.bulk(entry.member());
    write_score(call.reply, edit.schema(), entry.word(0));
    erase_range(edit, position);
    edit.finish();
    return Status();
  });
}

template <bool kBlocks>
Status zmpop(Call& call) {
  Arguments& args = call.args;
  // Redis reports a bad timeout only if all the rest is good.
  Arguments timeout_argument(args.all().first(2), 1, 0, 0);
  if (kBlocks) args.text();
  const auto keys = args.keys(args.at_least(1, "numkeys should be greater than 0"));
  const bool highest = args.take("MAX");
  if (!highest && !args.take("MIN")) args.fail_syntax();
  const bool counted = args.remaining() > 1 && args.take("COUNT");
  const int64_t count = counted ? args.at_least(1, "count should be greater than 0") : 1;
  RANKD_TRY(args.finish());
  const auto timeout = kBlocks ? std::optional(timeout_argument.timeout()) : std::nullopt;
  RANKD_TRY(timeout_argument.status());

  return pop_from_first(call, keys, timeout, [&](std::string_view, keyspace::Edit& edit) {
    return answer_pop(call, edit, {keys, highest, static_cast<uint64_t>(count), MemberList::kPairs, true});
  });
}

constexpr Command kPopCommands[] = {
    {"zpopmin", -2, kWrite | kFast, kOneKey, zpop<false>, "key [count]",
     "Removes and gives the members with the lowest scores."},
    {"zpopmax", -2, kWrite | kFast, kOneKey, zpop<true>, "key [count]",
     "Removes and gives the members with the highest scores."},
    {"zmpop", -4, kWrite, kCountedKeys, zmpop<false>, "numkeys key [key ...] <MIN | MAX> [COUNT count]",
     "Pops from the first of the boards that has members."},
    {"bzpopmin", -3, kWrite | kBlocking | kFast, kKeysThenTimeout, bzpop<false>, "key [key ...] timeout",
     "Pops the lowest member of the first board that has one, or waits for it."},
    {"bzpopmax", -3, kWrite | kBlocking | kFast, kKeysThenTimeout, bzpop<true>, "key [key ...] timeout",
     "Pops the highest member of the first board that has one, or waits for it."},
    {"bzmpop", -5, kWrite | kBlocking, kTimeoutThenCounted, zmpop<true>,
     "timeout numkeys key [key ...] <MIN | MAX> [COUNT count]",
     "Pops from the first of the boards that has members, or waits for one."},
};

}  // namespace

Family pop_family() { return {"Sorted sets", "sorted-set", kPopCommands}; }

}  // namespace rankd::commands
