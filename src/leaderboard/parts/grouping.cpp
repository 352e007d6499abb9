#include "rankd/leaderboard/parts/grouping.h"

#include "leaderboard/names.h"
#include "rankd/base/text.h"
#include "rankd/leaderboard/periods/period_kind.h"

namespace rankd::leaderboard {
namespace {

const Grouping::OwnFields* own_fields(const Grouping& grouping) {
  static const Grouping::OwnFields counts(*ranking::Schema::parse("members:int", ranking::Ties::kMember));
  return grouping.total == Grouping::kMembers ? &counts : grouping.means.get();
}

ranking::Schema as_floats(const ranking::Schema& schema) {
  std::string fields;
  for (const ranking::Field& field : schema.fields())
    fields +=
        fmt::format("{}{}:float:{}", fields.empty() ? "" : ",", field.name, field.ascending ? "asc" : "desc");
  return *ranking::Schema::parse(fields, schema.ties());
}

Result<Grouping> parse_grouping(std::string_view text, const ranking::Schema& schema) {
  const size_t colon = text.find(':');
  const std::string_view name = text.substr(0, colon);
  RANKD_TRY(check_plain_name("grouping", name, Grouping::kMaxName));
  // Boards had groupings called `hour` before it was a kind of period.
  if (PeriodKind::parse(name).ok() && !equals_ignoring_case(name, "hour"))
    return fail("bad grouping {}: that is a kind of period", quote(name));
  Grouping grouping{.name = std::string(name)};
  if (colon == std::string_view::npos) return grouping;

  const std::string total = to_lower(text.substr(colon + 1, 32));
  const int64_t top = total.size() > 3 ? parse_integer(total.substr(3)).value_or(0) : 0;
  if (total == "earned") {
    grouping.total = Grouping::kEarned;
    return grouping;
  }
  if (total == "avg" || (total.starts_with("avg") && top >= 1 && top <= Grouping::kMaxQuorum)) {
    return Grouping{grouping.name, Grouping::kMean, static_cast<int>(top)};
  }
  if (total != "sum" && (!total.starts_with("top") || top < 1 || top > Grouping::kMaxTop)) {
    return fail(
        "grouping {} has unknown total {}: expected sum, earned, avg, avg1 to avg{}, or top1 to top{}",
        quote(name), quote(text.substr(colon + 1)), Grouping::kMaxQuorum, Grouping::kMaxTop);
  }
  for (const ranking::Field& field : schema.fields()) {
    if (!field.is_float()) continue;
    return fail(
        "grouping {} cannot have the total {}: field {} is a float, and a total needs int or dec fields",
        quote(name), total, quote(field.name));
  }
  if (total == "sum" && !schema.descending()) {
    return fail(
        "grouping {} cannot have the total sum: the first field is asc, so the smallest team would win",
        quote(name));
  }
  grouping.total = total == "sum" ? Grouping::kSum : Grouping::kTop;
  grouping.top = static_cast<int>(top);
  return grouping;
}

}  // namespace

Result<std::vector<Grouping>> Grouping::parse_list(std::string_view text, const ranking::Schema& schema) {
  const auto items = split_list("GROUPS", text, kMaxGroupings);
  RANKD_TRY(items);
  std::vector<Grouping> groupings;
  for (const std::string_view item : *items) {
    auto grouping = parse_grouping(item, schema);
    RANKD_TRY(grouping);
    if (find_named(groupings, grouping->name)) return fail("GROUPS has {} twice", quote(grouping->name));
    groupings.push_back(std::move(*grouping));
  }
  return groupings;
}

std::string Grouping::text() const {
  if (total == kMembers) return name;
  if (total == kEarned) return name + ":earned";
  if (total == kMean) return top == 0 ? name + ":avg" : fmt::format("{}:avg{}", name, top);
  return total == kSum ? name + ":sum" : fmt::format("{}:top{}", name, top);
}

const ranking::Schema& Grouping::team_schema(const ranking::Schema& members) const {
  const OwnFields* const own = own_fields(*this);
  return own != nullptr ? own->schema : members;
}

Status Grouping::settle(const ranking::Schema& members, const ranking::Mode& mode) {
  if (total == kMean) means = std::make_shared<const OwnFields>(as_floats(members));
  if (total != kEarned || mode.kind() == ranking::Mode::kAdd) return {};
  return fail(
      "grouping {} cannot have the total earned: it needs MODE ADD, or MATCHES with a table or a race",
      quote(name));
}

const ranking::Board& Grouping::no_teams(const ranking::Board& no_members) const {
  const OwnFields* const own = own_fields(*this);
  return own != nullptr ? own->empty : no_members;
}

Status check_group_name(std::string_view group) {
  if (group.size() > Grouping::kMaxGroupName) {
    return fail(Code::kLimit, "group {} is too long: {} bytes, and the limit is {}", quote(group),
                group.size(), Grouping::kMaxGroupName);
  }
  if (group.find('@') != std::string_view::npos)
    return fail("bad group {}: it may not have an '@'", quote(group));
  return {};
}

}  // namespace rankd::leaderboard
