#include "rankd/rankctl/client/stop_signals.h"

namespace rankd::rankctl {
namespace {

volatile std::sig_atomic_t stop_was_requested = 0;

void note_stop(int signal) {
  stop_was_requested = 1;
  std::signal(signal, SIG_DFL);
}

}  // namespace

StopSignals::StopSignals() {
  struct sigaction action {};
  action.sa_handler = note_stop;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &previous_interrupt_);
  sigaction(SIGTERM, &action, &previous_terminate_);
}

StopSignals::~StopSignals() {
  sigaction(SIGINT, &previous_interrupt_, nullptr);
  sigaction(SIGTERM, &previous_terminate_, nullptr);
}

bool StopSignals::requested() const { return stop_was_requested != 0; }

}  // namespace rankd::rankctl
