#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "rankd/leaderboard/periods/period_kind.h"
#include "rankd/ranking/schema.h"

namespace rankd::leaderboard {

// Everything that can happen inside one leaderboard. A change is already decided: it has no mode or
// condition to consult, so a command, recovery and a replica all get the same from it. `parts` lists
// what is stored, in order.
namespace change {

// Adds or replaces an entry. Without `meta`, the entry keeps the metadata that it had.
struct Put {
  PeriodId period;
  std::string_view member;
  ranking::Entry entry;
  std::optional<std::string_view> meta;
  static auto parts(auto& self) {
    return std::tie(self.period, self.member, self.entry.score, self.entry.time, self.meta);
  }
};

// A Put into a window's bucket that leaves the window to catch up later, once for all its buckets.
struct Restore : Put {};

// Appends ranked entries, which are in order and made by pack_entry().
struct Load {
  static constexpr size_t kChunkBytes = 128 * 1024;  // more entries go in another Load

  PeriodId period;
  uint64_t expected = 0;  // the board's size after all its loads
  std::string_view entries;
  static auto parts(auto& self) { return std::tie(self.period, self.expected, self.entries); }
};

// Removes a member's entries from every period, and its history.
struct Erase {
  std::string_view member;
  static auto parts(auto& self) { return std::tie(self.member); }
};

// Removes the ranked entries at positions [from, to), in ZRANGE order.
struct EraseRange {
  PeriodId period;
  uint64_t from = 0;
  uint64_t to = 0;
  static auto parts(auto& self) { return std::tie(self.period, self.from, self.to); }
};

// Removes all entries of a board without periods, hidden ones too.
struct Clear {
  static auto parts(auto&) { return std::tie(); }
};

struct SetMeta {
  PeriodId period;
  std::string_view member;
  std::string_view meta;
  static auto parts(auto& self) { return std::tie(self.period, self.member, self.meta); }
};

struct SetHidden {
  std::string_view member;
  bool hidden = false;
  static auto parts(auto& self) { return std::tie(self.member, self.hidden); }
};

// Removes a member's entry from one period, or all its buckets from a window.
struct EraseEntry {
  PeriodId period;
  std::string_view member;
  static auto parts(auto& self) { return std::tie(self.period, self.member); }
};

struct EraseMeta {
  PeriodId period;
  std::string_view member;
  static auto parts(auto& self) { return std::tie(self.period, self.member); }
};

// Moves all that the board knows of a member to a name that it does not know.
struct RenameMember {
  std::string_view member;
  std::string_view name;
  static auto parts(auto& self) { return std::tie(self.member, self.name); }
};

// Erases all that the board knows of a member.
struct Forget {
  std::string_view member;
  static auto parts(auto& self) { return std::tie(self.member); }
};

// Sets a member's group in each grouping; an empty text is no group. Its entries move with it, in all
// periods but those that keep groups for it.
struct SetGroups {
  std::string_view member;
  std::vector<std::string_view> groups;
  static auto parts(auto& self) { return std::tie(self.member, self.groups); }
};

// Fixes the groups that a member has in one period, whatever groups it joins later.
struct KeepGroups {
  PeriodId period;
  std::string_view member;
  std::vector<std::string_view> groups;
  static auto parts(auto& self) { return std::tie(self.period, self.member, self.groups); }
};

// Says how many attempts a member has spent in a period of the first kind. A grant makes it fewer,
// and may take it below 0.
struct SetAttempts {
  int64_t period = 0;
  std::string_view member;
  int64_t spent = 0;
  static auto parts(auto& self) { return std::tie(self.period, self.member, self.spent); }
};

// Says when a member's IDLE time began.
struct Touch {
  std::string_view member;
  Nanos time = 0;
  static auto parts(auto& self) { return std::tie(self.member, self.time); }
};

// Sets or moves the start of a season, on a board where LB.SEASON starts them.
struct StartSeason {
  int64_t number = 0;
  Nanos time = 0;
  static auto parts(auto& self) { return std::tie(self.number, self.time); }
};

struct SetTier {
  std::string_view member;
  uint8_t tier = 0;
  static auto parts(auto& self) { return std::tie(self.member, self.tier); }
};

// What the end of a round does with a member.
enum class Move : uint8_t { kUndecided, kStay, kUp, kDown };

// Gives a member a seat in a round, in place of any that it had. Seats are numbered from 0 in each
// tier, and each run of COHORT of them is a cohort. Only a snapshot has seats whose move is decided.
struct Seat {
  int64_t round = 0;
  std::string_view member;
  uint8_t tier = 0;
  uint64_t number = 0;
  Move move = Move::kUndecided;
  static auto parts(auto& self) {
    return std::tie(self.round, self.member, self.tier, self.number, self.move);
  }
};

// Says how many seats a tier has given out in a round, those that were given up since included.
struct CountSeats {
  int64_t round = 0;
  uint8_t tier = 0;
  uint64_t given = 0;
  static auto parts(auto& self) { return std::tie(self.round, self.tier, self.given); }
};

// Makes the moves of the round that has ended final. Whoever has not yet worked them out does so now.
struct EndRound {
  static auto parts(auto&) { return std::tie(); }
};

// Adds a write to the member's history. `record` is from RememberedWrite::encode.
struct Remember {
  std::string_view member;
  std::string_view record;
  static auto parts(auto& self) { return std::tie(self.member, self.record); }
};

// Drops the newest records of the member's history.
struct Unremember {
  static constexpr uint64_t kAll = UINT64_MAX;

  std::string_view member;
  uint64_t count = kAll;
  static auto parts(auto& self) { return std::tie(self.member, self.count); }
};

// Says how many ids the history has given out, those of writes that it has dropped included.
struct CountWrites {
  uint64_t given = 0;
  static auto parts(auto& self) { return std::tie(self.given); }
};

}  // namespace change

using BoardChange = std::variant<change::Put, change::Restore, change::Load, change::Erase,
                                 change::EraseRange, change::Clear, change::SetMeta, change::SetHidden,
                                 change::EraseEntry, change::EraseMeta, change::RenameMember, change::Forget,
                                 change::SetGroups, change::KeepGroups, change::SetAttempts, change::Touch,
                                 change::StartSeason, change::SetTier, change::Seat, change::CountSeats,
                                 change::EndRound, change::Remember, change::Unremember, change::CountWrites>;

// Takes one change. Whoever emits changes stops at the first error that it returns.
using Emit = std::function<Status(const BoardChange&)>;

// Adds an entry to those of a change::Load. `key` has the words of Schema::key.
void pack_entry(std::string& entries, std::string_view member, ranking::WordSpan key);
// Takes one off the front, into a `key` of the right length. Returns false if the bytes are cut short.
bool unpack_entry(std::string_view& entries, std::string_view& member, std::span<ranking::Word> key);

}  // namespace rankd::leaderboard
