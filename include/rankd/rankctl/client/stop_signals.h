#pragma once

#include <csignal>

namespace rankd::rankctl {

// While one of these lives, the first SIGINT or SIGTERM is only noted, so that work can end in good
// order. Another one, a second or more later, ends the program at once. They may be nested.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  // Once true, it stays true, also for those made later.
  bool requested() const;

 private:
  struct sigaction previous_interrupt_ {};
  struct sigaction previous_terminate_ {};
};

}  // namespace rankd::rankctl
