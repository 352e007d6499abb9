#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "rankd/commands/session.h"

namespace rankd::commands {

// Who waits, and for what. It only keeps the books; the engine runs the commands again.
//
// Sessions that are blocked on a key stand in its line, in order of arrival. Parked ones stand in
// one line of their own, and are all tried when there may be news.
class Waiting {
 public:
  explicit Waiting(keyspace::Keyspace& keyspace) : keyspace_(keyspace) {}

  // Begin the session's wait, or renew it with its place and deadline. A `deadline` of 0 is none.
  void block(Session& session, Request keys, Nanos deadline);
  void park(Session& session, Nanos deadline);
  void end(Session& session);

  // Keys with a line that have changed, in the order in which they did.
  bool any_changed() const { return !changed_.empty(); }
  StoredKey take_changed();
  Session* first_in_line(const StoredKey& key) const;

  std::vector<Session*> parked() const;
  Session* first_overdue(Nanos now) const;
  size_t size() const { return size_; }

 private:
  using Line = std::map<uint64_t, Session*>;  // by ticket
  struct KeyLine {
    Line sessions;
    std::unique_ptr<keyspace::Watch> watch;
    bool changed = false;
  };

  Wait& renew(Session& session, Nanos deadline);

  keyspace::Keyspace& keyspace_;
  std::map<StoredKey, KeyLine> blocked_;
  std::deque<StoredKey> changed_;
  Line parked_;
  std::map<std::pair<Nanos, uint64_t>, Session*> deadlines_;
  uint64_t next_ticket_ = 0;
  size_t size_ = 0;
};

}  // namespace rankd::commands
