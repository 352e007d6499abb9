#include "rankd/keyspace/walk/walk.h"

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {

Walk::Walk(Database& database, std::string_view name, List list)
    : database_(database),
      key_(is_part_name(database.keys(), database.common(), name) ? base_of(database.keys(), name) : name),
      reader_(std::make_unique<OutlineReader>(OutlineReader::Time::kGoesOn)) {
  list(database, name, *reader_);
  database_.common().observers.add(*this);
}

Walk::~Walk() {
  database_.common().observers.remove(*this);
  spoil();
}

void Walk::spoil() {
  if (!reader_) return;
  const size_t bytes = reader_->bytes();
  // The tables' functions refer to the data, but destroying them does not touch it.
  database_.common().reclaimer.retire(std::move(reader_), bytes);
}

bool Walk::holds(Key key) const { return reader_ && key.db == database_.number() && key.name == key_; }

void Walk::changing(Key key, const Change& change) {
  if (const auto* const rename = std::get_if<change::Rename>(&change)) {
    if (rename->db == database_.number() && rename->name == key_) spoil();
  }
  if (!reader_ || key.db != database_.number()) return;
  if (std::holds_alternative<change::Flush>(change)) return spoil();
  if (key.name != key_) return;
  if ((deadline_ && monotonic_now() > *deadline_) ||
      reader_->foresee(database_, key_, change).reach == leaderboard::Reach::kWholeKey)
    spoil();
}

Result<Progress> Walk::advance(Budget& budget, const EmitChange& emit) {
  if (reader_ && !reader_->is_sound()) spoil();
  if (!reader_) return Progress::kSpoiled;
  while (!reader_->finished() && !budget.spent()) RANKD_TRY(reader_->step(budget, emit));
  return reader_->finished() ? Progress::kDone : Progress::kUnfinished;
}

}  // namespace rankd::keyspace
