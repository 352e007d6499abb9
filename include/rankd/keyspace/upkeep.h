#pragma once

#include <set>

#include "rankd/keyspace/tables/contents.h"

namespace rankd::keyspace {

class Database;

// Does what time brings to one database: keys expire, periods roll, views and windows catch up. A command
// has it done for its own keys first, and the rest is done in slices between commands.
class Upkeep {
 public:
  // The sorts of background work. Each can be given a slice by itself, so that none starves another.
  enum class Job : uint8_t {
    kExpiry,
    kLeaderboards,
    kDuties,
    kViews,
    kTidying,
    kPacking,
    kAnnexes,
    kErasures
  };
  static constexpr int kJobs = 8;
  // What removing a key takes from a budget.
  static constexpr int64_t kStepsPerKey = 4;

  explicit Upkeep(Database& database);

  // If not, every key is up to date. An expired key matters here only if a view may be reading it.
  bool anything_due() const {
    const ViewGraph& views = contents_.views();
    return contents_.agendas().derived.has_due(time_.now()) || has_duties() ||
           !contents_.erasures().empty() ||
           (!views.empty() &&
            (!views.behind().empty() || views.ageing().has_due(time_.now()) || has_expired_keys()));
  }
  // The key's value, or null. A key that has expired is removed first, unless this is a follower.
  Value* find_live(std::string_view name);
  // The same, after a slice of work that is just enough to remove a small board which time has emptied. It
  // never gives an expired key.
  Value* find_without_waiting(std::string_view name);
  // Works on what the key is behind with, and returns whether it is then up to date.
  bool catch_up(std::string_view name, Budget& budget);
  void catch_up(std::string_view name);
  void work(Job job, Budget& budget);

  // How many keys have expired since the start.
  size_t expired_keys() const { return expired_keys_; }

 private:
  using Seen = std::set<const View*>;

  bool has_duties() const { return !time_.following() && contents_.agendas().duties.has_due(time_.now()); }
  // Whether there are some to remove, or on a follower, to announce.
  bool has_expired_keys() const;
  bool announce_expiry(Budget& budget);
  bool catch_up(std::string_view name, Budget& budget, Seen& seen);
  bool catch_up(std::string_view name, Leaderboard& board, Budget& budget);
  void tidy_first(Budget& budget);

  Database& database_;
  Contents& contents_;
  const Time& time_;
  size_t expired_keys_ = 0;
  Millis announced_horizon_ = INT64_MIN;  // A follower's views and watches go by this expiry horizon.
};

}  // namespace rankd::keyspace
