#pragma once

#include <functional>
#include <memory>

#include "rankd/keyspace/changes/change.h"
#include "rankd/leaderboard/options.h"
#include "rankd/leaderboard/outline.h"

// Turns data back into changes. This is the only description of a key that there is.
namespace rankd::keyspace {

class Database;
class KeyHandle;
struct Reading;

using EmitChange = std::function<Status(const Change&)>;
using Table = leaderboard::BasicTable<EmitChange>;

// An outline that also takes what lies outside a board, such as a hash's fields or a key's expiry.
class KeyOutline : public leaderboard::Outline {
 public:
  virtual void add_change(const Change& change) = 0;
  virtual void add_table(Table table) = 0;
  // Says that a change to one member may alter the rows of others, as it does on a team board.
  virtual void forbid_changes() {}

  void add(const leaderboard::BoardChange& change) final { add_change(to_change(change)); }
  void add(leaderboard::Table table) final;

 protected:
  ~KeyOutline() = default;
};

// Those that a copy of the key or part has.
leaderboard::Options options_of_copy(const Reading& reading);

// Lists what would make the key where there is none, with its expiry and its annex. That may be all
// that is left of a key.
void outline_key(const Database& database, std::string_view name, KeyOutline& outline);
// The same for a key that may go elsewhere before its tables are read. What has aged by `now` is left out.
void outline_held_key(const std::shared_ptr<const KeyHandle>& key, Nanos now, KeyOutline& outline);
// These list all but the annex, and only the annex.
void outline_value(const Database& database, std::string_view name, KeyOutline& outline);
void outline_annex(const Database& database, std::string_view name, KeyOutline& outline);
// The same as outline_key(), but the name may also be that of a part, such as `game@week:-1`. That is listed
// as a board of its own.
void outline_key_or_part(const Database& database, std::string_view name, KeyOutline& outline);

}  // namespace rankd::keyspace
