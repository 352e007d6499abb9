#pragma once

#include <map>
#include <vector>

#include "rankd/leaderboard/feed.h"
#include "rankd/leaderboard/marks/trace.h"
#include "rankd/leaderboard/parts/part.h"

namespace rankd::leaderboard {

// What has changed on a leaderboard since each of its marks. A period has a trace for each mark after which
// something in it changed, so a mark at which all was quiet costs nothing.
//
//   mark        3 March     4 March     5 March     now
//   cy          row: 10     .           row: 35     40        at a mark, a member stood as its first row
//   dee         .           row: none   .           1         from there on says, or else as it does now
//
// A window is known here by its kind alone, as it is in the feed's events.
class Traces {
 public:
  using Chain = std::map<int64_t, Trace>;  // by mark

  explicit Traces(const Leaderboard& owner) : owner_(owner) {}

  const Leaderboard& owner() const { return owner_; }
  const std::map<PeriodId, Chain>& chains() const { return chains_; }
  // Null if there is none.
  const Trace* find(PeriodId period, int64_t mark) const;
  // It differs whenever a stack may.
  uint64_t version() const { return version_; }

  Standing standing_now(PeriodId period, std::string_view member) const;
  Standing standing_at(PeriodId period, int64_t mark, std::string_view member) const;
  // The traces of the period from that mark on, oldest first.
  std::vector<const Trace*> since(PeriodId period, int64_t mark) const;

  // The caller is about to add to the trace, or to unsort its rows.
  Trace& open(PeriodId period, int64_t mark);
  // Calls edit(trace) in the same way for each that there is.
  template <typename Edit>
  void open_all(Edit edit);
  void drop_before(int64_t mark, Reclaimer& reclaimer);

  // Sorts the rows that a reader of the period at that mark needs, and returns whether it has finished.
  bool sort(PeriodId period, int64_t mark, Budget& budget);
  // Sorts up to `most` rows of any trace, and returns how many it did.
  size_t sort_any(size_t most);

 private:
  void sort_one(PeriodId period, int64_t mark, Trace& trace);

  const Leaderboard& owner_;
  std::map<PeriodId, Chain> chains_;
  uint64_t version_ = 1;
};

template <typename Edit>
void Traces::open_all(Edit edit) {
  ++version_;
  for (auto& [period, chain] : chains_) {
    for (auto& [mark, trace] : chain) edit(trace);
  }
}

}  // namespace rankd::leaderboard
