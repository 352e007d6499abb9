#pragma once

#include <memory>

#include "rankd/leaderboard/feature.h"

namespace rankd::leaderboard {

// A feature that lies beside its key's value, and not within a leaderboard. So it outlasts a board that
// empties, and a plain board has it without becoming a leaderboard. A key gets one with its first
// AnnexChange.
//
// The keyspace calls the hooks that need no boards: rename(), forget(), knows(), keeps_key(), bytes(),
// outline(), schedule() and tidy(). Tidying is not logged, so no answer may depend on it.
class Annex : public Feature {
 public:
  Annex();

  // It takes any AnnexChange, and refuses one that does not fit.
  virtual Status apply(const BoardChange& change, Nanos now) = 0;
  // The key's board has been made with these options, or has been given them.
  virtual void declared(const Options& options, Nanos now) = 0;
  // Whether tidying would leave nothing, in which case it is freed whole.
  virtual bool has_run_out(Nanos now) const = 0;
  // Visits the names of its rows that an AnnexChange, a RenameMember or a Forget is about to alter.
  virtual void visit_rows(const BoardChange& change, const VisitName& visit) const = 0;
};

template <typename Kind>
concept AnnexChange = Kind::kGoesToAnnex;

std::unique_ptr<Annex> make_annex();
// An empty one.
const Annex& blank_annex();

}  // namespace rankd::leaderboard
