#pragma once

#include "rankd/base/clock.h"

namespace rankd::rankctl {

// A key's expiry in transit. It is carried as the time left, so the servers' clocks need not agree.
class Deadline {
 public:
  explicit Deadline(Millis left) : left_(left), since_(monotonic_now()) {}

  Millis left() const { return left_ - to_millis(monotonic_now() - since_); }

 private:
  Millis left_;
  Nanos since_;
};

}  // namespace rankd::rankctl
