#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "rankd/leaderboard/awards/changes.h"
#include "rankd/leaderboard/confirmations/changes.h"
#include "rankd/leaderboard/contest/changes.h"
#include "rankd/leaderboard/events/changes.h"
#include "rankd/leaderboard/groups/changes.h"
#include "rankd/leaderboard/history/changes.h"
#include "rankd/leaderboard/league/changes.h"
#include "rankd/leaderboard/marks/changes.h"
#include "rankd/leaderboard/matches/changes.h"
#include "rankd/leaderboard/periods/period_kind.h"
#include "rankd/leaderboard/scoring/changes.h"
#include "rankd/leaderboard/tokens/changes.h"
#include "rankd/ranking/schema.h"

namespace rankd::leaderboard {

// Everything that can happen inside one leaderboard. A change is already decided: it has no mode or
// condition to consult, so a command, recovery and a replica all get the same from it. `parts` lists
// what is stored, in order. A feature's own changes are in its folder.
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

// Removes a member's entries from every period.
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

// The same for each period of one kind, from `first` through the number `last`. Not for a window.
struct EraseEntries {
  PeriodId first;
  int64_t last = 0;
  std::string_view member;
  static auto parts(auto& self) { return std::tie(self.first, self.last, self.member); }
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

// Sets or moves the start of a season, on a board where LB.SEASON starts them.
struct StartSeason {
  int64_t number = 0;
  Nanos time = 0;
  static auto parts(auto& self) { return std::tie(self.number, self.time); }
};

}  // namespace change

using BoardChange = std::variant<
    change::Put, change::Restore, change::Load, change::Erase, change::EraseRange, change::Clear,
    change::SetMeta, change::SetHidden, change::EraseEntry, change::EraseMeta, change::RenameMember,
    change::Forget, change::SetGroups, change::KeepGroups, change::SetAttempts, change::Touch,
    change::StartSeason, change::SetTier, change::Seat, change::CountSeats, change::EndRound,
    change::Remember, change::Unremember, change::CountWrites, change::SetRecord, change::CountMatches,
    change::RememberMatch, change::NamePlayer, change::DropMatch, change::ReviseMatch, change::SettleMatch,
    change::SpendMatchToken, change::SetMarks, change::Recall, change::SetNote, change::SetStints,
    change::AddEvent, change::DropEvents, change::EventProgress, change::OpenAwards, change::SetAward,
    change::LapseAwards, change::DropAwards, change::AwardProgress, change::Confirm, change::OpenQuota,
    change::EraseEntries, change::SpendToken, change::HoldTime>;

// Takes one change. Whoever emits changes stops at the first error that it returns.
using Emit = std::function<Status(const BoardChange&)>;

// Adds an entry to those of a change::Load. `key` has the words of Schema::key.
void pack_entry(std::string& entries, std::string_view member, ranking::WordSpan key);
// Takes one off the front, into a `key` of the right length. Returns false if the bytes are cut short.
bool unpack_entry(std::string_view& entries, std::string_view& member, std::span<ranking::Word> key);

}  // namespace rankd::leaderboard
