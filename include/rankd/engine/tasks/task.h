#pragma once

#include <functional>
#include <optional>

#include "rankd/base/budget.h"
#include "rankd/engine/table/command.h"
#include "rankd/keyspace/key.h"
#include "rankd/keyspace/walk/progress.h"

// For a handler whose work grows with the size of its keys. It does a small job at once, and a large one as
// a task, between the commands of other clients:
//
//   if (is_large && may_run_as_task(call)) return run_as_task(call, keys, [&] { return make_task(); });
//
// A task reads its sources as they were when it began, through a Walk or a Frozen, and builds its result in
// a StagedKey. So it takes effect at one instant, as any command does.
namespace rankd::engine {

// Does one slice of a command's work, and writes the reply with the last. The arguments' bytes last as long
// as the task does. After kSpoiled the task is destroyed, and the handler runs afresh.
using Task = std::function<Result<keyspace::Progress>(Call&, Budget&)>;

struct TaskKeys {
  Request sources;  // in the call's database
  std::optional<keyspace::Key> destination = std::nullopt;
  bool changes_sources = false;  // If so, their other writers wait until it has ended.
};

// About so many steps take a millisecond, and are not worth a task.
inline constexpr size_t kMostStepsAtOnce = 4096;

// False within an atomic scope, and for a command whose tasks have been spoiled too often.
bool may_run_as_task(const Call& call);
// The handler must return this, and have changed nothing. It may be run once more before `begin` is called.
Status run_as_task(Call& call, const TaskKeys& keys, const std::function<Task()>& begin);

// For a command that changes a key as a whole, which a snapshot must have read first. If this is true, the
// handler must return at once, having changed nothing, and runs afresh when the key has been read.
bool waits_for_dumps(Call& call, std::string_view key);

}  // namespace rankd::engine
