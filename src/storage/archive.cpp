#include "rankd/storage/archive.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "format.h"
#include "rankd/storage/snapshot_file.h"

namespace rankd::storage {
namespace {

using IsTooLate = std::function<bool(std::string_view unit)>;

// An empty file on the shelf, which has the same stamp as those that it pins.
constexpr const char* kPinName = "rankd-restore";
constexpr Millis kPinLifetime = to_millis(7 * kDay);

bool is_archived_log(const KeptFile& kept) { return kept.original == log_name(file_number(kept.original)); }

bool is_archived(const KeptFile& kept) {
  return is_archived_log(kept) || kept.original == snapshot_name(file_number(kept.original));
}

// The names of the archived files and then of those in force, oldest first.
struct Past {
  std::vector<std::string> snapshots;
  std::vector<std::string> logs;
};

Result<Past> list_past(FileSystem& files, const Shelf& shelf) {
  Past past;
  for (const KeptFile& kept : shelf.files()) {
    if (is_archived(kept)) (is_archived_log(kept) ? past.logs : past.snapshots).push_back(kept.name());
  }
  const auto manifest = read_manifest(files);
  RANKD_TRY(manifest);
  const auto names = files.list();
  RANKD_TRY(names);
  if (manifest->snapshot != 0) past.snapshots.push_back(snapshot_name(manifest->snapshot));
  for (const uint64_t log : Listing(*names).logs) past.logs.push_back(log_name(log));
  return past;
}

// Returns the lineage of the newest snapshot that is early enough, having replayed it, if there is one.
Result<std::optional<Lineage>> replay_base(FileSystem& files, const Past& past, const IsTooLate& is_too_late,
                                           const Sink& replay) {
  for (auto name = past.snapshots.rbegin(); name != past.snapshots.rend(); ++name) {
    std::optional<bool> late;
    SnapshotReader reader([&](std::string_view unit) -> Status {
      if (!late) late = is_too_late(unit);
      return *late ? fail("it is too late") : replay(unit);
    });
    const Status read = read_snapshot_file(files, *name, reader);
    if (late.value_or(false)) continue;
    RANKD_TRY(read);
    return std::optional(reader.lineage());
  }
  return std::optional<Lineage>();
}

// Returns whether it met a unit that is too late.
Result<bool> replay_log(const File& file, Lineage& lineage, const IsTooLate& is_too_late,
                        const Sink& replay) {
  RecordReader reader;
  std::string bytes;
  for (uint64_t offset = kLogHeadSize;;) {
    const auto next = reader.next();
    RANKD_TRY(next);
    if (const std::optional<Record>& record = *next) {
      RANKD_TRY(lineage.check(*record));
      if (record->type == RecordType::kUnit) {
        if (is_too_late(record->payload)) return true;
        RANKD_TRY(replay(record->payload));
      }
      lineage.advance(*record);
      continue;
    }
    RANKD_TRY(file.read(offset, kReadStep, bytes));
    if (bytes.empty()) return false;  // A record that is cut short is one that a failing disk never took.
    offset += bytes.size();
    reader.feed(bytes);
  }
}

}  // namespace

uint64_t archive_bytes(const Shelf& shelf) {
  uint64_t bytes = 0;
  for (const KeptFile& kept : shelf.files()) bytes += is_archived(kept) ? kept.bytes : 0;
  return bytes;
}

Status pin_archive(FileSystem& files, Shelf& shelf, Millis stamp) {
  RANKD_TRY(files.open(KeptFile{kPinName, stamp}.name(), FileSystem::Mode::kCreate));
  RANKD_TRY(files.sync());
  return shelf.refresh();
}

Result<bool> trim_archive(Shelf& shelf, Millis cutoff, Millis now, uint64_t free_space) {
  std::set<Millis> pinned;
  for (const KeptFile& kept : shelf.files()) {
    if (kept.original == kPinName && now - kept.since < kPinLifetime) pinned.insert(kept.since);
  }
  std::optional<Millis> crowded_out;
  const auto goes = [&](const KeptFile& kept) {
    return (kept.since <= cutoff && !pinned.contains(kept.since)) ||
           (crowded_out && kept.since <= *crowded_out);
  };
  uint64_t bytes = archive_bytes(shelf);
  uint64_t freed = 0;
  for (const KeptFile& kept : shelf.files()) {
    if (!is_archived(kept)) continue;
    if (!goes(kept)) {
      if (bytes <= freed || bytes - freed <= free_space) break;
      crowded_out = kept.since;
    }
    bytes -= kept.bytes;
    freed += kept.bytes;
  }
  RANKD_TRY(shelf.discard_if([&](const KeptFile& kept) {
    return kept.original == kPinName ? !pinned.contains(kept.since) : is_archived(kept) && goes(kept);
  }));
  return crowded_out.has_value();
}

Status replay_past(FileSystem& files, const Shelf& shelf, const IsTooLate& is_too_late, const Sink& replay) {
  const auto past = list_past(files, shelf);
  RANKD_TRY(past);
  const auto base = replay_base(files, *past, is_too_late, replay);
  RANKD_TRY(base);

  // With no snapshot, the logs must reach back to the empty store. Each log says which position it follows,
  // so those of other times and of other histories are passed over.
  Lineage lineage = base->value_or(Lineage());
  bool found_start = base->has_value();
  std::string head;
  for (const std::string& name : past->logs) {
    const auto file = files.open(name, FileSystem::Mode::kRead);
    RANKD_TRY(file);
    RANKD_TRY((*file)->read(0, kLogHeadSize, head));
    if (!is_log_head(head, lineage.position())) continue;
    found_start = true;
    const Result<bool> ended = replay_log(**file, lineage, is_too_late, replay);
    if (!ended.ok()) return fail("cannot replay {}: {}", files.path_of(name), ended.error().message);
    if (*ended) break;
  }
  if (!found_start) return fail(Code::kNotFound, "the files do not reach back that far");
  return {};
}

}  // namespace rankd::storage
