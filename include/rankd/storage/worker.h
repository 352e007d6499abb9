#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "rankd/base/result.h"

namespace rankd::storage {

// Does slow file operations off the event loop, one at a time and in order.
class Worker {
 public:
  using Job = std::function<Status()>;
  using Done = std::function<void(const Status&)>;

  // Without a thread, each poll() runs one job itself, which makes tests repeatable.
  explicit Worker(bool threaded);
  // Waits for the running job and drops the others.
  ~Worker();

  // `done` runs on the owner's thread, within a later poll() or drain(). `job` is destroyed on the
  // worker's, so a file that only it holds is closed there.
  void submit(Job job, Done done);
  // Calls `done` for the jobs that have ended.
  void poll();
  // Waits for every job to end, and calls their `done` functions.
  void drain();

 private:
  struct Entry {
    Job job;
    Done done;
    Status outcome;
  };

  void serve();
  void run_first(std::unique_lock<std::mutex>& lock);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Entry> waiting_;  // The first of these may be running.
  std::deque<Entry> finished_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace rankd::storage
