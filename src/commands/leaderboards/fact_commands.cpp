// LB. commands that give all that a board holds, or all that it holds about one member.

#include <algorithm>

#include "commands/boards.h"
#include "commands/families.h"
#include "exports.h"
#include "fact_list.h"
#include "facts.h"
#include "rankd/keyspace/walk/describe.h"
#include "rankd/leaderboard/awards/awards.h"
#include "rankd/leaderboard/events/events.h"
#include "rankd/leaderboard/history/remembered_write.h"
#include "readers.h"

namespace rankd::commands {
namespace {

bool is_view(const keyspace::Reading& reading) {
  return reading.value != nullptr && reading.value->as<keyspace::View>() != nullptr;
}

Result<keyspace::Reading> read_whole_board(const Call& call, std::string_view key) {
  auto reading = read_key(call, key);
  if (reading.ok() && reading->names_part)
    return fail("{} is only a part of a board: give the board's own key", quote(key));
  return reading;
}

Status lb_export(Call& call) {
  constexpr int64_t kMostFacts = 2'000;
  const auto key = call.args.key();
  const auto cursor = call.args.text();
  const int64_t count = call.args.take("COUNT") ? call.args.at_least(1, "COUNT must be 1 or more") : 100;
  expect_end(call.args, "COUNT");
  const auto reading = read_whole_board(call, key);
  RANKD_TRY(reading);
  if (reading->value == nullptr) return fail(Code::kNotFound, "no such key {}", quote(key));
  if (is_view(*reading)) return fail("{} is a view, which holds nothing of its own", quote(key));
  return call.family_state<Exports>().write_page(call, key, *reading, cursor, std::min(count, kMostFacts));
}

void add_award_fact(const keyspace::Leaderboard& board, const keyspace::change::SetAward& award,
                    FactList& facts) {
  const auto& awards = board.feature<leaderboard::Awards>();
  const leaderboard::PeriodKind kind = board.periods().series()[0].timeline.kind();
  FactList::Properties properties{{"member", std::string(award.member)},
                                  {"band", std::string(awards.band_name(award))},
                                  {"rank", std::to_string(award.rank)},
                                  {"score", board.options().schema->score_text(award.score)},
                                  {"claimed", award.claimed ? "1" : "0"}};
  if (kind.recurs())
    properties.emplace(properties.begin(), "period", kind.text() + ':' + awards.period_name(award.period));
  facts.add("award", std::move(properties));
}

Status lb_find(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const auto reading = read_whole_board(call, key);
  RANKD_TRY(reading);
  if (reading->value == nullptr || is_view(*reading)) {
    call.reply.null_array();
    return {};
  }
  FactList facts;
  FactWriter writer(*reading, facts);
  // Of remembered writes, events and tokens, it says only that they are held.
  size_t writes = 0;
  RANKD_TRY(keyspace::describe_member(database_of(call), key, member, [&](const keyspace::Change& change) {
    if (const auto* const remembered = std::get_if<keyspace::change::Remember>(&change)) {
      if (leaderboard::RememberedWrite::id_of(remembered->record) != 0) ++writes;
    } else if (const auto* const award = std::get_if<keyspace::change::SetAward>(&change)) {
      add_award_fact(*reading->leaderboard, *award, facts);
    } else {
      writer.add(change);
    }
    return Status();
  }));
  if (writes > 0) facts.add("history", {{"member", std::string(member)}, {"number", std::to_string(writes)}});
  const size_t events = reading->leaderboard != nullptr
                            ? reading->leaderboard->feature<leaderboard::Events>().log().count_of(member)
                            : 0;
  if (events > 0) facts.add("events", {{"member", std::string(member)}, {"number", std::to_string(events)}});
  if (database_of(call).annexes().knows(key, member, call.keyspace.time()))
    facts.add("tokens", {{"member", std::string(member)}});
  facts.write(call.reply);
  return {};
}

constexpr Command kFactCommands[] = {
    {"lb.export", -3, kRead, kOneKey, lb_export, "key cursor [COUNT count]",
     "Gives a page of the facts that make up a board, and the cursor of the next."},
    {"lb.find", 3, kRead, kOneKey, lb_find, "key member",
     "Gives all the facts that a board holds about a member."},
    {"lb.import", -4, kWrite | kGrows | kBlind | kModerate, kOneKey, lb_import,
     "key property value [property value ...]",
     "Applies one fact from LB.EXPORT, whatever the board's rules say."},
};

}  // namespace

Family fact_family() { return {"Leaderboards", "leaderboard", kFactCommands, std::make_shared<Exports>()}; }

}  // namespace rankd::commands
