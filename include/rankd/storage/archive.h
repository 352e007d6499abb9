#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "rankd/base/clock.h"
#include "rankd/storage/directory.h"

// The log archive is the snapshots and logs that compactions have replaced, on the shelf:
//
//            archived                  archived                in force
//   [ snapshot 4 | log 7 ]  ->  [ snapshot 5 | log 8 ]  ->  [ snapshot 6 | log 9 ]
//
// The files that one snapshot replaced came to the shelf together and leave it together, so what stays can
// always be replayed.
namespace rankd::storage {

uint64_t archive_bytes(const Shelf& shelf);

// Has the files that are archived at `stamp` stay for a week, however short the archive is meant to be. That
// is how a restore can be undone.
Status pin_archive(FileSystem& files, Shelf& shelf, Millis stamp);

// Discards what was archived at or before `cutoff`, unless it is pinned. Then the oldest files go for as
// long as the archive is larger than `free_space`, so that it is never what fills a disk. Returns whether
// that was needed.
Result<bool> trim_archive(Shelf& shelf, Millis cutoff, Millis now, uint64_t free_space);

// Replays the past, out of the archive and the files in force, up to the first unit that `is_too_late`. A
// snapshot's first unit stands for all of it.
Status replay_past(FileSystem& files, const Shelf& shelf,
                   const std::function<bool(std::string_view unit)>& is_too_late, const Sink& replay);

}  // namespace rankd::storage
