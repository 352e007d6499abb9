#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rankd/engine/session/session.h"
#include "rankd/engine/tasks/task.h"

namespace rankd::engine {

// The commands that run as tasks, and the keys that other commands must leave alone meanwhile.
//
// Usually nobody waits for a task. But it has read its sources as they were, so whoever has seen one of them
// change must not then find the destination as it was before. From such a change on, commands on the
// destination wait. And a command whose task was spoiled has the writers of all its keys wait while it tries
// again, so that it is sure to end. So has a pop from the start, or those behind it in line could go first.
class Tasks {
 public:
  explicit Tasks(keyspace::Keyspace& keyspace) : keyspace_(keyspace) {}

  bool empty() const { return by_session_.empty(); }
  size_t size() const { return by_session_.size(); }
  bool is_running(const Session& session) const;
  int count_spoiled(const Session& session) const;
  // Whether a command that reads the key, or may write it, must wait.
  bool reserves(keyspace::Key key, bool writes) const;

  // Gives the session turns, in the first of which its handler runs again.
  void enrol(Session& session) { by_session_[session.id].session = &session; }
  void begin(Session& session, const TaskKeys& keys, Task task);
  // Runs a slice of the call's task, and returns whether the command has been answered.
  Result<bool> advance(Call& call, Budget& budget);
  void end(const Session& session) { by_session_.erase(session.id); }
  // The sessions take turns. There must be one.
  Session& next_turn();

 private:
  struct Run {
    Task task;
    std::set<StoredKey> sources;  // with all that their views and parts read
    std::optional<StoredKey> destination;
    std::vector<std::unique_ptr<keyspace::Watch>> watches;
    bool changes_sources = false;
    bool overtaken = false;  // whether a source has changed
  };
  struct Entry {
    Session* session = nullptr;
    std::unique_ptr<Run> run;  // null until the handler has begun its task
    int spoiled = 0;
  };

  keyspace::Keyspace& keyspace_;
  std::map<int64_t, Entry> by_session_;
  int64_t last_turn_ = 0;
};

}  // namespace rankd::engine
