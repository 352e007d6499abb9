#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "rankd/keyspace/common.h"
#include "rankd/keyspace/leaderboard.h"
#include "rankd/keyspace/tokens.h"
#include "rankd/keyspace/watch.h"

namespace rankd::keyspace {

// What a name reads. It is good until the next change.
struct Reading {
  Leaderboard* owner = nullptr;            // null if the key is missing
  const ranking::Board* stored = nullptr;  // null too for a period without a board
  const Options* options = nullptr;        // of a missing key, those that a write would give it
  bool period_key = false;

  const ranking::Board& board() const { return stored != nullptr ? *stored : *options->empty_board; }
  bool exists() const { return period_key ? !board().empty() : owner != nullptr; }
};

// The keys of one database. Commands read it through read() and change it through commit(), for
// which edit.h and key_edits.h decide the changes.
class Database {
 public:
  // How many entries may yet be handled before the loop should have its turn.
  using Budget = int64_t;

  Database(int number, Common& common) : number_(number), common_(common) {}
  Database(const Database&) = delete;

  int number() const { return number_; }
  Common& common() const { return common_; }

  // --- database.cpp: reading

  // Brings the key up to date first. Fails for a period that the key's board cannot have.
  Result<Reading> read(std::string_view name);
  // As read(), but fails for a period key.
  Result<Reading> read_own(std::string_view name);
  Result<Reading> locate(std::string_view name) const;
  // The key as it lies, whatever is due; null if it is missing.
  Leaderboard* peek(std::string_view name) const { return contents_.keys.find(name); }

  // The names, in order of deadline; those before first_live() have expired and are still to go.
  const ranking::Index& keys() const { return contents_.keys.index(); }
  size_t first_live() const;
  bool is_live(ranking::Cursor key) const {
    return common_.following || Keys::order(key) >= common_.wall_clock;
  }
  // kForever for none. A period key has its board's.
  Millis deadline(std::string_view name) const;
  const Tokens* tokens(std::string_view name) const { return contents_.tokens.find(name); }
  size_t bytes(std::string_view name, const Reading& reading) const;

  size_t expiring_keys() const;
  size_t stored_members() const { return contents_.stored_members; }
  size_t expired_keys() const { return expired_keys_; }

  // --- database_apply.cpp, database_store.cpp: changing

  // Records and applies a change that the caller has found to be valid.
  void commit(std::string_view name, const Change& change);
  // `lookup` may have the member's entry in the board that is written, to save looking again.
  void commit(std::string_view name, Leaderboard& owner, const change::Put& put,
              const std::optional<ranking::Lookup>& lookup) {
    common_.record({number_, name}, put);
    store(name, owner, put, lookup);
  }
  void commit(std::string_view name, const change::Rename& rename, Database& target);
  // Checks a change that comes from outside, and applies it.
  Status replay(std::string_view name, const Change& change);
  Status replay(std::string_view name, const change::Rename& rename, Database& target);
  // Takes another database's keys in place of its own.
  void adopt(Database& other);

  // --- database_time.cpp: catching up

  // If not, every key is up to date. An expired key matters here only if a view may be reading it.
  bool anything_due() const {
    return (!contents_.agenda.empty() && first_due()) ||
           (!contents_.readers.empty() && !is_live(keys().first()));
  }
  // Whether the key could be brought up to date within the budget.
  bool catch_up(std::string_view name, Budget& budget);
  // Does what is due, and returns whether more is.
  bool work(Budget& budget);

  // --- database_readers.cpp: views and watches

  // Refuses a view that would be part of a cycle, or of too long a chain.
  Status check_view(std::string_view name, std::span<const std::string> sources) const;

  // --- describe.cpp

  using Emit = std::function<Status(std::string_view name, const Change& change)>;
  // Emits the changes that would make the key, or all of them, in an empty database.
  Status describe(std::string_view name, const Reading& reading, const Emit& emit) const;
  Status describe_all(const Emit& emit) const;

 private:
  friend class Watch;
  using Keys = ranking::NameMap<Leaderboard>;
  using Seen = std::set<const Leaderboard*>;

  // All that FLUSHDB removes. It has no pointer to anything outside, so another thread can free it.
  struct Contents {
    Keys keys;  // by deadline
    // By next expiry. They are apart from the keys, since they outlive a board that empties.
    ranking::NameMap<Tokens> tokens;
    // The keys with periods and the views that are behind, by when they next have work.
    ranking::Index agenda{{.words = 1, .ordered = 1, .scored = 1}};
    // The views that a change to each name may concern.
    std::map<std::string, std::set<Leaderboard*>, std::less<>> readers;
    size_t stored_members = 0;
  };

  // `game` for `game@week`, and otherwise the name itself.
  static std::string_view base_name(std::string_view name) { return name.substr(0, name.rfind('@')); }
  const ranking::Board* board_of(std::string_view name) const;

  Status describe(std::string_view name, const Emit& emit) const;

  struct Applier;
  void store(std::string_view name, Leaderboard& owner, const change::Put& put,
             const std::optional<ranking::Lookup>& lookup);
  void restore(std::string_view name, Leaderboard& owner, const change::Put& put);
  ranking::Board& writable_board(std::string_view name, Leaderboard& owner, Place place);
  void attach(std::string_view name, Millis deadline, std::unique_ptr<Leaderboard> owner);
  std::unique_ptr<Leaderboard> detach(std::string_view name);
  void replace_board(std::string_view name, Leaderboard& owner, const ranking::Schema& schema);
  void replace_contents(Contents contents);

  ranking::Cursor first_due() const;
  Leaderboard* find_live(std::string_view name);
  bool catch_up(std::string_view name, Budget& budget, Seen& seen);
  bool catch_up_periods(std::string_view name, Leaderboard& owner, Budget& budget);
  bool catch_up_view(Leaderboard& owner, Budget& budget, Seen& seen);
  void roll(std::string_view name, Leaderboard& owner);
  void schedule(std::string_view name, const Leaderboard& owner);
  void sweep_tokens(Budget& budget);

  // Tell the readers of a name what has happened. A board that goes is freed only afterwards.
  void entry_changed(std::string_view name, const ranking::Board& board, std::string_view member) {
    if (!watches_.empty() || !contents_.readers.empty()) spread(name, board, member);
  }
  void board_emptying(std::string_view name, const ranking::Board& board);
  void board_loaded(std::string_view name, const ranking::Board& board);
  void boards_moved(std::string_view name);
  void key_changed(std::string_view name);

  void spread(std::string_view name, const ranking::Board& board, std::string_view member);
  void fire_watches(std::string_view name, const ranking::Board* board);
  const std::set<Leaderboard*>& readers_of(std::string_view name) const;
  void subscribe(std::string_view name, Leaderboard& owner);
  void unsubscribe(Leaderboard& owner);
  void rebind(Leaderboard& owner);
  bool recompute(Leaderboard& owner, std::string_view member);

  int number_;
  Common& common_;
  Contents contents_;
  std::map<std::string, std::set<Watch*>, std::less<>> watches_;
  size_t expired_keys_ = 0;
};

}  // namespace rankd::keyspace
