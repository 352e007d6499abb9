#pragma once

#include <map>
#include <string>
#include <vector>

#include "rankd/base/budget.h"
#include "rankd/leaderboard/change.h"
#include "rankd/leaderboard/durations.h"
#include "rankd/leaderboard/outline.h"

namespace rankd::leaderboard {

// The writes that a board with `HISTORY` remembers. They lie in one journal, in order of arrival, and each
// member's records are chained from its newest to its oldest:
//
//   newest     ann ------------------.          bob --.
//                                    v                v
//   journal    | ann 1 | bob 2 |  | ann 3 | cy 4 | bob 5 |      two chunks
//                 ^-------------------'
//
// So remembering a write touches little besides the journal's end, a record needs no name, and old
// records leave a chunk at a time. Whether a record still counts goes by its clock alone, never by
// whether it has been freed yet, so every server answers alike.
class WriteJournal {
 public:
  // Remembers writes for that long from now on. A longer time brings none back, and 0 forgets them all.
  void set_duration(Nanos duration, Nanos now);

  uint64_t next_id() const { return ids_given_ + 1; }
  // The members that may have records.
  const ranking::Index& members() const { return newest_; }
  size_t bytes() const { return newest_.bytes() + chunk_bytes_; }
  // Calls `visit` with the member's records, newest first, for as long as it returns true. They are good
  // until the next change.
  void visit(std::string_view member, Nanos now,
             const std::function<bool(std::string_view record)>& visit) const;
  bool knows(std::string_view member, Nanos now) const;

  // The record must be sound.
  void apply(const change::Remember& change);
  void apply(const change::Unremember& change);
  void apply(const change::CountWrites& change) { ids_given_ = std::max(ids_given_, change.given); }
  void rename(std::string_view member, std::string_view name);
  // A journal that has given out the same ids and has the same duration, but holds no record.
  WriteJournal emptied() const;

  // When there will be something for tidy() to free.
  Nanos next_expiry() const;
  void tidy(Nanos now, Budget& budget);
  void outline(Nanos now, Outline& outline) const;

 private:
  // An offset counts bytes from the journal's very beginning, and starts at 1.
  using Offset = uint64_t;

  struct Chunk {
    std::string bytes;        // for each record, how far back the member's previous one is, and its text
    Nanos latest = kLongAgo;  // the latest clock of its records
    size_t live = 0;          // how many of them are still in a chain
  };
  struct Link {
    Offset chunk;
    std::string_view record;
    Offset previous;  // 0 at the end of the chain
  };

  // None if that part of the journal has been freed.
  std::optional<Link> read(Offset offset) const;
  Offset newest(std::string_view member) const;
  Nanos cutoff(Nanos now) const { return std::max(forgotten_until_, now - duration_); }
  // Makes that record the member's newest. If it has been freed, the member is left with none.
  void set_newest(std::string_view member, Offset offset);
  bool has_member_to_review() const;
  void free_chunk(Offset offset);

  Nanos duration_ = 0;
  Nanos forgotten_until_ = kLongAgo;
  uint64_t ids_given_ = 0;
  // Each member has two words: the offset of some chunk that has held a record of it, and that of its newest
  // record. A write changes only the second, so it moves nothing. tidy() looks at a member again once the
  // chunk of its first word has been freed.
  ranking::Index newest_{{.words = 2, .ordered = 1, .scored = 1}};
  std::map<Offset, Chunk> chunks_;
  Offset end_ = 1;
  size_t chunk_bytes_ = 0;
};

}  // namespace rankd::leaderboard
