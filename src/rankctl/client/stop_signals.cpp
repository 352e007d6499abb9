#include "rankd/rankctl/client/stop_signals.h"

#include <atomic>

#include "rankd/base/clock.h"

namespace rankd::rankctl {
namespace {

// `timeout` and other wrappers signal both their child and its process group, so one request to stop may
// arrive twice within moments.
constexpr Nanos kLongestEcho = kSecond;

constexpr Nanos kNotSignalled = -1;
std::atomic<Nanos> first_signal_at = kNotSignalled;

void note_stop(int signal) {
  const Nanos now = monotonic_now();
  Nanos first = kNotSignalled;
  if (first_signal_at.compare_exchange_strong(first, now) || now - first < kLongestEcho) return;
  std::signal(signal, SIG_DFL);
  std::raise(signal);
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

bool StopSignals::requested() const { return first_signal_at != kNotSignalled; }

}  // namespace rankd::rankctl
