#pragma once

#include <span>
#include <vector>

#include "rankd/ranking/board.h"
#include "rankd/ranking/entry_list.h"

namespace rankd::ranking {

enum class Aggregate : uint8_t { kSum, kMin, kMax };

// Which of a member's entries count in a view.
struct Selection {
  uint32_t best = 0;       // only so many of its best; 0 for all
  bool intersect = false;  // none, unless it is in every source

  friend bool operator==(const Selection&, const Selection&) = default;
};

// Several boards made into one: the arithmetic behind ZUNIONSTORE, its relatives, and views.
//
// Sources that have the target's fields, and no weights, combine exactly, as whole scores. Otherwise
// their first fields combine as doubles, in the order given.
class Combination {
 public:
  // A null source is an empty one. `weights` is empty, or has one for each source.
  Combination(const Schema& target, std::span<const Board* const> sources,
              std::span<const double> weights = {}, Aggregate aggregate = Aggregate::kSum);

  // These refuse a sum that overflows, and a double that the target cannot hold exactly.
  Result<EntryList> unite() const;
  Result<EntryList> intersect() const;
  // The entries of the only source that none of `others` has.
  Result<EntryList> subtract(std::span<const Board* const> others) const;
  // The entries of the only source at those positions.
  Result<EntryList> slice(Range positions) const;

  // One member's part of the union, where a sum that overflows stops at the limit. The target must
  // be a single float, or have the fields of every source.
  std::optional<Entry> unite(std::string_view member, Selection selection = {}) const;

 private:
  const Schema& working_schema() const;
  Entry contribution(size_t source, Cursor entry) const;
  void keep_best(std::vector<Entry>& entries, size_t count) const;
  // Returns the field that overflowed, if one did.
  std::optional<size_t> merge(Entry& total, const Entry& next) const;
  Status merge_exactly(Entry& total, const Entry& next) const;
  Result<EntryList> convert(EntryList list) const;

  const Schema& target_;
  std::span<const Board* const> sources_;
  std::span<const double> weights_;
  Aggregate aggregate_;
  bool exact_;
};

// How many members all the boards share, counting no further than `limit`.
size_t count_shared(std::span<const Board* const> boards, size_t limit);

}  // namespace rankd::ranking
