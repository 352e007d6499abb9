// LB. commands by which an operator hides members and corrects the record.

#include "commands/boards.h"
#include "commands/families.h"
#include "commands/listing.h"
#include "commands/text_reply.h"
#include "rankd/engine/engine.h"
#include "rankd/keyspace/edits/corrections.h"
#include "rankd/keyspace/edits/telling.h"
#include "rankd/leaderboard/history/history.h"
#include "rankd/leaderboard/history/revoke.h"
#include "readers.h"

namespace rankd::commands {
namespace {

template <bool kHidden>
Status lb_hide(Call& call) {
  const auto key = call.args.key();
  const auto members = call.args.members(call.args.remaining());
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  call.reply.integer(static_cast<int64_t>(set_hidden(*edit, members, kHidden)));
  return {};
}

Status lb_hidden(Call& call) {
  const auto reading = read_key(call, call.args.key());
  RANKD_TRY(reading);
  const ranking::Index& hidden =
      (reading->leaderboard != nullptr ? *reading->leaderboard : leaderboard::blank_leaderboard())
          .hidden_members();
  const auto head = [count = hidden.size()](resp::Writer& reply) { reply.array(count); };
  const auto write_run = [&hidden](Call& piece, ranking::Range run) {
    ranking::Cursor entry = hidden.at(run.from);
    for (size_t left = run.size(); left > 0; --left, entry.advance()) piece.reply.bulk(entry.member());
    return Status();
  };
  if (is_long_reply(call, hidden.size()))
    return answer_listing(call, {in_runs(hidden.size(), kListedPerPiece, write_run), head});
  head(call.reply);
  return write_run(call, {0, hidden.size()});
}

Status lb_fix(Call& call) {
  Arguments& args = call.args;
  const auto key = args.key();
  const auto member = args.member();
  const auto score = args.take("NONE") ? std::nullopt : std::optional(args.text());
  const auto at = args.take("AT") ? std::optional(read_time(args, "AT")) : std::nullopt;
  expect_end(args, "AT");
  RANKD_TRY(args.status());
  if (at && !score) return fail("AT cannot go with NONE, which removes the entry");
  return answer_whether(call, keyspace::fix_entry(database_of(call), key, member, score, at));
}

Status lb_history(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const uint64_t most = call.args.done() ? UINT64_MAX : read_count(call.args, "count");
  expect_end(call.args, "nothing after the count");
  const auto reading = read_key_of_members(call, key);
  RANKD_TRY(reading);

  resp::Writer& reply = call.reply;
  const ranking::Schema& schema = *reading->options->schema;
  const size_t mark = reply.mark();
  uint64_t count = 0;
  const auto write_record = [&](std::string_view record) {
    const auto write = leaderboard::RememberedWrite::decode(record, schema);
    if (write->id == 0) return true;
    reply.array(5);
    reply.integer(static_cast<int64_t>(write->id));
    reply.bulk(given_score_text(*reading->options, write->score));
    reply.bulk(to_lower(write->mode.text()));
    reply.integer(to_millis(write->time));
    write_text_or_null(reply, write->meta);
    return ++count < most;
  };
  if (reading->leaderboard != nullptr && most > 0)
    reading->leaderboard->feature<leaderboard::History>().writes().visit(member, call.keyspace.time(),
                                                                         write_record);
  reply.array_since(mark, count);
  return {};
}

Status lb_revoke(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const uint64_t id = read_count(call.args, "id");
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  if (edit->leaderboard() == nullptr || !edit->exists()) return answer_whether(call, false);
  const auto revoked = leaderboard::revoke(
      *edit->leaderboard(), member, id, call.keyspace.time(),
      [&](size_t bytes) { return call.keyspace.journal().reserve(bytes); }, edit->committer());
  if (revoked.ok() && *revoked) tell_correction(*edit, member, "revoked");
  edit->finish();
  return answer_whether(call, revoked);
}

Status lb_rename(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const auto name = call.args.member();
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  return answer_whether(call, keyspace::rename_member(*edit, member, name));
}

Status lb_forget(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  call.engine.statistics().slow_log.forget(member);
  return answer_whether(call, keyspace::forget_member(*edit, member));
}

constexpr unsigned kModeration = kWrite | kBlind | kModerate;

constexpr Command kModerationCommands[] = {
    {"lb.hide", -3, kModeration | kGrows, kOneKey, lb_hide<true>, "key member [member ...]",
     "Takes members out of every rank, range and count. They still take writes."},
    {"lb.unhide", -3, kModeration, kOneKey, lb_hide<false>, "key member [member ...]",
     "Puts hidden members back, with their own times."},
    {"lb.hidden", 2, kRead, kOneKey, lb_hidden, "key", "Lists the hidden members, in name order."},
    {"lb.fix", -4, kModeration | kGrows | kFast, kOneKey, lb_fix, "key member <score | NONE> [AT ms]",
     "Sets or removes a member's entry in one period, whatever the board's rules say."},
    {"lb.history", -3, kRead, kOneKey, lb_history, "key member [count]",
     "Gives a member's remembered score writes, newest first."},
    {"lb.revoke", 4, kModeration, kOneKey, lb_revoke, "key member id",
     "Makes a member's entries what they would be had that write never been sent."},
    {"lb.rename", 4, kModeration, kOneKey, lb_rename, "key old new",
     "Moves all that the board knows of a member to a new name."},
    {"lb.forget", 3, kModeration | kNotLogged, kOneKey, lb_forget, "key member",
     "Erases all that the board knows of a member."},
};

}  // namespace

Family moderation_family() { return {"Leaderboards", "leaderboard", kModerationCommands}; }

}  // namespace rankd::commands
