#pragma once

#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "rankd/keyspace/key.h"
#include "rankd/keyspace/slots/changes.h"
#include "rankd/keyspace/values/changes.h"
#include "rankd/leaderboard/change.h"
#include "rankd/ranking/combination.h"

namespace rankd::keyspace {

// Everything that can happen to the data. A change is already decided: it has no mode, condition or
// clock to consult, so a command, recovery and a replica all get the same from it. Each is about one
// key, apart from Advance and Flush. `parts` lists what is stored, in order.
//
// Those that happen inside a board, or inside a string, hash or set, are defined beside what they change.
namespace change {

using namespace leaderboard::change;

// Moves the keyspace's time on, to no earlier than this.
struct Advance {
  Nanos time = 0;
  static auto parts(auto& self) { return std::tie(self.time); }
};

// Empties the key's database.
struct Flush {
  static auto parts(auto&) { return std::tie(); }
};

// Makes an empty board, or alters the one that is there. `options` is from Options::encode.
struct Declare {
  std::string_view options;
  static auto parts(auto& self) { return std::tie(self.options); }
};

struct DeclareView {
  std::string_view options;
  std::vector<std::string_view> sources;
  std::vector<double> weights;
  ranking::Aggregate aggregate = ranking::Aggregate::kSum;
  static auto parts(auto& self) { return std::tie(self.options, self.sources, self.weights, self.aggregate); }
};

// Makes a view that has BEST or INTERSECT.
struct DeclareSelectiveView {
  DeclareView view;
  ranking::Selection selection;
  static auto parts(auto& self) { return std::tie(self.view, self.selection.best, self.selection.intersect); }
};

// Removes the key. Its annex goes too, unless the board is only vanishing because it is empty.
struct Drop {
  bool keep_annex = false;
  static auto parts(auto& self) { return std::tie(self.keep_annex); }
};

// Gives the key another name, which must be free, in this database or another.
struct Rename {
  uint8_t db = 0;
  std::string_view name;
  static auto parts(auto& self) { return std::tie(self.db, self.name); }
};

struct Expire {
  Millis deadline = 0;  // kForever lifts the expiry
  static auto parts(auto& self) { return std::tie(self.deadline); }
};

}  // namespace change

// The position in this list is the number that is stored, so it only ever grows at the end.
using Change = std::variant<
    // Format 1
    change::Advance, change::Flush, change::Declare, change::DeclareView, change::Drop, change::Rename,
    change::Expire, change::Put, change::Restore, change::Load, change::Erase, change::EraseRange,
    change::Clear, change::SetMeta, change::SetHidden, change::SpendToken,
    // Format 2
    change::SetString, change::AppendString, change::SetField, change::EraseField, change::AddToSet,
    change::EraseFromSet, change::DeclareSelectiveView, change::EraseEntry, change::EraseMeta,
    change::RenameMember, change::Forget, change::SetGroups, change::KeepGroups, change::SetAttempts,
    change::Touch, change::StartSeason, change::SetTier, change::Seat, change::CountSeats, change::EndRound,
    change::Remember, change::Unremember, change::CountWrites,
    // Format 3
    change::OverwriteString, change::SetRecord, change::CountMatches, change::RememberMatch,
    change::NamePlayer, change::DropMatch, change::ReviseMatch, change::SettleMatch, change::SpendMatchToken,
    change::SetMarks, change::Recall, change::SetNote, change::SetStints, change::AddEvent,
    change::DropEvents, change::EventProgress, change::OpenAwards, change::SetAward, change::LapseAwards,
    change::DropAwards, change::AwardProgress, change::Confirm, change::OpenQuota, change::EraseEntries,
    change::Import, change::Admit, change::EndImport, change::HoldTime>;

// Visiting a variant this large takes seconds to compile, so no header does it.
Change to_change(const leaderboard::BoardChange& change);

}  // namespace rankd::keyspace
