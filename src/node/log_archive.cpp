#include "rankd/node/log_archive.h"

#include <algorithm>

#include "rankd/storage/archive.h"

namespace rankd::node {

void LogArchive::tick(Nanos span, Nanos now) {
  directory_.archive_at(span > 0 ? std::optional(std::max<Millis>(to_millis(now), 0)) : std::nullopt);
  storage::Shelf& shelf = directory_.shelf();
  if (shelf.files().empty()) return;
  const Nanos cutoff = span > 0 ? now - span : INT64_MAX;
  if (monotonic_now() < next_trim_ && cutoff - kSecond < trimmed_for_) return;
  next_trim_ = monotonic_now() + kSecond;
  trimmed_for_ = cutoff;

  // What fails here is tried again in a second.
  const Result<bool> cramped =
      storage::trim_archive(shelf, to_millis(cutoff), to_millis(now), files_.free_space());
  if (cramped.ok() && *cramped) {
    warn_("The disk is short of space, so the log archive has lost its oldest files before their time");
  }
}

void LogArchive::describe(Info& info) const {
  info.section("Persistence").set("log_archive_size", storage::archive_bytes(directory_.shelf()));
}

}  // namespace rankd::node
