// The steps of `rankctl erase` that no command on one key can take.

#include "commands/boards.h"
#include "commands/families.h"
#include "commands/scan.h"
#include "rankd/engine/engine.h"
#include "rankd/keyspace/edits/corrections.h"
#include "rankd/node/purge.h"

namespace rankd::commands {
namespace {

Status lb_forgettokens(Call& call) {
  const std::string_view member = call.args.member();
  Scan scan;
  scan.read_cursor(call.args);
  while (!call.args.done()) scan.read_option(call.args);
  RANKD_TRY(call.args.status());

  keyspace::Database& database = database_of(call);
  // Tokens and history that have run out need no forgetting, but a replica drops them only once it is told
  // the time.
  if (scan.cursor == 0) database.commit({}, keyspace::change::Advance{call.keyspace.time()});
  std::vector<std::string> keys;
  for (const ranking::Cursor key : scan.step(database.annexes().names())) {
    keys.emplace_back(key.member());
  }
  std::vector<std::string_view> changed;
  for (const std::string& key : keys) {
    if (keyspace::forget_in_annex(database, key, member)) changed.push_back(key);
  }
  scan.write_head(call.reply, changed.size());
  for (const std::string_view key : changed) call.reply.bulk(key);
  return {};
}

Status lb_purge(Call& call) {
  const std::string_view member = call.args.member();
  RANKD_TRY(call.args.finish());
  node::Persistence* const persistence = call.engine.node().persistence();
  if (persistence == nullptr) return fail(Code::kUnavailable, "this server has no data directory");
  call.engine.statistics().slow_log.forget(member);
  persistence->purge().request();
  call.reply.ok();
  return {};
}

constexpr Command kErasureCommands[] = {
    {"lb.forgettokens", -3, kAdmin | kWrite | kNotLogged, kNoKeys, lb_forgettokens,
     "member cursor [MATCH pattern] [COUNT count]",
     "Forgets a member under each key that has its tokens, also keys that have vanished. It answers as SCAN "
     "does."},
    {"lb.purge", 2, kAdmin | kNotLogged, kNoKeys, lb_purge, "member",
     "Takes a member out of the slow log, writes a snapshot in the background, and removes every older "
     "file."},
};

}  // namespace

Family erasure_family() { return {"Server", "server", kErasureCommands}; }

}  // namespace rankd::commands
