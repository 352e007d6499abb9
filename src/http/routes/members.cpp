// Routes that tell all about one member, and moderate it.

#include "http/errors.h"
#include "http/json.h"
#include "rankd/base/text.h"
#include "rankd/leaderboard/parts/part_name.h"
#include "rankd/push/rows.h"
#include "rankd/ranking/schema.h"
#include "route.h"

namespace rankd::http {
namespace {

// The items of an option such as "country,guild:sum", each without what follows its colon.
std::vector<std::string_view> listed_names(const Reply& option) {
  if (option.text.empty()) return {};
  std::vector<std::string_view> names = split(option.text, ',');
  for (std::string_view& name : names) name = name.substr(0, name.find(':'));
  return names;
}

// The member's rank and score on one board, and how many it ranks.
Result<json::object> standing_in(Caller& caller, std::string_view key, std::string_view member) {
  const auto row = caller.run({"LB.GET", key, member});
  RANKD_TRY(row);
  const auto members = caller.look_up({"LB.COUNT", key, "*", "*"});
  RANKD_TRY(members);
  json::object standing;
  put(standing, "key", key);
  put(standing, "rank", row->at(0));
  put(standing, "score", row->at(2));
  put(standing, "members", *members);
  return standing;
}

PartName part_of(const Context& context, std::string_view board) {
  const std::string_view present = KeyName::unmarked(context.key);
  return present.size() > board.size() ? leaderboard::read_part_name(KeyName(present).part) : PartName();
}

// The key of another part of the board, at the request's mark if it has one.
std::string key_beside(const Context& context, std::string_view board, const PartName& part) {
  const auto mark = context.key != board ? KeyName(context.key).mark() : std::nullopt;
  return mark ? KeyName::at_mark(part.key_in(board), *mark) : part.key_in(board);
}

// On a team board the members are groups, which have nothing to do with players of the same name.
bool names_teams(const PartName& part) { return part.grouping && !part.group; }

bool has_ended(const Caller& caller, const Reply& info) {
  return !info.get("end").is_null() && info.get("end").integer <= to_millis(caller.now());
}

Result<json::array> standings_by_period(Context& context, std::string_view board, const Reply& info) {
  json::array standings;
  const PartName part = part_of(context, board);
  const auto grouping = names_teams(part) ? part.grouping : std::nullopt;
  // A league's tiers and cohorts exist only in its rounds.
  if (grouping && !info.get("tiers").is_null() && (*grouping == "tier" || *grouping == "cohort"))
    return standings;
  for (const std::string_view kind : listed_names(info.get("periods"))) {
    auto standing = standing_in(context.caller, key_beside(context, board, {kind, grouping}), context.member);
    RANKD_TRY(standing);
    put(*standing, "kind", kind);
    standings.push_back(std::move(*standing));
  }
  return standings;
}

Result<json::array> standings_by_group(Context& context, std::string_view board, const Reply& info) {
  json::array standings;
  const std::vector<std::string_view> groupings = listed_names(info.get("groups"));
  if (groupings.empty()) return standings;
  const PartName part = part_of(context, board);
  if (names_teams(part)) return standings;
  const std::string whole = key_beside(context, board, {part.period});
  const auto row = context.caller.run({"LB.GET", whole, context.member, "WITHGROUPS"});
  RANKD_TRY(row);
  for (size_t i = 0; i < groupings.size(); ++i) {
    const Reply& group = row->at(4).at(i);
    if (group.is_null()) continue;
    const std::string key = key_beside(context, board, {part.period, groupings[i], group.text});
    auto standing = standing_in(context.caller, key, context.member);
    RANKD_TRY(standing);
    put(*standing, "grouping", groupings[i]);
    put(*standing, "group", group);
    standings.push_back(std::move(*standing));
  }
  return standings;
}

// Null if the key is not a round of a league, as with a period of another kind, or the user may not ask.
Result<json::value> league_standing(Context& context, const Reply& info) {
  if (info.get("tiers").is_null() || !context.caller.may_run({"LB.LEAGUE", context.key, context.member})) {
    return json::value();
  }
  const auto league = context.caller.run({"LB.LEAGUE", context.key, context.member});
  if (!league.ok() && league.error().prefix != "ERR") return league.error();
  if (!league.ok() || league->is_null()) return json::value();
  constexpr std::string_view kNames[] = {"tier", "cohort", "rank", "members", "move"};
  json::object standing;
  for (size_t i = 0; i < std::size(kNames); ++i) put(standing, kNames[i], league->at(i));
  return json::value(std::move(standing));
}

Result<Response> describe_standing(Context& context) {
  Caller& caller = context.caller;
  const auto info = board_info(caller, context.key);
  RANKD_TRY(info);
  const std::string_view board = caller.board_name(context.key);
  auto answer = standing_in(caller, context.key, context.member);
  RANKD_TRY(answer);
  auto periods = standings_by_period(context, board, *info);
  RANKD_TRY(periods);
  auto groups = standings_by_group(context, board, *info);
  RANKD_TRY(groups);
  auto league = league_standing(context, *info);
  RANKD_TRY(league);
  (*answer)["periods"] = std::move(*periods);
  (*answer)["groups"] = std::move(*groups);
  (*answer)["league"] = std::move(*league);
  (*answer)["attempts_left"] = nullptr;
  const bool has_attempts =
      !info->get("attempts").is_null() && !has_ended(caller, *info) && !names_teams(part_of(context, board));
  if (has_attempts && caller.may_run({"LB.ATTEMPTS", board, context.member})) {
    const auto attempts = caller.run({"LB.ATTEMPTS", board, context.member});
    RANKD_TRY(attempts);
    put(*answer, "attempts_left", *attempts);
  }
  return respond(*answer);
}

Result<Response> list_history(Context& context) {
  // LB.HISTORY has no pages, so it costs as much as the offset is long.
  constexpr int64_t kMostOffset = 100'000;
  const size_t offset = context.query.count("offset", 0, kMostOffset);
  const std::string count = std::to_string(offset + context.query.count("count", 100, kMostRows));
  RANKD_TRY(context.query.status());
  RANKD_TRY(board_info(context.caller, context.key));
  const auto writes = context.caller.run({"LB.HISTORY", context.key, context.member, count});
  RANKD_TRY(writes);
  json::array history;
  for (const Reply& write : std::span(writes->items).subspan(std::min(offset, writes->items.size()))) {
    json::object item;
    put(item, "id", write.at(0));
    put(item, "score", write.at(1));
    put(item, "mode", write.at(2));
    put(item, "time", push::time_text(time_in(write.at(3))));
    put(item, "meta", write.at(4));
    history.push_back(std::move(item));
  }
  return respond(json::object{{"history", std::move(history)}});
}

// Runs `name key member arguments...` on a board that exists, and says whether it changed anything.
Result<Response> moderate(Context& context, std::string_view name,
                          const std::vector<std::string_view>& arguments = {}) {
  RANKD_TRY(context.body.status());
  std::vector<std::string_view> command = {name, context.key, context.member};
  command.insert(command.end(), arguments.begin(), arguments.end());
  RANKD_TRY(context.caller.require(command));
  RANKD_TRY(look_up_board(context.caller, context.key));
  const auto changed = context.caller.run(command);
  RANKD_TRY(changed);
  return respond(json::object{{"changed", changed->integer != 0}});
}

Result<Response> moderate_without_arguments(Context& context, std::string_view name) {
  context.body.allow_only({});
  return moderate(context, name);
}

Result<Response> hide_member(Context& context) { return moderate_without_arguments(context, "LB.HIDE"); }
Result<Response> unhide_member(Context& context) { return moderate_without_arguments(context, "LB.UNHIDE"); }
Result<Response> forget_member(Context& context) { return moderate_without_arguments(context, "LB.FORGET"); }

// Refuses a correction unless the period and the score are still those that its author saw.
Status require_as_seen(Context& context, std::string_view score) {
  const auto period = context.body.optional("period");
  const auto replaces = context.body.optional("replaces");
  if (!period && !replaces) return {};
  RANKD_TRY(context.body.status());
  RANKD_TRY(context.caller.require({"LB.FIX", context.key, context.member, score}));
  const auto info = look_up_board(context.caller, context.key);
  RANKD_TRY(info);
  if (period && *period != info->get("period").text) {
    return fail(Code::kConflict, "the period of {} is not {}", quote(context.key), quote(*period));
  }
  if (!replaces) return {};
  const auto row = context.caller.look_up({"LB.GET", context.key, context.member});
  RANKD_TRY(row);
  const auto schema = ranking::Schema::parse(info->get("fields").text, ranking::Ties::kFirst);
  RANKD_TRY(schema);
  const auto is_present = [&](std::string_view text) {
    if (equals_ignoring_case(text, "none")) return row->is_null();
    const auto parsed = schema->parse_score(text);
    return parsed.ok() && schema->score_text(*parsed) == row->at(2).text;
  };
  // If the score is already the new one, this may be a retry, and nothing is lost by it.
  if (is_present(*replaces) || is_present(score)) return {};
  return fail(Code::kConflict, "the score of {} is no longer {}", quote(context.member), quote(*replaces));
}

Result<Response> fix_score(Context& context) {
  context.body.allow_only({"score", "at", "period", "replaces"});
  std::vector<std::string_view> arguments = {context.body.required("score")};
  RANKD_TRY(require_as_seen(context, arguments[0]));
  const auto time = context.body.instant("at");
  if (time) arguments.insert(arguments.end(), {"AT", *time});
  return moderate(context, "LB.FIX", arguments);
}

Result<Response> revoke_write(Context& context) {
  context.body.allow_only({"id"});
  return moderate(context, "LB.REVOKE", {context.body.required("id")});
}

Result<Response> rename_member(Context& context) {
  context.body.allow_only({"to"});
  return moderate(context, "LB.RENAME", {context.body.required("to")});
}

constexpr Route kMemberRoutes[] = {
    {"GET", "/api/boards/{key}/members/{member}/standing", describe_standing},
    {"GET", "/api/boards/{key}/members/{member}/history", list_history, "count offset"},
    {"POST", "/api/boards/{key}/members/{member}/hide", hide_member},
    {"POST", "/api/boards/{key}/members/{member}/unhide", unhide_member},
    {"POST", "/api/boards/{key}/members/{member}/fix", fix_score},
    {"POST", "/api/boards/{key}/members/{member}/revoke", revoke_write},
    {"POST", "/api/boards/{key}/members/{member}/rename", rename_member},
    {"POST", "/api/boards/{key}/members/{member}/forget", forget_member},
};

}  // namespace

std::span<const Route> member_routes() { return kMemberRoutes; }

}  // namespace rankd::http
