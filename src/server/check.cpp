#include "rankd/server/check.h"

#include "rankd/base/text.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/node/footprint.h"
#include "rankd/storage/recovery.h"

namespace rankd::server {
namespace {

// A keyspace to load into, in which nothing expires.
struct Scratch {
  Scratch() { data.follow(true); }
  storage::Sink replay() {
    return [this](std::string_view unit) { return data.replay(unit); };
  }

  Clock clock;
  keyspace::Keyspace data{clock};
};

void print_lost_keys(const node::Footprint& lost) {
  constexpr size_t kListed = 100;
  for (const int db : lost.flushed) fmt::print("Lost a flush of database {}\n", db);
  size_t listed = 0;
  for (const auto& [db, name] : lost.keys) {
    if (listed++ == kListed) return fmt::print("Lost changes to {} more keys\n", lost.keys.size() - kListed);
    fmt::print("Lost changes to {} in database {}\n", quote(name), db);
  }
}

void print_lost_log(const storage::Repair& repair) {
  const std::optional<storage::Break>& stop = repair.recovery.stop;
  const uint64_t sequence = repair.recovery.lineage.position().sequence;
  const bool missing = stop && stop->missing;
  if (stop) fmt::print("{}\n", stop->description);
  if (missing) {
    fmt::print("Lost all that it held, which is unknown; the data now ends at record {}\n", sequence);
    if (repair.lost_bytes == 0) return;
  } else if (stop) {
    fmt::print("Cut the log there, after record {}\n", sequence);
  }
  fmt::print("Lost {} bytes of {}", repair.lost_bytes, missing ? "later logs" : "log");
  if (repair.last_sequence_seen > sequence) {
    fmt::print(", with records {} to {}", sequence + 1, repair.last_sequence_seen);
  }
  fmt::print("{}\n", stop && !missing ? "; what the unreadable part held is unknown" : "");
}

Status repair_and_report(storage::FileSystem& files) {
  node::Footprint lost;
  const auto repaired =
      storage::repair(files, Scratch().replay(), [&](std::string_view unit) { lost.add(unit); });
  if (!repaired.ok()) return fail("cannot repair: {}", repaired.error().message);
  if (!repaired->rebuilt_manifest && !repaired->recovery.stop) {
    fmt::print("Nothing needs repair\n");
    return {};
  }

  for (const std::string& copy : repaired->copies) fmt::print("Kept a copy as {}\n", copy);
  if (repaired->rebuilt_manifest) fmt::print("Rebuilt the manifest from the files that are there\n");
  print_lost_log(*repaired);
  print_lost_keys(lost);
  return {};
}

Status verify_and_report(storage::FileSystem& files, std::string_view path) {
  Scratch scratch;
  const auto recovery = storage::recover(files, scratch.replay());
  RANKD_TRY(recovery);
  for (const std::string& warning : recovery->warnings) fmt::print("Warning: {}\n", warning);
  if (!recovery->manifest && recovery->loaded.snapshot == 0) return fail("{} holds no rankd data", path);

  fmt::print("Snapshot: {} bytes\n", recovery->snapshot_bytes);
  fmt::print("Log: {} sound records in {} bytes, through record {}\n", recovery->records, recovery->log_bytes,
             recovery->lineage.position().sequence);
  if (recovery->stop && !recovery->stop->torn) {
    return fail("{}. {}", recovery->stop->description,
                recovery->stop->missing
                    ? "Put it back, or have --repair give up all that it and later logs held"
                    : "With --repair, the log is cut there and a copy is kept");
  }
  if (recovery->stop)
    fmt::print("{}. A crash leaves that, and a start cuts it off\n", recovery->stop->description);

  keyspace::Statistics total;
  for (int db = 0; db < keyspace::kDatabases; ++db) {
    const keyspace::Statistics counts = scratch.data.statistics(db);
    total.keys += counts.keys;
    total.members += counts.members;
  }
  fmt::print("OK: {} keys with {} members\n", total.keys, total.members);
  return {};
}

}  // namespace

Status check_directory(std::span<const std::string_view> arguments) {
  bool repairing = false;
  std::vector<std::string_view> paths;
  for (const std::string_view argument : arguments) {
    repairing = repairing || argument == "--repair";
    if (argument != "--repair" && argument != "--check") paths.push_back(argument);
  }
  if (paths.size() != 1 || paths[0].starts_with("--")) return fail("usage: rankd --check DIR [--repair]");

  const auto files = storage::lock_directory(std::string(paths[0]), storage::IfMissing::kFail);
  RANKD_TRY(files);
  if (repairing) RANKD_TRY(repair_and_report(**files));
  return verify_and_report(**files, paths[0]);
}

}  // namespace rankd::server
