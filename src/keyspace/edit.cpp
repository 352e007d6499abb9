#include "rankd/keyspace/edit.h"

#include "rankd/base/text.h"

namespace rankd::keyspace {

Result<Edit> Edit::open(Database& database, std::string_view name) {
  const auto reading = database.read_own(name);
  RANKD_TRY(reading);
  if (reading->owner != nullptr && reading->owner->view() != nullptr) {
    return fail("{} is a view, and read-only: write to its sources", quote(name));
  }
  return Edit(database, name, *reading);
}

const ranking::Board& Edit::board(std::optional<Nanos> at) const {
  if (owner_ == nullptr) return *options_->empty_board;
  const Periods* const periods = owner_->periods();
  const ranking::Board* const found =
      owner_->find(periods != nullptr && at ? periods->place_at(0, *at) : owner_->first_place());
  return found != nullptr ? *found : *options_->empty_board;
}

Status Edit::require_single(std::string_view action) const {
  if (options_->periods.empty()) return {};
  return fail("cannot {} {}: it has periods, and this could not apply to them all", action, quote(name_));
}

Status Edit::reserve(size_t entries, size_t member_bytes) const {
  // A Put's own bytes, and those of the EraseRange that a cap may add.
  constexpr size_t kPerEntry = 64;
  const size_t boards = std::max<size_t>(options_->periods.size(), 1);
  const size_t each = kPerEntry + schema().fields().size() * sizeof(ranking::Word);
  return database_.common().reserve(name_.size() + boards * (entries * each + member_bytes));
}

Leaderboard& Edit::make() {
  if (owner_ == nullptr) commit_options(*options_);
  return *owner_;
}

void Edit::commit_options(const Options& options) {
  database_.commit(name_, change::Declare{options.encode()});
  owner_ = database_.peek(name_);
  options_ = &owner_->options();
}

bool Edit::erase(std::string_view member) {
  if (owner_ == nullptr || !owner_->has(member)) return false;
  database_.commit(name_, change::Erase{member});
  return true;
}

bool Edit::set_meta(std::string_view member, std::string_view meta) {
  if (owner_ == nullptr) return false;
  const Periods* const periods = owner_->periods();
  bool found = false;
  for (size_t kind = 0; kind < std::max<size_t>(options_->periods.size(), 1); ++kind) {
    const Place place = periods != nullptr ? periods->current(kind) : Place();
    const ranking::Board* const board = owner_->find(place);
    if (board == nullptr || !board->find(member)) continue;
    database_.commit(name_, change::SetMeta{place, member, meta});
    found = found || kind == 0;
  }
  return found;
}

bool Edit::set_hidden(std::string_view member, bool hidden) {
  if (hidden == (owner_ != nullptr && owner_->hides(member))) return false;
  make();
  database_.commit(name_, change::SetHidden{member, hidden});
  trim_all_ = trim_all_ || !hidden;
  return true;
}

void Edit::erase(ranking::Range positions) {
  if (positions.size() == 0) return;
  const bool everything = positions.size() == board().ranked().size() && board().hidden() == nullptr;
  database_.commit(
      name_, everything ? Change(change::Clear{}) : change::EraseRange{{}, positions.from, positions.to});
}

Status Edit::store(const ranking::EntryList& entries) {
  // The members may point into this very board, so all are copied before it is cleared.
  std::vector<std::string> chunks;
  std::vector<std::pair<std::string, ranking::Entry>> hidden;
  size_t member_bytes = 0;
  entries.in_order([&](size_t i) {
    member_bytes += entries.member(i).size();
    if (owner_ != nullptr && owner_->hides(entries.member(i))) {
      hidden.emplace_back(entries.member(i), entries.entry(i));
      return;
    }
    if (chunks.empty() || chunks.back().size() >= change::Load::kChunkBytes) chunks.emplace_back();
    pack_entry(chunks.back(), entries.member(i), entries.key(i));
  });
  RANKD_TRY(reserve(entries.size(), member_bytes));

  if (owner_ != nullptr) {
    database_.commit(name_, change::Clear{});
    if (database_.deadline(name_) != kForever) database_.commit(name_, change::Expire{kForever});
  }
  if (entries.size() > 0) make();
  for (std::string& chunk : chunks)
    database_.commit(name_, change::Load{{}, entries.size(), std::exchange(chunk, {})});
  for (const auto& [member, entry] : hidden) commit({{}, member, entry});
  trim_all_ = true;
  return {};
}

Status Edit::declare(Options wanted) {
  if (owner_ != nullptr) {
    if (!owner_->first_options().require_same(wanted).ok()) RANKD_TRY(options_->require_same(wanted));
    if (options_->declared) return {};
    wanted = *options_;
  }
  wanted.declared = true;
  commit_options(wanted);
  return {};
}

void Edit::alter(const Options& wanted) {
  if (options_->require_same(wanted).ok()) return;
  commit_options(wanted);
  trim_all_ = true;
}

bool Edit::is_spent(std::string_view member, std::string_view token) const {
  const Tokens* const tokens = database_.tokens(name_);
  return tokens != nullptr && tokens->is_spent(Tokens::id(member, token), database_.common().time);
}

// From the start of the millisecond, since the stamps within it are not real time.
void Edit::spend(std::string_view member, std::string_view token) {
  const Nanos time = to_millis(database_.common().time) * kMillisecond;
  database_.commit(name_, change::SpendToken{Tokens::id(member, token), time, options_->dedupe});
}

void Edit::finish() {
  if (owner_ == nullptr) return;
  if (options_->cap != 0 && trim_all_) {
    owner_->for_each_board([&](Place place, const ranking::Board& board) { trim(place, board); });
  }
  for (const Place place : grown_) trim(place, *owner_->find(place));
  if (owner_->vacant()) {
    database_.commit(name_, change::Drop{.keep_tokens = true});
    owner_ = nullptr;
    options_ = database_.common().defaults.options_for(name_).get();
  }
}

void Edit::trim(Place place, const ranking::Board& board) {
  const size_t size = board.ranked().size();
  const auto cap = static_cast<size_t>(options_->cap);
  if (size <= cap) return;
  database_.commit(name_, schema().descending() ? change::EraseRange{place, 0, size - cap}
                                                : change::EraseRange{place, cap, size});
}

}  // namespace rankd::keyspace
