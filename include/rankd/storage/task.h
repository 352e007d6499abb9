#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "rankd/base/result.h"

namespace rankd::storage {

// Work on a frozen copy of the process's memory. Destroying a task stops it.
class Task {
 public:
  virtual ~Task() = default;
  // Returns the outcome if the work has ended, after which it must not be called again. It never waits.
  virtual std::optional<Status> poll() = 0;
};

// Runs `work` in a forked child that dies with the calling thread. The child closes every
// descriptor but the standard three and `keep`, so it holds no socket and no lock. Other threads do
// not exist in it: `work` must not log or take their locks.
Result<std::unique_ptr<Task>> fork_task(const std::function<Status()>& work, int keep = -1);

}  // namespace rankd::storage
