#include "rankd/rankctl/migrate/servers.h"

#include <algorithm>
#include <bitset>

#include "rankd/base/number.h"
#include "rankd/base/text.h"

namespace rankd::rankctl {
namespace {

constexpr int64_t kClusterSlots = 16384;

// Reads `ip:port@bus-port[,hostname]`. A node that has met no other does not know its own address.
Result<Endpoint> parse_node_address(std::string_view text, const Endpoint& asked) {
  const auto parts = split(text, ',');
  const std::string_view address = parts[0].substr(0, parts[0].find('@'));
  const size_t colon = address.rfind(':');
  const auto port = colon == std::string_view::npos ? std::nullopt : parse_integer(address.substr(colon + 1));
  if (!port) return fail("the cluster gives {} as the address of a node", quote(text));
  Endpoint node = asked;
  node.port = *port;
  if (colon > 0) node.host = address.substr(0, colon);
  // A certificate is made out to the name.
  if (asked.tls && parts.size() > 1 && !parts[1].empty()) node.host = parts[1];
  return node;
}

// Reads `7` or `0-5460`. A slot that is on its way to or from the node stands in brackets.
Status mark_slots(std::string_view range, std::bitset<kClusterSlots>& slots) {
  if (range.starts_with('[')) return fail("the cluster is moving slots; try again when it has finished");
  const auto ends = split(range, '-');
  const int64_t first = parse_integer(ends.front()).value_or(-1);
  const int64_t last = parse_integer(ends.back()).value_or(kClusterSlots);
  if (first < 0 || last >= kClusterSlots)
    return fail("the cluster gives {} as a range of slots", quote(range));
  for (int64_t slot = first; slot <= last; ++slot) slots.set(slot);
  return {};
}

}  // namespace

std::string_view info_value(std::string_view info, std::string_view name) {
  for (const std::string_view line : split(info, '\n')) {
    if (!line.starts_with(name) || !line.substr(name.size()).starts_with(':')) continue;
    return line.substr(0, line.find('\r')).substr(name.size() + 1);
  }
  return {};
}

std::string ask_info(Connection& server, std::string_view section, std::string_view name) {
  const auto info = server.call({"INFO", section});
  return std::string(info.ok() ? info_value(info->text(), name) : "");
}

bool is_cluster_node(Connection& server) {
  const std::string enabled = ask_info(server, "cluster", "cluster_enabled");
  if (!enabled.empty()) return enabled == "1";
  // A user who may not run INFO can still tell, since a node refuses keys of two slots in one command.
  const auto reply = server.call({"EXISTS", "a", "b"});
  if (reply.ok()) return false;
  const std::string& message = reply.error().message;
  return message.find("CROSSSLOT") != std::string::npos || message.find("CLUSTERDOWN") != std::string::npos;
}

Result<std::vector<Endpoint>> parse_cluster_primaries(std::string_view nodes, const Endpoint& asked) {
  // A line has an id, an address, flags, five more columns, and then the slots that the node holds.
  constexpr size_t kFirstSlotColumn = 8;
  std::vector<Endpoint> primaries;
  std::bitset<kClusterSlots> slots;
  for (const std::string_view line : split(nodes, '\n')) {
    const auto columns = split(line, ' ');
    if (columns.size() <= kFirstSlotColumn) continue;
    for (size_t i = kFirstSlotColumn; i < columns.size(); ++i) RANKD_TRY(mark_slots(columns[i], slots));
    auto primary = columns[2].starts_with("myself") ? asked : parse_node_address(columns[1], asked);
    RANKD_TRY(primary);
    primaries.push_back(std::move(*primary));
  }
  if (!slots.all()) {
    return fail("the cluster serves only {} of its {} slots, so keys could be missed", slots.count(),
                kClusterSlots);
  }
  return primaries;
}

}  // namespace rankd::rankctl
