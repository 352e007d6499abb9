// LB. commands by which a member's awards are listed and claimed.

#include "commands/boards.h"
#include "commands/families.h"
#include "rankd/leaderboard/awards/awards.h"
#include "readers.h"
#include "tokens.h"

namespace rankd::commands {
namespace {

using leaderboard::Awards;

void write_award(resp::Writer& reply, const keyspace::Leaderboard& board,
                 const leaderboard::change::SetAward& award) {
  const auto& awards = board.feature<Awards>();
  reply.array(4);
  reply.bulk(awards.period_name(award.period));
  reply.bulk(awards.band_name(award));
  reply.integer(award.rank);
  reply.bulk(board.options().schema->score_text(award.score));
}

Status lb_awards(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  if (reading->names_part)
    return fail("{} is only a part of a board, and awards belong to the board's own key", quote(key));
  std::vector<leaderboard::change::SetAward> awards;
  if (reading->leaderboard != nullptr) awards = reading->leaderboard->feature<Awards>().of(member);
  std::erase_if(awards, [](const auto& award) { return award.claimed; });
  call.reply.array(awards.size());
  for (const auto& award : awards) write_award(call.reply, *reading->leaderboard, award);
  return {};
}

// A claim's token counts for its period alone, and apart from the tokens of the member's scores.
std::string token_of_claim(int64_t period, std::string_view token) {
  return fmt::format("\xff claim {} {}", period, token);
}

Status lb_claim(Call& call) {
  Arguments& args = call.args;
  const auto key = args.key();
  const auto member = args.member();
  const auto name = args.text();
  std::optional<std::string_view> token;
  if (args.take("ID")) token = read_bytes(args, "the ID token", leaderboard::Tokens::kMaxToken);
  expect_end(args, "ID");
  auto edit = edit_key(call, key);
  RANKD_TRY(edit);
  const keyspace::Leaderboard* const board = edit->leaderboard();
  const Awards* const awards = board != nullptr ? board->features().find<Awards>() : nullptr;
  if (awards == nullptr) {
    call.reply.null_array();
    return {};
  }
  const auto period = awards->parse_period(name);
  RANKD_TRY(period);

  auto award = awards->find(*period, member);
  if (!award ||
      (award->claimed && !(token && token_spent_at(*edit, member, token_of_claim(*period, *token))))) {
    call.reply.null_array();
    return {};
  }
  if (!award->claimed) {
    RANKD_TRY(edit->reserve(1, member.size()));
    award->claimed = true;
    edit->commit(*award);
    if (token) spend_token(*edit, member, token_of_claim(*period, *token));
  }
  write_award(call.reply, *board, *award);
  return {};
}

constexpr Command kAwardCommands[] = {
    {"lb.awards", 3, kRead, kOneKey, lb_awards, "key member",
     "Gives a member's awards that are not yet claimed, oldest first."},
    {"lb.claim", -4, kWrite | kFast, kOneKey, lb_claim, "key member period [ID token]",
     "Gives a member's award for that period once, and nil from then on."},
};

}  // namespace

Family award_family() { return {"Leaderboards", "leaderboard", kAwardCommands}; }

}  // namespace rankd::commands
