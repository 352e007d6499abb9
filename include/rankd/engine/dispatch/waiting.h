#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "rankd/engine/session/session.h"
#include "rankd/engine/tasks/tasks.h"

namespace rankd::engine {

// Who waits, and for what. It only keeps the books; the dispatcher runs the commands again.
//
// A session waits in one of five ways, and each line is in order of arrival:
//
//   blocked   until one of its keys changes     a line for each key, looked at when the key changes
//   behind    until a key has caught up         a line for each key; the lines take turns
//   parked    until its handler is content      one line, tried from the start after wake_parked()
//   working   until its task is done            the tasks take turns
//   suspended until it is woken by itself       no line; then it is parked
//
// Nothing here visits every waiting session, so a round costs the same however many there are.
class Waiting {
 public:
  explicit Waiting(keyspace::Keyspace& keyspace) : keyspace_(keyspace), tasks_(keyspace) {}

  // Each begins the session's wait, or renews it with its place in line and its deadline. A `deadline` of
  // 0 means none.
  void block(Session& session, Request keys, Nanos deadline);
  void wait_for_catch_up(Session& session, StoredKey key);
  void park(Session& session, Nanos deadline);
  void wait_for_turn(Session& session);
  void suspend(Session& session) { renew(session, 0); }
  void wake(Session& session) {
    park(session, 0);
    wake_parked();
  }
  // Takes away a parked session's deadline, and has it run again with no choice but to answer.
  void expire(Session& session);
  void end(Session& session);
  size_t size() const { return size_; }

  // Whether a key on which sessions are blocked has changed. They are taken in the order of their changes.
  bool any_changed() const { return !changed_.empty(); }
  StoredKey take_changed();
  // The first in the key's line that has this ticket or a later one.
  Session* first_blocked_on(const StoredKey& key, uint64_t ticket) const;

  size_t count_keys_behind() const { return behind_.size(); }
  // The key whose line has the next turn. There must be one.
  StoredKey next_key_behind();
  Session* first_behind(const StoredKey& key) const;

  // Has next_parked() go through all the parked sessions once more.
  void wake_parked() { parked_woken_ = !parked_.empty(); }
  bool any_woken() const { return parked_woken_ || next_parked_ticket_.has_value(); }
  // Null once every parked session has been returned since the last wake_parked().
  Session* next_parked();

  Tasks& tasks() { return tasks_; }

  Session* first_overdue(Nanos now) const;

 private:
  using Line = std::map<uint64_t, Session*>;  // The key is the wait's ticket.
  struct BlockedLine {
    Line sessions;
    std::unique_ptr<keyspace::Watch> watch;
    bool changed = false;
  };

  Wait& renew(Session& session, Nanos deadline);
  void leave_line_behind(Wait& wait);
  void leave_blocked_lines(Wait& wait);

  keyspace::Keyspace& keyspace_;
  Tasks tasks_;
  std::map<StoredKey, BlockedLine> blocked_;
  std::deque<StoredKey> changed_;
  std::map<StoredKey, Line> behind_;
  StoredKey last_turn_;
  Line parked_;
  bool parked_woken_ = false;
  std::optional<uint64_t> next_parked_ticket_;  // Has a value during a pass through parked_.
  std::map<std::pair<Nanos, uint64_t>, Session*> deadlines_;
  uint64_t next_ticket_ = 0;
  size_t size_ = 0;
};

}  // namespace rankd::engine
