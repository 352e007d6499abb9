#include "rankd/keyspace/changes/journal.h"

namespace rankd::keyspace {

void Journal::keep(bool keep) {
  if (!kept_) logged_time_ = time_.now();
  kept_ = keep;
  if (!keep) unit_.take();
}

void Journal::record_time() {
  if (time_.following() || recorded_time_ == time_.now()) return;
  recorded_time_ = logged_time_ = time_.now();
  ++recorded_times_;
  if (kept_) unit_.add({}, change::Advance{recorded_time_});
}

std::string Journal::take_unit() {
  // The stamps that the unit holds must never be given again.
  if (unit_.size() > 0) record_time();
  return unit_.take();
}

}  // namespace rankd::keyspace
