// Routes that list and describe boards.

#include <algorithm>

#include "http/errors.h"
#include "http/json.h"
#include "rankd/base/text.h"
#include "rankd/leaderboard/parts/part_name.h"
#include "route.h"

namespace rankd::http {
namespace {

// Scans until it has a page of keys or has looked at enough for one request, and moves `cursor` on.
Result<std::vector<std::string_view>> scan_boards(Caller& caller, std::string_view match,
                                                  std::string_view& cursor) {
  constexpr size_t kPage = 50;
  constexpr int kMostSteps = 40;
  std::vector<std::string_view> keys;
  for (int step = 0; step < kMostSteps && keys.size() < kPage; ++step) {
    const auto found = caller.run({"SCAN", cursor, "MATCH", match, "COUNT", "50", "TYPE", "zset"});
    RANKD_TRY(found);
    for (const Reply& key : found->at(1).items) keys.push_back(key.text);
    cursor = found->at(0).text;
    if (cursor == "0") break;
  }
  std::sort(keys.begin(), keys.end());
  return keys;
}

Result<Response> list_boards(Context& context) {
  const std::string_view match = context.query.optional("match").value_or("");
  std::string_view cursor = context.query.optional("cursor").value_or("");
  const bool with_info = context.query.count("info", 0, 1) == 1;
  RANKD_TRY(context.query.status());
  if (cursor.empty()) cursor = "0";
  const auto keys = scan_boards(context.caller, match.empty() ? "*" : match, cursor);
  RANKD_TRY(keys);

  json::array boards;
  for (const std::string_view key : *keys) {
    if (!context.caller.is_own(key) || !context.caller.may_run({"LB.INFO", key})) continue;
    const auto info = context.caller.run({"LB.INFO", key});
    RANKD_TRY(info);
    json::object board;
    put(board, "key", key);
    put(board, "members", info->get("members"));
    if (with_info) board["info"] = map_object(*info);
    boards.push_back(std::move(board));
  }
  json::object page;
  page["boards"] = std::move(boards);
  page["cursor"] = cursor == "0" ? json::value() : json::value(cursor);
  return respond(page);
}

Result<Response> describe_board(Context& context) {
  const auto info = board_info(context.caller, context.key);
  RANKD_TRY(info);
  return respond(map_object(*info));
}

Result<Response> list_periods(Context& context) {
  const std::string_view kind = context.query.required("kind");
  const size_t count = context.query.count("count", 100, kMostRows);
  RANKD_TRY(context.query.status());
  RANKD_TRY(board_info(context.caller, context.key));
  const auto found = context.caller.run({"LB.PERIODS", context.key, kind});
  RANKD_TRY(found);
  constexpr std::string_view kNames[] = {"name", "start", "end", "members"};
  json::array periods;
  for (size_t i = 0; i < std::min(count, found->items.size()); ++i) {
    json::object period;
    for (size_t part = 0; part < std::size(kNames); ++part) put(period, kNames[part], found->at(i).at(part));
    periods.push_back(std::move(period));
  }
  return respond(json::object{{"periods", std::move(periods)}});
}

Result<Response> list_hidden(Context& context) {
  // LB.HIDDEN has no pages, and a longer list would keep other clients waiting.
  constexpr int64_t kMostHidden = 5000;
  const auto info = board_info(context.caller, context.key);
  RANKD_TRY(info);
  if (const int64_t count = info->get("hidden").integer; count > kMostHidden) {
    return fail(Code::kLimit, "{} members are hidden, and at most {} can be listed here: use LB.HIDDEN",
                count, kMostHidden);
  }
  const auto members = context.caller.run({"LB.HIDDEN", context.key});
  RANKD_TRY(members);
  json::array hidden;
  for (const Reply& member : members->items)
    put(hidden.emplace_back(json::object()).get_object(), "member", member);
  return respond(json::object{{"hidden", std::move(hidden)}});
}

json::object part_object(std::string_view key, std::string_view board) {
  const std::string_view present = KeyName::unmarked(key);
  const PartName part = present != board ? leaderboard::read_part_name(KeyName(present).part) : PartName();
  json::object pieces;
  if (const auto mark = KeyName(key).mark()) put(pieces, "mark", *mark);
  if (part.period)
    put(pieces, "period", to_lower(part.kind()).append(part.period->substr(part.kind().size())));
  if (part.grouping) put(pieces, "grouping", *part.grouping);
  if (part.group) put(pieces, "group", *part.group);
  return pieces;
}

// What the caller may do with a board, so that the console offers nothing else.
Result<Response> describe_rights(Context& context) {
  Caller& caller = context.caller;
  RANKD_TRY(board_info(caller, context.key));
  const std::string_view board = caller.board_name(context.key);
  json::object answer;
  put(answer, "board", board);
  if (context.key != board) answer["part"] = part_object(context.key, board);
  answer["public"] = caller.is_public(board);
  answer["may"] = json::object{
      {"submit", caller.may_run({"LB.SUBMIT", board, "member", "0"})},
      {"history", caller.may_run({"LB.HISTORY", board, "member"})},
      {"hide", caller.may_run({"LB.HIDE", board, "member"})},
      {"unhide", caller.may_run({"LB.UNHIDE", board, "member"})},
      {"fix", caller.may_run({"LB.FIX", board, "member", "0"})},
      {"revoke", caller.may_run({"LB.REVOKE", board, "member", "1"})},
      {"rename", caller.may_run({"LB.RENAME", board, "old", "new"})},
      {"forget", caller.may_run({"LB.FORGET", board, "member"})},
      {"alter", caller.may_run({"LB.ALTER", board})},
      {"delete", caller.may_run({"DEL", board})},
      {"view", caller.has_command("lb.view")},
      {"season", caller.may_run({"LB.SEASON", board, "1"})},
      {"match", caller.may_run({"LB.MATCH", board, "1", "one", "0", "other"})},
      {"unmatch", caller.may_run({"LB.UNMATCH", board, "1"})},
      {"adjust", caller.may_run({"LB.ADJUST", board, "member", "bonus", "0"})},
      {"group", caller.may_run({"LB.GROUP", board, "member", "grouping", "group"})},
      {"tier", caller.may_run({"LB.TIER", board, "member", "tier"})},
      {"grant", caller.may_run({"LB.ATTEMPTS", board, "member", "GRANT", "1"})},
      {"meta", caller.may_run({"LB.META", board, "member", "bytes"})},
      {"claim", caller.may_run({"LB.CLAIM", board, "member", "all"})},
      {"profile", caller.has_command("hset")},
  };
  return respond(answer);
}

constexpr Route kBoardRoutes[] = {
    {"GET", "/api/boards", list_boards, "match cursor info", kForUsers, Reach::kEveryShard},
    {"GET", "/api/boards/{key}", describe_board},
    {"GET", "/api/boards/{key}/periods", list_periods, "kind count"},
    {"GET", "/api/boards/{key}/hidden", list_hidden},
    {"GET", "/api/boards/{key}/rights", describe_rights},
};

}  // namespace

std::span<const Route> board_routes() { return kBoardRoutes; }

Result<Reply> board_info(Caller& caller, std::string_view key) {
  RANKD_TRY(caller.require({"LB.INFO", key}));
  return look_up_board(caller, key);
}

Result<Reply> look_up_board(Caller& caller, std::string_view key) {
  auto info = caller.look_up({"LB.INFO", key});
  if (!info.ok()) return as_missing_board(info.error());
  if (info->get("exists").integer == 0) return no_such_board(key);
  return info;
}

Result<int64_t> count_members(Caller& caller, std::string_view key) {
  const auto count = caller.look_up({"LB.COUNT", key, "*", "*"});
  if (!count.ok()) return as_missing_board(count.error());
  if (count->integer == 0) RANKD_TRY(look_up_board(caller, key));
  return count->integer;
}

}  // namespace rankd::http
