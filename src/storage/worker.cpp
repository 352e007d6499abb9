#include "rankd/storage/worker.h"

namespace rankd::storage {

Worker::Worker(bool threaded) {
  if (threaded) thread_ = std::thread([this] { serve(); });
}

Worker::~Worker() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Worker::submit(Job job, Done done) {
  {
    const std::lock_guard lock(mutex_);
    waiting_.push_back({std::move(job), std::move(done), {}});
  }
  changed_.notify_all();
}

void Worker::poll() {
  std::unique_lock lock(mutex_);
  if (!thread_.joinable() && !waiting_.empty()) run_first(lock);
  if (finished_.empty()) return;
  const std::deque<Entry> finished = std::exchange(finished_, {});
  lock.unlock();
  for (const Entry& entry : finished) entry.done(entry.outcome);
}

void Worker::drain() {
  {
    std::unique_lock lock(mutex_);
    while (!thread_.joinable() && !waiting_.empty()) run_first(lock);
    changed_.wait(lock, [this] { return waiting_.empty(); });
  }
  poll();
}

void Worker::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return stopping_ || !waiting_.empty(); });
    if (stopping_) return;
    run_first(lock);
    changed_.notify_all();
  }
}

void Worker::run_first(std::unique_lock<std::mutex>& lock) {
  Entry& entry = waiting_.front();  // A deque does not move it when submit() adds another.
  lock.unlock();
  entry.outcome = entry.job();
  entry.job = nullptr;
  lock.lock();
  finished_.push_back(std::move(entry));
  waiting_.pop_front();
}

}  // namespace rankd::storage
