#pragma once

#include <map>
#include <memory>
#include <vector>

#include "rankd/keyspace/change.h"
#include "rankd/keyspace/window.h"

namespace rankd::keyspace {

// The boards of a key with `PERIODS`: for each kind, one per period that has had a write, or a
// window. Which period is current changes only in roll().
class Periods {
 public:
  using Boards = std::map<int64_t, ranking::Board>;

  struct Series {
    PeriodKind kind;
    int64_t current = 0;
    Nanos current_start = 0;
    Nanos current_end = 0;
    int64_t oldest_kept = INT64_MIN;
    Boards boards;
    std::unique_ptr<Window> window;
  };

  explicit Periods(const Options& options);

  std::span<const Series> series() const { return series_; }
  std::span<Series> series() { return series_; }

  // Brings the current periods up to `now`, and hands over the boards that KEEP lets go. Windows are
  // left with overdue members.
  std::vector<Boards::node_type> roll(const Options& options, Nanos now);
  // When a period next begins or closes.
  Nanos next_roll() const { return next_roll_; }

  Place current(uint8_t kind) const { return {kind, series_[kind].current}; }
  Place place_at(uint8_t kind, Nanos time) const;
  // From what follows the `@` of a period key.
  Result<Place> parse_place(std::string_view text) const;
  Result<uint8_t> parse_kind(std::string_view text) const;

  // False if the period is older than KEEP, or the bucket has left its window.
  bool keeps(Place place) const;
  Status require_open(Place place, Nanos grace, Nanos now) const;
  // Null if nothing was written there.
  const ranking::Board* find(Place place) const;

  const calendar::Calendar& calendar() const { return calendar_; }

 private:
  calendar::Calendar calendar_;
  std::vector<Series> series_;
  Nanos next_roll_ = INT64_MIN;
};

}  // namespace rankd::keyspace
