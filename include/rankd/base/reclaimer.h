#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace rankd {

// Destroys large objects on a thread of its own. Their destructors must touch nothing that is shared.
class Reclaimer {
 public:
  // Below this many bytes, freeing is quicker than handing over.
  static constexpr size_t kWorthwhile = 256 * 1024;

  Reclaimer() = default;
  Reclaimer(const Reclaimer&) = delete;
  ~Reclaimer();

  template <typename T>
  void retire(T object, size_t bytes = kWorthwhile) {
    if (bytes >= kWorthwhile) enqueue(std::make_shared<T>(std::move(object)));
  }

  // Gives free pages back to the system, if the memory in use has halved since it last did.
  void release_if_shrunk();

  // Returns when all that was retired is gone.
  void wait();

 private:
  void enqueue(std::shared_ptr<void> object);
  void run();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::shared_ptr<void>> queue_;
  size_t unfinished_ = 0;
  bool stopping_ = false;
  size_t peak_memory_ = 0;  // since the last release
  std::thread thread_;      // started by the first object
};

}  // namespace rankd
