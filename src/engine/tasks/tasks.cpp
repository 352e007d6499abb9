#include "rankd/engine/tasks/tasks.h"

#include "rankd/engine/engine.h"
#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::engine {

bool may_run_as_task(const Call& call) {
  // A later try is spoiled only by what cannot wait, such as time, or a script that does not name its keys.
  constexpr int kMostTries = 4;
  return call.engine.dispatcher().may_wait(call.session) &&
         call.engine.waiting().tasks().count_spoiled(call.session) < kMostTries;
}

Status run_as_task(Call& call, const TaskKeys& keys, const std::function<Task()>& begin) {
  Waiting& waiting = call.engine.waiting();
  // Only a command that has waited has a copy of its arguments, to which a task may refer.
  const bool has_waited = call.session.wait != nullptr;
  waiting.wait_for_turn(call.session);
  if (has_waited) waiting.tasks().begin(call.session, keys, begin());
  call.engine.scheduler().wake();
  return {};
}

bool waits_for_dumps(Call& call, std::string_view key) {
  const keyspace::Keepers& keepers = call.engine.keyspace().database(call.db).common().keepers;
  if (!may_run_as_task(call) || keepers.finish({call.db, key}, call.engine.scheduler().command_budget()))
    return false;
  Task wait = [&keepers, key](Call& waiting, Budget& budget) {
    return keepers.finish({waiting.db, key}, budget) ? keyspace::Progress::kSpoiled
                                                     : keyspace::Progress::kUnfinished;
  };
  RANKD_CHECK_OK(run_as_task(call, {}, [&] { return wait; }));
  return true;
}

bool Tasks::is_running(const Session& session) const {
  const auto found = by_session_.find(session.id);
  return found != by_session_.end() && found->second.run != nullptr;
}

int Tasks::count_spoiled(const Session& session) const {
  const auto found = by_session_.find(session.id);
  return found != by_session_.end() ? found->second.spoiled : 0;
}

bool Tasks::reserves(keyspace::Key key, bool writes) const {
  for (const auto& [id, entry] : by_session_) {
    if (!entry.run) continue;
    const bool stops_writers = writes && (entry.spoiled > 0 || entry.run->changes_sources);
    if (!entry.run->overtaken && !stops_writers) continue;
    for (const std::string_view name : keyspace_.dependencies(key.db, {key.name})) {
      const StoredKey read{key.db, name};
      if (read == entry.run->destination || (stops_writers && entry.run->sources.contains(read))) return true;
    }
  }
  return false;
}

void Tasks::begin(Session& session, const TaskKeys& keys, Task task) {
  Run& run = *(by_session_.at(session.id).run = std::make_unique<Run>());
  run.task = std::move(task);
  run.changes_sources = keys.changes_sources;
  if (keys.destination) run.destination.emplace(keys.destination->db, keys.destination->name);
  for (const std::string_view name :
       keyspace_.dependencies(session.db, {keys.sources.begin(), keys.sources.end()}))
    run.sources.emplace(session.db, name);
  for (const std::string_view name : keys.sources)
    run.watches.push_back(keyspace_.watch({session.db, name}, [&run] { run.overtaken = true; }));
}

Result<bool> Tasks::advance(Call& call, Budget& budget) {
  Entry& entry = by_session_.at(call.session.id);
  const auto progress = entry.run->task(call, budget);
  RANKD_TRY(progress);
  if (*progress == keyspace::Progress::kSpoiled) {
    entry.run.reset();
    ++entry.spoiled;
  }
  return *progress == keyspace::Progress::kDone;
}

Session& Tasks::next_turn() {
  auto next = by_session_.upper_bound(last_turn_);
  if (next == by_session_.end()) next = by_session_.begin();
  last_turn_ = next->first;
  return *next->second.session;
}

}  // namespace rankd::engine
