#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/harness.h"

namespace rankd::model {

using Words = std::vector<std::string>;

// The real commands and keyspace, with a log in memory and a replica that follows it, whose own clock is
// far ahead. Background work is left undone unless a command waits for it or do_some_work() is called, so
// commands meet windows and views that are behind.
class Subject {
 public:
  explicit Subject(Nanos time);

  // The reply as text: [an array], :1 for an integer, nil, and strings and errors bare.
  std::string run(const Words& command);
  std::string run_on_replica(const Words& command);
  void do_some_work() {
    Budget budget = Budget::of_steps(256);
    harness_->keyspace().work(budget);
  }
  void finish_work();

  // Starts afresh at `time`, and replays the log or a dump.
  void restart(bool from_dump, Nanos time);

 private:
  void start(Millis time);
  void commit(std::string_view unit);

  Words log_;
  std::optional<std::string> fault_;  // takes the place of every later reply, so that the trial fails
  std::unique_ptr<test::Harness> harness_;
  test::Harness replica_{"test-clock 9000000000000"};
};

}  // namespace rankd::model
