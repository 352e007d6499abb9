#include "rankd/keyspace/walk/storing.h"

namespace rankd::keyspace {

Storing::Storing(const Edit& destination, bool is_own_source)
    : database_(destination.database()),
      name_(destination.name()),
      options_(destination.options()),
      staged_(database_, name_),
      owner_(destination.exists() ? destination.leaderboard() : nullptr),
      kept_(is_own_source ? &destination.board() : nullptr) {
  // A plain board has nothing but its entries and its annex. A string, hash or set is replaced whole.
  if (destination.exists() || !database_.keys().find(name_))
    walk_.emplace(database_, name_, owner_ != nullptr ? outline_key : outline_annex);
}

Result<Progress> Storing::prepare(Budget& budget) {
  if (owner_ == nullptr && staged_.value() == nullptr)
    RANKD_TRY(staged_.add(change::Declare{options_.encode()}));
  if (walk_) {
    auto progress = walk_->advance(budget, [this](const Change& change) {
      return std::holds_alternative<change::Expire>(change) ? Status() : staged_.add(change);
    });
    if (!progress.ok() || *progress != Progress::kDone) return progress;
  }
  if (!staged_.make_way_for_clearing(budget)) return Progress::kUnfinished;
  RANKD_TRY(staged_.add(change::Clear{}));
  walk_.reset();
  refill_.emplace(owner_ != nullptr ? owner_ : staged_.value()->as<Leaderboard>(), kept_,
                  database_.common().time.now(),
                  [this](const Change& change) { return staged_.add(change); });
  return Progress::kDone;
}

Result<Progress> Storing::advance(Budget& budget, size_t left, const Take& take) {
  if (auto progress = refill_ ? Progress::kDone : prepare(budget);
      !progress.ok() || *progress != Progress::kDone)
    return progress;
  const auto steps = static_cast<int64_t>(steps_per_stored_entry(options_));
  const ranking::Index* const hidden = refill_->kept_hidden();
  for (; hidden != nullptr && hidden_kept_ < hidden->size(); budget.spend(steps)) {
    if (budget.spent()) return Progress::kUnfinished;
    RANKD_TRY(refill_->keep_hidden(hidden->at(hidden_kept_++)));
  }
  std::string_view member;
  for (ranking::WordSpan key; left > 0; budget.spend(steps)) {
    if (budget.spent()) return Progress::kUnfinished;
    take(member, key);
    RANKD_TRY(refill_->add(member, key, --left));
  }
  RANKD_TRY(publish());
  return Progress::kDone;
}

Status Storing::publish() {
  const size_t ranked = refill_->ranked();
  count_ = refill_->count_under(options_.cap);
  const Value& value = *staged_.value();
  const bool is_vacant = value.as<PlainBoard>() != nullptr ? !options_.declared && ranked == 0
                                                           : value.as<Leaderboard>()->vacant();
  if (count_ < ranked) {
    RANKD_TRY(staged_.add(options_.schema->descending() ? change::EraseRange{{}, 0, ranked - count_}
                                                        : change::EraseRange{{}, count_, ranked}));
  }
  RANKD_TRY(staged_.publish());
  if (is_vacant) database_.commit(name_, change::Drop{.keep_annex = true});
  return {};
}

}  // namespace rankd::keyspace
