#include "commands/families.h"
#include "rankd/commands/engine.h"
#include "rankd/commands/persistence.h"

namespace rankd::commands {
namespace {

using Asker = Persistence::Asker;

Result<Persistence*> persistence_of(const Call& call) {
  auto* const persistence = call.engine.extension<Persistence>();
  if (persistence == nullptr) return fail("this server has no data directory");
  return persistence;
}

Status save_now(Call& call) {
  const auto persistence = persistence_of(call);
  RANKD_TRY(persistence);
  if ((*persistence)->saving_for(Asker::kBgsave)) return fail("Background save already in progress");
  RANKD_TRY((*persistence)->save());
  call.reply.ok();
  return {};
}

// A running snapshot lacks the latest writes, so whoever else asks gets the next one.
Status start_or_schedule(Call& call, Asker asker, std::string_view activity, std::string_view if_running) {
  const auto found = persistence_of(call);
  RANKD_TRY(found);
  Persistence& persistence = **found;
  if (persistence.saving_for(asker)) return fail("Background {} already in progress", if_running);
  const bool later = call.session.in_exec || persistence.store().saving();
  if (later) {
    persistence.schedule_save(asker);
  } else {
    RANKD_TRY(persistence.save_in_background(asker));
  }
  call.reply.status(fmt::format("Background {} {}", activity, later ? "scheduled" : "started"));
  return {};
}

Status bgsave(Call& call) {
  call.args.take("SCHEDULE");
  RANKD_TRY(call.args.finish());
  return start_or_schedule(call, Asker::kBgsave, "saving", "save");
}

Status bgrewriteaof(Call& call) {
  constexpr std::string_view kActivity = "append only file rewriting";
  return start_or_schedule(call, Asker::kBgrewriteaof, kActivity, kActivity);
}

Status lastsave(Call& call) {
  const auto persistence = persistence_of(call);
  RANKD_TRY(persistence);
  call.reply.integer(floor_divide((*persistence)->last_save(), kSecond));
  return {};
}

constexpr Command kPersistenceCommands[] = {
    {"save", 1, kAdmin | kNotInMulti, kNoKeys, save_now, "",
     "Writes a snapshot, and holds up every client until it is synced."},
    {"bgsave", -1, kAdmin, kNoKeys, bgsave, "[SCHEDULE]",
     "Writes a snapshot in the background, after any compaction that is running."},
    {"bgrewriteaof", 1, kAdmin, kNoKeys, bgrewriteaof, "",
     "Compacts the log, by writing a snapshot as BGSAVE does."},
    {"lastsave", 1, kFast, kNoKeys, lastsave, "",
     "Answers when the last snapshot was finished, or else when the server started, in Unix seconds."},
};

}  // namespace

Family persistence_family() { return {"Server", "server", kPersistenceCommands}; }

}  // namespace rankd::commands
