// LB. commands that write to members: scores, metadata and hiding.

#include "commands/boards.h"
#include "commands/families.h"
#include "rows.h"

namespace rankd::commands {
namespace {

using keyspace::Edit;

struct SubmitOptions {
  void read(Arguments& args) {
    while (!args.done()) {
      if (args.take("MODE")) {
        mode = read_value(args, "MODE");
      } else if (args.take("AT")) {
        at = read_time(args, "AT");
      } else if (args.take("META")) {
        meta = read_bytes(args, "META", Edit::kMaxMeta);
      } else if (args.take("ID")) {
        token = read_bytes(args, "the ID token", keyspace::Tokens::kMaxToken);
      } else {
        format.read_option(args, "MODE, AT, META, ID");
      }
    }
  }

  std::optional<std::string_view> mode;
  std::optional<Nanos> at;
  std::optional<std::string_view> meta;
  std::optional<std::string_view> token;
  RowFormat format;
};

Status lb_submit(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const auto text = call.args.text();
  SubmitOptions options;
  options.read(call.args);
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  const auto score = edit->schema().parse_score(text);
  RANKD_TRY(score);
  const auto mode = options.mode ? ranking::Mode::parse(*options.mode, edit->schema()) : edit->options().mode;
  RANKD_TRY(mode);

  const auto rows = [&] { return RowWriter(call.reply, edit->board(options.at), options.format); };
  const RowWriter::Rank previous = rows().rank_of(member);
  if (options.token && edit->is_spent(member, *options.token)) {
    if (!rows().write_member(member, &previous)) call.reply.null();
    return {};
  }
  RANKD_TRY(edit->reserve(1, member.size() + options.meta.value_or("").size()));
  const auto outcome = edit->submit({member, *score, *mode, {}, options.at, options.meta});
  RANKD_TRY(outcome);
  if (options.token) edit->spend(member, *options.token);
  edit->finish();
  if (!rows().write_member(member, &previous)) rows().write(std::nullopt, member, outcome->entry, &previous);
  return {};
}

Status lb_meta(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  if (call.args.done()) {
    const auto reading = read_key(call, key);
    RANKD_TRY(reading);
    const std::string* const meta = reading->board().meta(member);
    meta != nullptr ? call.reply.bulk(*meta) : call.reply.null();
    return {};
  }
  const auto meta = read_bytes(call.args, "META", Edit::kMaxMeta);
  RANKD_TRY(call.args.finish());
  RANKD_TRY(call.admit_write());
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  RANKD_TRY(edit->reserve(1, member.size() + meta.size()));
  call.reply.integer(edit->set_meta(member, meta) ? 1 : 0);
  return {};
}

template <bool kHidden>
Status lb_hide(Call& call) {
  const auto key = call.args.key();
  const auto members = call.args.members(call.args.remaining());
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  call.reply.integer(std::count_if(members.begin(), members.end(),
                                   [&](auto member) { return edit->set_hidden(member, kHidden); }));
  edit->finish();
  return {};
}

Status lb_hidden(Call& call) {
  const auto reading = read_key(call, call.args.key());
  RANKD_TRY(reading);
  const ranking::Index* const hidden = reading->owner != nullptr ? reading->owner->hidden_members() : nullptr;
  call.reply.array(hidden != nullptr ? hidden->size() : 0);
  if (hidden == nullptr) return {};
  for (ranking::Cursor entry = hidden->first(); entry; entry.advance()) call.reply.bulk(entry.member());
  return {};
}

constexpr Command kSubmitCommands[] = {
    {"lb.submit",
     -4,
     kWrite | kGrows | kFast,
     kOneKey,
     lb_submit,
     "key member score [MODE mode] [AT ms] [META bytes] [ID token] " RANKD_ROW_OPTIONS,
     "Records a score, and gives the member's row with its previous rank as the fifth element.",
     {2, 3, Prefetch::kByBoardMode}},
    {"lb.meta",
     -3,
     kRead | kMayWrite | kFast,
     kOneKey,
     lb_meta,
     "key member [bytes]",
     "Gives a member's metadata, or sets it without moving the member.",
     {2}},
    {"lb.hide", -3, kWrite | kGrows, kOneKey, lb_hide<true>, "key member [member ...]",
     "Takes members out of every rank, range and count. They still take writes."},
    {"lb.unhide", -3, kWrite, kOneKey, lb_hide<false>, "key member [member ...]",
     "Puts hidden members back, with their own times."},
    {"lb.hidden", 2, kRead, kOneKey, lb_hidden, "key", "Lists the hidden members, in name order."},
};

}  // namespace

Family submit_family() { return {"Leaderboards", "leaderboard", kSubmitCommands}; }

}  // namespace rankd::commands
