#include "rankd/base/reclaimer.h"

#include <system_error>
#include <utility>

#include "rankd/base/memory.h"

namespace rankd {

Reclaimer::~Reclaimer() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  if (thread_.joinable()) thread_.join();
}

void Reclaimer::release_if_shrunk() {
  constexpr size_t kWorthReleasing = 8 << 20;
  const size_t used = used_memory();
  peak_memory_ = std::max(peak_memory_, used);
  if (peak_memory_ - used < std::max(used, kWorthReleasing)) return;
  peak_memory_ = used;
  enqueue(std::shared_ptr<void>(nullptr, [](void*) { release_free_pages(); }));
}

void Reclaimer::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return unfinished_ == 0; });
}

void Reclaimer::enqueue(std::shared_ptr<void> object) {
  try {
    if (!thread_.joinable()) thread_ = std::thread([this] { run(); });
  } catch (const std::system_error&) {
    return;  // The system allows no more threads for now, so the caller's thread destroys the object.
  }
  const std::lock_guard lock(mutex_);
  queue_.push_back(std::move(object));
  ++unfinished_;
  changed_.notify_all();
}

void Reclaimer::run() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
    if (stopping_) return;
    auto batch = std::exchange(queue_, {});
    const size_t count = batch.size();
    lock.unlock();
    batch.clear();
    lock.lock();
    unfinished_ -= count;
    changed_.notify_all();
  }
}

}  // namespace rankd
