// The steps that changes are made of. Each keeps counts, schedules and readers in step.

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {

using ranking::Board;

void Database::store(std::string_view name, Leaderboard& owner, const change::Put& put,
                     const std::optional<ranking::Lookup>& lookup) {
  if (!owner.keeps(put.place)) return;
  const bool hidden = owner.hides(put.member);
  if (Window* const window = owner.window_at(put.place)) {
    window->put(put.member, {put.place.period, put.entry, put.meta}, false);
    if (window->refresh(put.member, hidden)) entry_changed(name, window->board(), put.member);
    return;
  }
  Board& board = writable_board(name, owner, put.place);
  const bool added =
      lookup ? board.put(*lookup, put.entry, hidden) : board.put(put.member, put.entry, hidden);
  if (added && !hidden) ++contents_.stored_members;
  if (put.meta) board.set_meta(put.member, put.meta);
  entry_changed(name, board, put.member);
}

void Database::restore(std::string_view name, Leaderboard& owner, const change::Put& put) {
  Window* const window = owner.window_at(put.place);
  if (window == nullptr || !owner.keeps(put.place)) return store(name, owner, put, std::nullopt);
  window->put(put.member, {put.place.period, put.entry, put.meta}, true);
  window->defer(put.member);
  schedule(name, owner);
}

Board& Database::writable_board(std::string_view name, Leaderboard& owner, Place place) {
  if (owner.periods() == nullptr) return owner.board();
  const auto [period, made] =
      owner.periods()->series()[place.kind].boards.try_emplace(place.period, *owner.options().schema);
  if (made) boards_moved(name);
  return period->second;
}

void Database::attach(std::string_view name, Millis deadline, std::unique_ptr<Leaderboard> owner) {
  Leaderboard& attached = contents_.keys.insert(name, deadline, std::move(owner));
  contents_.stored_members += attached.stored_members();
  if (attached.periods() != nullptr) roll(name, attached);
  if (attached.view() != nullptr) subscribe(name, attached);
  key_changed(name);
}

std::unique_ptr<Leaderboard> Database::detach(std::string_view name) {
  auto owner = contents_.keys.take(name);
  contents_.stored_members -= owner->stored_members();
  if (owner->view() != nullptr) unsubscribe(*owner);
  contents_.agenda.erase(name);
  key_changed(name);
  return owner;
}

// The new board is at the old one's address, so views stay bound to it.
void Database::replace_board(std::string_view name, Leaderboard& owner, const ranking::Schema& schema) {
  board_emptying(name, owner.board());
  const size_t bytes = owner.board().bytes();
  common_.reclaimer.retire(std::exchange(owner.board(), Board(schema)), bytes);
}

void Database::replace_contents(Contents contents) {
  const auto fire_existing = [&] {
    for (const auto& [name, watches] : watches_) {
      for (Watch* const watch : watches) {
        const auto reading = locate(watch->name_);
        if (reading.ok() && reading->owner != nullptr) watch->fire();
      }
    }
  };
  fire_existing();
  Contents old = std::exchange(contents_, std::move(contents));
  fire_existing();
  if (!old.keys.index().empty() || !old.tokens.index().empty()) common_.reclaimer.retire(std::move(old));
}

void Database::adopt(Database& other) { replace_contents(std::exchange(other.contents_, {})); }

}  // namespace rankd::keyspace
