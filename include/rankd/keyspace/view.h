#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rankd/keyspace/change.h"

namespace rankd::keyspace {

// What makes a board a view: its sources, and the members that it has yet to recompute.
//
// A member's entry is always computed afresh from the sources, so doing it twice or in any order is
// harmless. A write to a source recomputes that member at once. When a whole source comes or goes,
// its members become a backlog, worked off in slices while writes go on.
class View {
 public:
  static constexpr size_t kMaxSources = 1024;
  static constexpr int kMaxDepth = 16;

  View(const change::DeclareView& definition, ranking::Schema declared);

  const std::vector<std::string>& sources() const { return sources_; }
  const std::vector<double>& weights() const { return weights_; }
  ranking::Aggregate aggregate() const { return aggregate_; }
  size_t bytes() const;

  bool reads(const ranking::Board& board) const;
  // Says which board a source's name stands for now. The one before must still exist.
  void bind(size_t source, const ranking::Board* board, const ranking::Board& own);

  const ranking::Schema& schema() const { return schema_; }
  // Takes the schema that suits those of the sources, which are null for a missing key. Returns
  // whether it is another than before.
  bool refit(const ranking::Schema& declared, std::span<const ranking::Schema* const> sources);

  std::optional<ranking::Entry> compute(std::string_view member) const;

  // Add to the backlog the members of a board that is about to lose them all, or has gained many.
  void forget(const ranking::Board& board, const ranking::Board& own);
  void learn(const ranking::Board& board);
  void learn_all();

  bool behind() const { return !revisit_.empty() || own_scan_ || !source_scans_.empty(); }
  // Takes a few members off the backlog.
  std::vector<std::string> take_backlog(const ranking::Board& own);

  std::string name;  // of its key

 private:
  std::vector<std::string> sources_;
  std::vector<double> weights_;
  ranking::Aggregate aggregate_;
  ranking::Schema schema_;
  std::vector<const ranking::Board*> bound_;  // null for a source that is missing

  std::vector<std::string> revisit_;
  std::optional<uint64_t> own_scan_;
  std::map<size_t, uint64_t> source_scans_;  // a cursor for each source that is being read
};

}  // namespace rankd::keyspace
