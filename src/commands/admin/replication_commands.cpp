// The replication commands, and INFO's section.

#include <array>

#include "commands/families.h"
#include "rankd/commands/engine.h"
#include "rankd/commands/info.h"
#include "rankd/commands/replication.h"
#include "rankd/config/config.h"

namespace rankd::commands {
namespace {

using LinkState = replication::Replica::State;

// Redis's words for Replica::State and Follower::State.
constexpr std::array kLinkStates = {"connect", "connecting", "handshake", "sync", "connected"};
constexpr std::array kFollowerStates = {"wait_bgsave", "send_bulk", "online"};

Result<Replication*> replication_of(const Call& call) {
  auto* const replication = call.engine.extension<Replication>();
  if (replication == nullptr) return fail("this server has no replication");
  return replication;
}

Status replicaof(Call& call) {
  const auto replication = replication_of(call);
  RANKD_TRY(replication);
  if (call.session.replica) return fail("Command is not valid when client is a replica.");
  const std::string_view host = call.args.text();
  const std::string_view port_text = call.args.text();
  const auto& present = call.settings.replicaof;

  if (equals_ignoring_case(host, "no") && equals_ignoring_case(port_text, "one")) {
    (*replication)->follow(std::nullopt, call.session.in_exec);
    call.reply.ok();
    return {};
  }
  const int64_t port = parse_integer(port_text).value_or(0);
  if (port < 1 || port > UINT16_MAX) return fail("Invalid master port");
  if (host.empty()) return fail("the host is empty");
  RANKD_TRY(config::check_host(host));
  if (present && equals_ignoring_case(present->host, host) && present->port == port) {
    call.reply.status("OK Already connected to specified master");
    return {};
  }
  (*replication)
      ->follow(config::Primary{std::string(host), static_cast<uint16_t>(port)}, call.session.in_exec);
  call.reply.ok();
  return {};
}

void write_primary_role(resp::Writer& reply, const Replication& replication) {
  reply.array(3);
  reply.bulk("master");
  reply.integer(static_cast<int64_t>(replication.sequence()));
  if (replication.primary() == nullptr) return reply.array(0);
  reply.array(replication.primary()->count_holding(0));
  for (const auto& [id, follower] : replication.primary()->followers()) {
    if (follower.state != replication::Follower::State::kOnline) continue;
    reply.array(3);
    reply.bulk(follower.host);
    reply.bulk(std::to_string(follower.port));
    reply.bulk(std::to_string(follower.acked));
  }
}

Status role(Call& call) {
  const auto replication = replication_of(call);
  RANKD_TRY(replication);
  if (!call.settings.replicaof) {
    write_primary_role(call.reply, **replication);
    return {};
  }
  const replication::Replica* const replica = (*replication)->replica();
  const LinkState state = replica != nullptr ? replica->state() : LinkState::kDown;
  call.reply.array(5);
  call.reply.bulk("slave");
  call.reply.bulk(call.settings.replicaof->host);
  call.reply.integer(call.settings.replicaof->port);
  call.reply.bulk(kLinkStates[static_cast<size_t>(state)]);
  call.reply.integer(state == LinkState::kFollowing ? static_cast<int64_t>(replica->progress()) : -1);
  return {};
}

Status wait_for_replicas(Call& call) {
  const auto replication = replication_of(call);
  RANKD_TRY(replication);
  if (call.settings.replicaof) return fail("WAIT cannot be used with replica instances.");
  const int64_t wanted = call.args.integer();
  const Millis timeout = call.args.integer("timeout is not an integer or out of range");
  RANKD_TRY(call.args.finish());
  if (timeout < 0) return fail("timeout is negative");

  const std::optional<size_t> count = (*replication)->count_confirming(call.session);
  const bool enough = count && static_cast<int64_t>(*count) >= wanted;
  if (!enough && call.park(std::min(timeout, INT64_MAX / kMillisecond) * kMillisecond)) return {};
  call.reply.integer(static_cast<int64_t>(count.value_or(0)));
  return {};
}

// "[::1]:50000" gives "::1".
std::string_view host_of(std::string_view address) {
  const std::string_view host = address.substr(0, address.rfind(':'));
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

Status repl_follow(Call& call) {
  const auto replication = replication_of(call);
  RANKD_TRY(replication);
  auto greeting = replication::Greeting::decode(call.args.texts(call.args.remaining()));
  RANKD_TRY(greeting);
  RANKD_TRY(config::check_host(greeting->host));
  if (greeting->host.empty()) greeting->host = host_of(call.session.peer.address);
  return (*replication)->attach(call.session, *greeting);
}

Status repl_ack(Call& call) {
  if (!call.session.replica) return fail("REPL.ACK is only for a connection that has sent REPL.FOLLOW");
  const auto ack = replication::Ack::decode(call.args.texts(call.args.remaining()));
  RANKD_TRY(ack);
  call.engine.extension<Replication>()->acknowledge(call.session, *ack);
  return {};
}

constexpr Command kReplicationCommands[] = {
    {"replicaof", 3, kAdmin, kNoKeys, replicaof, "<host port | NO ONE>",
     "Makes this server a replica of another rankd, whose data replaces its own, or a primary again."},
    {"slaveof", 3, kAdmin, kNoKeys, replicaof, "<host port | NO ONE>", "The older name of REPLICAOF."},
    {"role", 1, kFast, kNoKeys, role, "", "Answers a primary's replicas, or a replica's primary and link."},
    {"wait", 3, kBlocking, kNoKeys, wait_for_replicas, "numreplicas timeout",
     "Waits until that many replicas hold every write so far, or for timeout milliseconds; answers how many "
     "do."},
    {"repl.follow", -8, kAdmin | kNotInMulti, kNoKeys, repl_follow,
     "protocol format history sequence time port host",
     "Internal: a replica asks for the stream of changes."},
    {"repl.ack", -3, kAdmin | kFast | kNotInMulti, kNoKeys, repl_ack, "sequence loaded",
     "Internal: a replica tells how far it has come."},
};

void describe_link(Info::Section& section, const replication::Replica& replica) {
  const bool up = replica.state() == LinkState::kFollowing;
  section.set("master_link_status", up ? "up" : "down");
  section.set("master_last_io_seconds_ago", up ? replica.silent_seconds() : -1);
  section.set("master_sync_in_progress", replica.state() == LinkState::kCopying ? 1 : 0);
  if (replica.state() == LinkState::kCopying) section.set("master_sync_read_bytes", replica.copied_bytes());
  if (!up) section.set("master_link_down_since_seconds", replica.down_seconds());
  if (!replica.failure().empty()) section.set("master_link_last_error", replica.failure());
  section.set("slave_repl_offset", replica.progress());
  section.set("slave_pending_bytes", replica.held_bytes());
}

void describe_followers(Info::Section& section, const replication::Primary& primary) {
  section.set("connected_slaves", primary.followers().size());
  size_t index = 0;
  for (const auto& [id, follower] : primary.followers()) {
    section.set(fmt::format("slave{}", index++),
                fmt::format("ip={},port={},state={},offset={},lag={}", follower.host, follower.port,
                            kFollowerStates[static_cast<size_t>(follower.state)], follower.acked,
                            primary.silent_seconds(follower)));
  }
}

}  // namespace

void Replication::describe(Info& info) {
  const config::Settings& settings = engine_.settings();
  Info::Section& section = info.section("Replication");
  if (settings.replicaof) {
    section.set("role", "slave");
    section.set("master_host", settings.replicaof->host);
    section.set("master_port", settings.replicaof->port);
    section.set("master_link_status", "down");
    if (replica_) describe_link(section, *replica_);
    section.set("slave_priority", settings.replica_priority);
    section.set("slave_read_only", 1);
  }
  if (primary_) describe_followers(section, *primary_);
  if (settings.min_replicas_to_write > 0) section.set("min_slaves_good_slaves", good_replicas());
  section.set("master_replid", store_.lineage().position().history.hex());
  section.set("master_repl_offset", store_.sequence());
  section.set("repl_backlog_active", primary_ ? 1 : 0);
  section.set("repl_backlog_size", settings.repl_backlog_size);
  section.set("repl_backlog_histlen", primary_ ? primary_->backlog().bytes().size() : 0);

  Info::Section& stats = info.section("Stats");
  stats.set("sync_full", full_copies_);
  stats.set("sync_partial_ok", resumptions_);
  stats.set("sync_partial_err", refused_resumptions_);
}

Family replication_family() { return {"Replication", "server", kReplicationCommands}; }

}  // namespace rankd::commands
