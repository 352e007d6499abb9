#pragma once

#include <array>

#include "rankd/keyspace/reading.h"
#include "rankd/keyspace/tables/tables.h"
#include "rankd/keyspace/views/view_graph.h"
#include "rankd/keyspace/watches/watch.h"

namespace rankd::keyspace {

// All that one database holds, and the one door through which it changes: apply(). A command, time, the
// log and a primary all come through it, so the counts, the agendas, the views, the watches and the
// observers cannot miss a change.
class Contents {
 public:
  Contents(int number, Common& common);
  Contents(const Contents&) = delete;

  const Tables& tables() const { return tables_; }
  // Keys that have expired stay in it until they are looked up or swept.
  const KeyTable& keys() const { return tables_.keys; }
  const Annexes& annexes() const { return tables_.annexes; }
  const Agendas& agendas() const { return tables_.agendas; }
  const Erasures& erasures() const { return tables_.erasures; }
  const ViewGraph& views() const { return views_; }
  ViewGraph& views() { return views_; }
  Watches& watches() { return watches_; }
  // The ranked entries that are stored, in all periods of all boards.
  size_t stored_members() const { return stored_members_; }
  // Finds the name's board without any work, so the board may be out of date.
  Result<Reading> locate(std::string_view name) const { return keyspace::locate(keys(), common_, name); }
  // Takes the events of a key to the watches and views that it has.
  leaderboard::Feed feed_of(std::string_view name);

  // Refuses a change that does not fit the data. A command never makes one, but a file might hold it.
  // A change to a string, hash or set makes its key if need be, and removes a hash or set that it empties.
  Status apply(std::string_view name, const Change& change);
  // The same for the commonest change, which must fit. `lookup` may have the member's entry.
  void apply(std::string_view name, Value& value, const change::Put& put,
             const std::optional<ranking::Lookup>& lookup);
  // Takes another database's keys in place of its own.
  void adopt(Contents& other);

  // --- Work that changes nothing stored, and so is never logged.

  // Calls act(feed), which works on the leaderboard, and keeps the counts and the agendas true.
  template <typename Act>
  void work_on(std::string_view name, Leaderboard& board, Act act);
  // Puts the leaderboard on the agendas as its schedule now says.
  void reschedule(std::string_view name, const Leaderboard& board);
  // Works on the key's erasures, and returns whether none is left.
  bool go_on_erasing(std::string_view name, Budget& budget);
  // Tells views and watches that a follower has begun or ceased to hide an expired key.
  void announce_visibility(std::string_view name) {
    feed_of(name).announce(&leaderboard::Listener::boards_moved);
    watches_.key_changed(name, true);
  }
  bool is_crowded() const { return keys().is_crowded(common_.most_unpacked); }
  void pack_oldest_board();
  void tidy_annexes(Budget& budget);

 private:
  struct Applier;

  bool put_off(std::string_view name, const Change& change);
  Status apply_now(std::string_view name, const Change& change);
  void attach(std::string_view name, Millis deadline, Value value);
  Value detach(std::string_view name);
  void index_slot(std::string_view name);
  // These three hand what they remove to the keepers that still need it.
  void drop_value(std::string_view name);
  void drop_annex(std::string_view name);
  void clear_for_keepers(std::string_view name, PlainBoard& plain);
  void start(std::string_view name, Leaderboard& board);
  void replace(Tables tables, size_t stored_members);
  void reschedule(std::string_view name, const leaderboard::Schedule& from, const leaderboard::Schedule& to);

  int number_;
  Common& common_;
  Tables tables_;
  size_t stored_members_ = 0;
  ViewGraph views_{*this, common_.time};
  Watches watches_;
  std::array<leaderboard::Listener*, 2> listeners_{&views_, &watches_};
  leaderboard::OnClosed on_closed_;
};

template <typename Act>
void Contents::work_on(std::string_view name, Leaderboard& board, Act act) {
  const leaderboard::Schedule schedule = board.schedule();
  const size_t members = board.stored_members();
  act(feed_of(name));
  stored_members_ += board.stored_members() - members;
  if (board.schedule() != schedule) reschedule(name, schedule, board.schedule());
}

}  // namespace rankd::keyspace
