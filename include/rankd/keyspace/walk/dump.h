#pragma once

#include <array>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "rankd/keyspace/changes/unit.h"
#include "rankd/keyspace/keeper.h"
#include "rankd/keyspace/observer.h"
#include "rankd/keyspace/slots/arrivals.h"
#include "rankd/ranking/name_table.h"
#include "rankd/ranking/place.h"

namespace rankd::keyspace {

class Keyspace;
struct Common;

// Gives the units that would rebuild the keys as they all were when it was made, a slice at a time, while
// commands and time go on. Snapshots and replicas' copies are made of one.
//
//   Dump dump(keyspace, {.take = send, .is_full = has_no_room});
//   while (dump.advance(budget)) ...   // between commands
//
// Replayed in order, the units make each key with its expiry and its annex, and the annexes of keys that have
// vanished. The first moves the time to that moment. The changes of different keys may be interleaved, so no
// key is whole until the last unit. If the journal was empty at that moment, the units that it gives from
// then on follow on from the dump exactly.
//
// Nothing spoils it. It goes through each database's keys in order, and takes a key out of turn just before
// that first changes. A small key is described on the spot. A large one is read in slices, as a Walk does it:
//
//   what happens to a key that is being read    what the dump does
//   a member changes                            keeps that member's rows
//   it is renamed or moved                      follows it, and gives it under its old name
//   it is deleted or flushed, or expires        keeps it from being freed until it has been read
//   time is about to cause an upheaval          has the key's commands wait until it has been read
//   anything else that concerns all its rows    reads the rest first, with no pause
//
// Each write that makes it keep something also makes it read on, so writers cannot outrun it while its
// receiver has room. It must not outlive its keyspace, and must not be made or destroyed within a change.
class Dump final : private Observer, private Keeper {
 public:
  // Both may be called in the middle of any command, so they must leave the keyspace alone.
  struct Receiver {
    std::function<void(std::string_view unit)> take;
    // While it is full, it is given only what cannot wait.
    std::function<bool()> is_full;
  };
  // Some of the keys, by the database and the name that they have at the start.
  struct Selection {
    std::function<bool(Key)> has;    // Its answer must never change.
    std::vector<std::string> names;  // All that it has of database 0, which then need not be searched.
  };

  // Without a selection it has every key, the staged ones too, and what has arrived from another shard.
  Dump(Keyspace& keyspace, Receiver receiver, Selection selection = {});
  Dump(const Dump&) = delete;
  ~Dump();

  // Works until the budget is spent or the receiver is full. Returns false once the receiver has it all.
  bool advance(Budget& budget);

 private:
  struct OpenKey;
  using OpenKeys = std::list<std::unique_ptr<OpenKey>>;

  // How far it has come in one database.
  struct Scan {
    const Tables* tables = nullptr;         // null once all its keys have been taken
    std::shared_ptr<const Tables> flushed;  // what `tables` points to, if the database has been emptied
    // First come the names that have only an annex, by hash, and then the keys in their table's order.
    std::optional<uint64_t> annex_spot = 0;
    ranking::Place place;
    ranking::NameTable<0> passed_over;  // the names that were taken out of turn, or have come since
  };

  void changing(Key key, const Change& change) override;
  bool holds(Key key) const override { return find_open(key) != nullptr; }
  bool needs(Key key) override { return prepare(key) != nullptr; }
  bool finish(Key key, Budget& budget) override;
  bool make_way_for_time(Key key, Budget& budget) override;
  void value_dropped(Key key, const std::shared_ptr<const Value>& value) override;
  void annex_dropped(Key key, const std::shared_ptr<const Annex>& annex) override;
  void renamed(Key from, Key to) override;
  void flushed(int db, const std::shared_ptr<const Tables>& tables) override;

  // Takes the key out of turn if it still lies ahead. Returns it if it is being read.
  OpenKey* prepare(Key key, bool may_move = false);
  OpenKey* find_open(Key key) const;
  bool faces_upheaval(const OpenKey& open) const;
  void keep_pace();

  void work(Budget& budget);
  void take_chosen(Budget& budget);
  void scan_annexes(Scan& scan, Budget& budget);
  void scan_keys(Scan& scan, Budget& budget);
  void take(Key key, Budget& budget);
  // These two return whether they have read all of the key, which is then gone.
  bool read_some(OpenKey& open, Budget& budget);
  bool read(OpenKey& open, Budget& budget);
  void emit(Key key, const Change& change);
  void retire(Scan& scan);

  Keyspace& keyspace_;
  Common& common_;
  Receiver receiver_;
  std::function<bool(Key)> filter_;
  std::vector<std::string> chosen_;
  Arrivals::Pieces arrived_;
  Nanos time_;
  UnitWriter unit_;

  std::array<Scan, kStagingDatabase + 1> scans_;
  int db_ = 0;  // the one being scanned
  OpenKeys open_;
  // Those that changes can still reach, by their present database and name.
  std::array<std::map<std::string, OpenKey*, std::less<>>, kStagingDatabase + 1> reachable_;
  int64_t steps_owed_ = 0;
};

}  // namespace rankd::keyspace
