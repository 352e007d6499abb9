// LB. commands by which an application writes about a member: its score, metadata and groups.

#include "commands/families.h"
#include "commands/text_reply.h"
#include "rankd/leaderboard/groups/regroup.h"
#include "submit.h"
#include "tokens.h"

namespace rankd::commands {
namespace {

using keyspace::Edit;

using leaderboard::Regroup;

Status lb_submit(Call& call) {
  // Parse.
  const auto key = call.args.key();
  Submit submit(call.args);
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  RANKD_TRY(submit.resolve(call, *edit));
  const keyspace::Submission submission = submit.submission();

  // Plan. Any refusal comes here, while nothing has changed.
  if (const auto first_try =
          submit.token() ? token_spent_at(*edit, submission.member, *submit.token()) : std::nullopt)
    return submit.reply_to_retry(call, *edit, *first_try);
  RANKD_TRY(edit->reserve(1, submit.bytes()));
  keyspace::ScorePlan plan(submission);
  RANKD_TRY(plan.make(*edit));

  // Commit.
  submit.begin(*edit, plan.kind());
  const keyspace::Outcome outcome = plan.commit(*edit);
  submit.end(*edit);
  edit->finish();

  return submit.reply(call, *edit, outcome);
}

Status lb_meta(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  if (call.args.done()) {
    const auto reading = read_key(call, key);
    RANKD_TRY(reading);
    write_text_or_null(call.reply,
                       reading->board().find(member) ? reading->whole_board().meta(member) : nullptr);
    return {};
  }
  const auto meta = read_bytes(call.args, "META", Edit::kMaxMeta);
  RANKD_TRY(call.args.finish());
  RANKD_TRY(call.admit_write());
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  RANKD_TRY(edit->reserve(1, member.size() + meta.size()));
  return answer_whether(call, set_meta(*edit, member, meta));
}

Status show_groups(Call& call, std::string_view key, std::string_view member) {
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  const auto count = static_cast<uint8_t>(count_groupings(*reading->options));
  call.reply.map(count);
  for (uint8_t grouping = 0; grouping < count; ++grouping) {
    call.reply.bulk(grouping_at(*reading->options, grouping).name);
    write_group(call.reply, *reading, grouping, member);
  }
  return {};
}

Status lb_group(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  if (call.args.done()) return show_groups(call, key, member);
  if (call.args.remaining() % 2 != 0)
    return fail("syntax error: each grouping needs a group, which may be empty");
  std::vector<leaderboard::Assignment> assignments;
  while (!call.args.done()) assignments.push_back({call.args.text(), call.args.text()});
  RANKD_TRY(call.admit_write());
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  const auto regroup = Regroup::plan(edit->options(), edit->leaderboard(), member, assignments);
  RANKD_TRY(regroup);
  RANKD_TRY(call.keyspace.journal().reserve(key.size() + regroup->bytes()));
  RANKD_CHECK_OK(regroup->emit_changes(edit->committer()));
  edit->finish();
  call.reply.integer(static_cast<int64_t>(regroup->changed()));
  return {};
}

constexpr Command kSubmitCommands[] = {
    {"lb.submit",
     -4,
     kWrite | kGrows | kFast,
     kKeyThenRowOptions<4>,
     lb_submit,
     "key member score [MODE mode] [AT ms] [META bytes] [ID token] [NX | XX] [GROUP grouping group [GROUP "
     "grouping group ...]] "
     "[WITHIN grouping] [WITHSTATUS] [WITHPASSED count] " RANKD_ROW_OPTIONS,
     "Records a score, and gives the member's row with its previous rank as the fifth element.",
     {2, 3, Prefetch::kByBoardMode}},
    {"lb.submitall", -6, kWrite | kGrows, kCountedKeys, lb_submitall,
     "numkeys key [key ...] numargs member score [argument ...]",
     "Makes up to 1,000 score writes, all or none. Each key has a count, and then LB.SUBMIT's arguments from "
     "the member on."},
    {"lb.meta",
     -3,
     kRead | kMayWrite | kFast,
     kOneKey,
     lb_meta,
     "key member [bytes]",
     "Gives a member's metadata, or sets it without moving the member.",
     {2}},
    {"lb.group",
     -3,
     kRead | kMayWrite | kFast,
     kOneKey,
     lb_group,
     "key member [grouping group [grouping group ...]]",
     "Gives a member's groups, or sets them. An empty group takes the member out.",
     {2}},
};

}  // namespace

Family submit_family() { return {"Leaderboards", "leaderboard", kSubmitCommands}; }

}  // namespace rankd::commands
