#pragma once

#include "replication/node.h"

namespace rankd::simulation {

// A whole server, with its files in memory, whose background work advances only when it is told to or a
// command waits for it. Work that does not end throws, so a server that spins fails the test.
class Server : public test::Node {
 public:
  // A slice has at least one step, and the workload's data takes far fewer steps than this to rebuild.
  static constexpr size_t kMostSlices = 200'000;

  explicit Server(Millis time, const test::Image& image = {});

  // The reply as test::reply_text() gives it.
  std::string ask(const std::vector<std::string>& command);
  std::string ask(std::string_view line);

  // Returns whether more work waits.
  bool work_one_slice(int64_t steps);
  // Returns the number of slices that it took.
  size_t finish_work(int64_t steps_per_slice);

 private:
  void run_rounds_until_idle();
};

}  // namespace rankd::simulation
