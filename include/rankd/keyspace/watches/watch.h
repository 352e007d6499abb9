#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "rankd/leaderboard/feed.h"

namespace rankd::keyspace {

class Database;

// Notices changes to what a name reads. A watch on a key notices every change to that key. One on a part,
// such as `game@week`, notices those to that board, and to the key's options and expiry.
//
// It must not outlive its keyspace.
class Watch {
 public:
  // `on_change` is called in the middle of a change, so it may only take note.
  Watch(Database& database, std::string_view name, std::function<void()> on_change);
  Watch(const Watch&) = delete;
  virtual ~Watch();

  // Whether anything has changed since the watch was made, by a write or with time.
  bool changed();

 protected:
  // Whether a change to the key counts even if it leaves the board that the name reads as it was. One to its
  // options or its expiry always does.
  virtual bool minds_whole_key() const { return true; }
  // Whether a change to an entry of that board counts.
  virtual bool minds(const leaderboard::EntryChange&) const { return true; }

  Database& database_;
  std::string name_;
  bool changed_ = false;

 private:
  friend class Watches;

  void fire();
  // Looks the name up again, and returns whether it now reads another board.
  bool relocate();

  uint64_t ticket_ = 0;
  std::function<void()> on_change_;
  const ranking::Board* board_ = nullptr;  // what the name reads; it is only ever compared
  bool names_part_ = false;
};

// The watches of a database. It listens to every key that has one.
class Watches final : public leaderboard::Listener {
 public:
  bool has(std::string_view key) const { return !by_name_.empty() && by_name_.contains(key); }
  bool reads(const ranking::Board& board) const { return boards_.contains(&board); }

  // Something about the key has changed. If `affects_parts`, it is the key's options or its expiry.
  void key_changed(std::string_view key, bool affects_parts = false) {
    if (!by_name_.empty()) fire_on_key(key, affects_parts);
  }
  // Call it before all keys are replaced, and again afterwards.
  void all_keys_changing();

  void entry_changed(const leaderboard::Feed& feed, const leaderboard::EntryChange& change) override;
  void entries_leaving(const leaderboard::Feed& feed, leaderboard::Source source,
                       ranking::Range positions) override;
  void entries_loaded(const leaderboard::Feed& feed, leaderboard::Source source,
                      ranking::Range positions) override;
  void board_leaving(const leaderboard::Feed& feed, leaderboard::Source source) override;
  void boards_moved(const leaderboard::Feed& feed) override;
  void events_changed(const leaderboard::Feed& feed) override;

 private:
  friend class Watch;

  // Watches fire in the order in which they were made.
  struct IsOlder {
    bool operator()(const Watch* left, const Watch* right) const { return left->ticket_ < right->ticket_; }
  };
  using Line = std::set<Watch*, IsOlder>;

  void add(Watch& watch);
  void remove(Watch& watch);
  const Line& watches_on(std::string_view key) const;
  void fire_on_key(std::string_view key, bool affects_parts);
  void fire_on_board(std::string_view key, const ranking::Board& board);

  // A name with an `@` is listed under its base too.
  std::map<std::string, Line, std::less<>> by_name_;
  std::multiset<const ranking::Board*> boards_;  // the `board_` of each watch
  uint64_t last_ticket_ = 0;
};

}  // namespace rankd::keyspace
