#include "rankd/keyspace/edits/edit.h"

#include <algorithm>

#include "rankd/keyspace/edits/free_parts.h"
#include "rankd/keyspace/views/view_room.h"

namespace rankd::keyspace {

Status require_own_board(std::string_view name, const Reading& reading) {
  const bool is_view = reading.value != nullptr && reading.value->as<View>() != nullptr;
  return reading.names_part || is_view ? read_only(name, reading) : Status();
}

Result<Edit> Edit::open(Database& database, std::string_view name) {
  const auto reading = database.read(name, Database::Purpose::kWriting);
  RANKD_TRY(reading);
  RANKD_TRY(require_own_board(name, *reading));
  if (reading->value == nullptr) RANKD_TRY(require_free_parts(database, name, *reading->options));
  return Edit(database, name, *reading);
}

Reading Edit::reading(std::optional<Nanos> at) const {
  const Leaderboard* const board = leaderboard();
  if (board == nullptr) return {value_, exists() ? &value_->as<PlainBoard>()->board() : nullptr, options_};
  const PeriodId period = at ? board->periods().period_at(0, *at) : board->periods().current(0);
  return {value_, board->periods().find(period), options_, board, {period}};
}

Status Edit::require_single(std::string_view action) const {
  if (!options_->periods.empty())
    return fail("cannot {} {}: it has periods, and this could not apply to them all", action, quote(name_));
  if (is_final({}))
    return fail(Code::kClosed, "cannot {} {}: it is closed, and its results are final", action, quote(name_));
  return {};
}

Status Edit::ask_for_room(size_t entries, size_t member_bytes) const {
  // A Put's own bytes, and those of the EraseRange that a cap may add.
  constexpr size_t kPerEntry = 64;
  const size_t each = kPerEntry + schema().fields().size() * sizeof(ranking::Word);
  if (entries > 1)
    RANKD_TRY(require_room_above(*database_, name_, entries * kUsualEntryBytes + member_bytes));
  // No feature adds more to a write than a record of it, and of what it replaces in each period.
  const size_t features = leaderboard() != nullptr ? std::distance(leaderboard()->features().begin(),
                                                                   leaderboard()->features().end())
                                                   : 0;
  const size_t changes = (options_->periods.size() + 1) * (1 + features);
  return database_->common().journal.reserve(name_.size() + changes * (entries * each + member_bytes));
}

void Edit::commit(const leaderboard::BoardChange& change) {
  make();
  database_->commit(name_, to_change(change));
  if (const auto* const put = std::get_if<change::Put>(&change)) note_growth(put->period);
  if (const auto* const load = std::get_if<change::Load>(&change)) note_growth(load->period);
}

void Edit::commit(const leaderboard::Changes& changes) {
  for (const leaderboard::BoardChange& change : changes) commit(change);
}

void Edit::commit(const leaderboard::Step& step) {
  if (!step.changes) return;
  database_->commit(name_, make(), step.put, step.lookup);
  note_growth(step.put.period);
}

void Edit::commit(const Options& options) {
  database_->commit(name_, change::Declare{options.encode()});
  value_ = database_->keys().peek(name_);
  options_ = leaderboard() != nullptr ? &leaderboard()->options() : &value_->as<PlainBoard>()->options();
}

leaderboard::Emit Edit::committer() {
  return [this](const leaderboard::BoardChange& change) {
    commit(change);
    return Status();
  };
}

void Edit::expect_growth_anywhere() {
  leaderboard()->periods().for_each_board([&](PeriodId period, const auto&) { note_growth(period); });
}

void Edit::finish() {
  if (!exists()) return;
  for (const PeriodId period : grown_) trim(period);
  grown_.clear();
  if (options_->declared) return;
  const auto* const plain = value_->as<PlainBoard>();
  if (plain != nullptr ? plain->board().empty() : leaderboard()->vacant()) [[unlikely]] {
    drop();
  }
}

[[gnu::noinline]] void Edit::drop() {
  database_->commit(name_, change::Drop{.keep_annex = true});
  *this = Edit(*database_, name_, read_missing(database_->common(), name_));
}

Value& Edit::make() {
  if (!exists()) [[unlikely]] {
    commit(*options_);
  }
  return *value_;
}

void Edit::note_growth(PeriodId period) {
  if (options_->cap != 0 && std::find(grown_.begin(), grown_.end(), period) == grown_.end())
    grown_.push_back(period);
}

void Edit::trim(PeriodId period) {
  const ranking::Board* const grown =
      leaderboard() != nullptr ? leaderboard()->periods().find(period) : &board();
  const size_t size = grown != nullptr ? grown->ranked().size() : 0;
  const auto cap = static_cast<size_t>(options_->cap);
  if (size <= cap || is_final(period)) return;
  commit(schema().descending() ? change::EraseRange{period, 0, size - cap}
                               : change::EraseRange{period, cap, size});
}

}  // namespace rankd::keyspace
