#pragma once

#include <functional>
#include <string>

#include "rankd/keyspace/changes/unit.h"
#include "rankd/keyspace/time.h"

namespace rankd::keyspace {

// The changes that have been committed and have yet to go to the log and the replicas.
class Journal {
 public:
  explicit Journal(const Time& time) : time_(time) {}

  // A journal that is not kept only counts.
  void keep(bool keep);
  // `check` is asked, before a write, whether the log has room for a unit of so many bytes.
  void on_reserve(std::function<Status(size_t bytes)> check) { check_room_ = std::move(check); }
  // Asks for room for `more` bytes of changes beyond those that it holds.
  Status reserve(size_t more) const { return check_room_ ? check_room_(unit_.size() + more) : Status(); }

  template <typename Kind>
  void record(Key key, const Kind& change) {
    count_change();
    if (kept_) unit_.add(key, change);
  }
  // Records the time, so that what depends on it is the same on replay.
  void record_time();
  // The latest time that the log has told of, be it this server's own or its primary's. Every board is as it
  // was then, since whatever time does to one is recorded first.
  Nanos logged_time() const { return kept_ && unit_.size() == 0 ? logged_time_ : time_.now(); }
  void note_logged_time(Nanos time) { logged_time_ = time; }
  // For a change that came from a log or a primary, and so is not recorded again.
  void count_change() { ++changes_; }
  uint64_t changes() const { return changes_; }
  // Rises with each change, and with each recorded time, which may have ended a period.
  uint64_t version() const { return changes_ + recorded_times_; }

  // All that it holds, as one unit; empty if nothing has changed. Call it between commands.
  std::string take_unit();

 private:
  const Time& time_;
  bool kept_ = false;
  UnitWriter unit_;
  Nanos recorded_time_ = 0;
  Nanos logged_time_ = 0;
  uint64_t changes_ = 0;
  uint64_t recorded_times_ = 0;
  std::function<Status(size_t)> check_room_;
};

}  // namespace rankd::keyspace
