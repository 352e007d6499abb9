#include "rankd/base/clock.h"

#include <chrono>

namespace rankd {

Nanos Clock::now() const {
  if (frozen_) return *frozen_;
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

Nanos monotonic_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace rankd
