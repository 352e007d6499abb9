#include "rankd/keyspace/tables/annexes.h"

namespace rankd::keyspace {

Status Annexes::apply(std::string_view key, const leaderboard::BoardChange& change, Nanos now) {
  Annex* annex = by_key_.find(key);
  if (annex == nullptr) annex = &by_key_.insert(key, leaderboard::kForever, leaderboard::make_annex());
  Status applied = annex->apply(change, now);
  requeue(key, *annex);
  return applied;
}

void Annexes::drop(std::string_view key, Reclaimer& reclaimer) {
  if (const Annex* const annex = find(key)) {
    const size_t bytes = annex->bytes();
    reclaimer.retire(by_key_.take(key), bytes);
  }
}

void Annexes::move(std::string_view key, Annexes& target, std::string_view name) {
  target.by_key_.take(name);
  if (auto moved = by_key_.take(key)) {
    const Nanos due = moved->schedule().tidying;
    target.by_key_.insert(name, due, std::move(moved));
  }
}

void Annexes::tidy(Nanos now, Budget& budget, Reclaimer& reclaimer) {
  for (ranking::Cursor due = by_key_.due(now); due && !budget.spent(); due = by_key_.due(now)) {
    Annex& annex = by_key_.value(due);
    const std::string key(due.member());
    if (annex.has_run_out(now)) {
      drop(key, reclaimer);
      budget.spend();
    } else {
      annex.tidy(now, budget);
      requeue(key, annex);
    }
  }
}

void Annexes::requeue(std::string_view key, const Annex& annex) {
  if (annex.keeps_key()) {
    by_key_.reorder(key, annex.schedule().tidying);
  } else {
    by_key_.take(key);
  }
}

}  // namespace rankd::keyspace
