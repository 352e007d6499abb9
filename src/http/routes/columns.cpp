// Routes for what the console shows beside its members: their names, and a league table's records.

#include "http/json.h"
#include "http/profiles.h"
#include "rankd/base/text.h"
#include "rankd/leaderboard/parts/part_name.h"
#include "route.h"

namespace rankd::http {
namespace {

Result<Response> list_names(Context& context) {
  context.body.allow_only({"members"});
  const Words members = context.body.list("members");
  RANKD_TRY(context.body.status());
  const auto info = board_info(context.caller, context.key);
  RANKD_TRY(info);
  const Profiles profiles(context.caller, *info);
  json::array names;
  for (const std::string_view member : members) {
    json::object& item = names.emplace_back(json::object()).get_object();
    if (const auto name = profiles.name_of(member)) put(item, "name", *name);
  }
  return respond(json::object{{"names", std::move(names)}});
}

Result<Response> set_members_profile(Context& context) {
  const auto info = board_info(context.caller, context.key);
  RANKD_TRY(info);
  const Profiles profiles(context.caller, *info);
  const std::string hash = profiles.key_of(context.member);
  std::vector<std::string_view> command = {"HSET", hash};
  for (const Parameters::Item& item : context.body.items()) {
    if (std::ranges::count(profiles.fields(), item.name) == 0 || !item.inner_name.empty()) {
      return fail("the board's PROFILE has no field {}", quote(item.name));
    }
    command.insert(command.end(), {item.name, item.value});
  }
  if (context.body.items().empty()) return fail("the body sets no field");
  const auto set = context.caller.run(command);
  if (!set.ok() && set.error().prefix == "WRONGTYPE")
    return fail(Code::kConflict, "{} is not a hash", quote(hash));
  RANKD_TRY(set);
  return respond(json::object());
}

// Whether the key has the members of a league table, as they are now.
bool has_records(std::string_view key, const Reply& info) {
  if (!info.get("matches").text.starts_with("table") || KeyName(key).mark()) return false;
  const PartName part =
      info.get("board").is_null() ? PartName() : leaderboard::read_part_name(KeyName(key).part);
  return !part.grouping || part.group;
}

// Other boards have none, so that an embedded table can ask without knowing what it shows.
Result<Response> list_records(Context& context) {
  Caller& caller = context.caller;
  const std::string count = std::to_string(context.query.count("count", 10, kMostRows));
  const std::string offset = std::to_string(context.query.count("offset", 0, INT64_MAX));
  RANKD_TRY(context.query.status());
  RANKD_TRY(caller.require({"LB.TOP", context.key, "1"}));
  const auto info = look_up_board(caller, context.key);
  RANKD_TRY(info);
  const auto rows =
      caller.run({"LB.TOP", context.key, has_records(context.key, *info) ? std::string_view(count) : "0",
                  "OFFSET", offset});
  RANKD_TRY(rows);
  json::array records;
  for (const Reply& row : rows->items) {
    const auto record = caller.run({"LB.RECORD", context.key, row.at(1).text});
    RANKD_TRY(record);
    json::object item;
    put(item, "member", row.at(1));
    for (const std::string_view name : {"played", "won", "drawn", "lost"})
      item[name] = record->get(name).integer;
    records.push_back(std::move(item));
  }
  return respond(json::object{{"records", std::move(records)}});
}

constexpr Route kColumnRoutes[] = {
    {"POST", "/api/boards/{key}/names", list_names},
    {"PUT", "/api/boards/{key}/members/{member}/profile", set_members_profile},
    {"GET", "/api/boards/{key}/records", list_records, "count offset", kForReaders},
};

}  // namespace

std::span<const Route> column_routes() { return kColumnRoutes; }

}  // namespace rankd::http
