#pragma once

#include <optional>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "rankd/ranking/combination.h"

namespace rankd::keyspace {

inline constexpr int kDatabases = 16;

struct Key {
  int db = 0;
  std::string_view name;
};

// Which of a key's boards: the number of a kind in its `PERIODS`, and the period or bucket of that
// kind. Both are 0 for a key without periods.
struct Place {
  uint8_t kind = 0;
  int64_t period = 0;

  friend bool operator==(const Place&, const Place&) = default;
  static auto parts(auto& self) { return std::tie(self.kind, self.period); }
};

// Everything that can happen to the data. A change is already decided: it has no mode, condition or
// clock to consult, so a command, recovery and a replica all get the same from it. Each is about one
// key, apart from Advance and Flush. `parts` lists what is stored, in order.
namespace change {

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

// Removes the key, with its tokens unless the board is only vanishing for being empty.
struct Drop {
  bool keep_tokens = false;
  static auto parts(auto& self) { return std::tie(self.keep_tokens); }
};

// The new key must be free.
struct Rename {
  uint8_t db = 0;
  std::string_view name;
  static auto parts(auto& self) { return std::tie(self.db, self.name); }
};

struct Expire {
  Millis deadline = 0;  // kForever for none
  static auto parts(auto& self) { return std::tie(self.deadline); }
};

// Adds or replaces an entry. Without `meta`, it keeps what metadata it had.
struct Put {
  Place place;
  std::string_view member;
  ranking::Entry entry;
  std::optional<std::string_view> meta;
  static auto parts(auto& self) {
    return std::tie(self.place, self.member, self.entry.score, self.entry.time, self.meta);
  }
};

// A Put into a window's bucket that leaves the window to catch up later, once for all its buckets.
struct Restore : Put {};

// Appends ranked entries, which are in order and made by `pack_entry`.
struct Load {
  static constexpr size_t kChunkBytes = 128 * 1024;  // more entries go in another Load

  Place place;
  uint64_t expected = 0;  // the board's size after all its loads
  std::string_view entries;
  static auto parts(auto& self) { return std::tie(self.place, self.expected, self.entries); }
};

// Removes a member's entries from every period.
struct Erase {
  std::string_view member;
  static auto parts(auto& self) { return std::tie(self.member); }
};

// Removes the ranked entries at positions [from, to), in ZRANGE order.
struct EraseRange {
  Place place;
  uint64_t from = 0;
  uint64_t to = 0;
  static auto parts(auto& self) { return std::tie(self.place, self.from, self.to); }
};

// Removes all entries of a board without periods, hidden ones too.
struct Clear {
  static auto parts(auto&) { return std::tie(); }
};

struct SetMeta {
  Place place;
  std::string_view member;
  std::string_view meta;
  static auto parts(auto& self) { return std::tie(self.place, self.member, self.meta); }
};

struct SetHidden {
  std::string_view member;
  bool hidden = false;
  static auto parts(auto& self) { return std::tie(self.member, self.hidden); }
};

// `id` is from Tokens::id. The key need not exist.
struct SpendToken {
  std::string_view id;
  Nanos time = 0;
  Nanos lifetime = 0;
  static auto parts(auto& self) { return std::tie(self.id, self.time, self.lifetime); }
};

}  // namespace change

// The position in this list is the number that is stored, so it only ever grows at the end.
using Change =
    std::variant<change::Advance, change::Flush, change::Declare, change::DeclareView, change::Drop,
                 change::Rename, change::Expire, change::Put, change::Restore, change::Load, change::Erase,
                 change::EraseRange, change::Clear, change::SetMeta, change::SetHidden, change::SpendToken>;

}  // namespace rankd::keyspace
