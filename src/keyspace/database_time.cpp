#include <array>

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {
namespace {

constexpr Nanos kAtOnce = INT64_MIN;

// What dropping a key or rolling its periods takes from a budget.
constexpr Database::Budget kKeyCost = 4;
// Folding this many rows of a history costs about as much as moving an entry.
constexpr Database::Budget kRowsPerEntry = 64;

bool has_overdue_window(const Leaderboard& owner) {
  bool overdue = false;
  owner.for_each_window([&](uint8_t, const Window& window) { overdue = overdue || window.overdue(); });
  return overdue;
}

}  // namespace

bool Database::catch_up(std::string_view name, Budget& budget) {
  Seen seen;
  return catch_up(name, budget, seen);
}

ranking::Cursor Database::first_due() const {
  const ranking::Cursor first = contents_.agenda.first();
  return first && ranking::integer_from_word(first.word(0)) <= common_.time ? first : ranking::Cursor();
}

Leaderboard* Database::find_live(std::string_view name) {
  const ranking::Cursor key = keys().find(name);
  if (!key) return nullptr;
  if (is_live(key)) return &Keys::value(key);
  commit(name, change::Drop{});
  ++expired_keys_;
  return nullptr;
}

bool Database::catch_up(std::string_view name, Budget& budget, Seen& seen) {
  Leaderboard* owner = find_live(name);
  if (owner != nullptr && owner->view() != nullptr)
    return !anything_due() || catch_up_view(*owner, budget, seen);
  if (const std::string_view base = base_name(name); owner == nullptr && base.size() < name.size()) {
    name = base;
    owner = find_live(name);
  }
  return owner == nullptr || owner->periods() == nullptr || catch_up_periods(name, *owner, budget);
}

bool Database::catch_up_periods(std::string_view name, Leaderboard& owner, Budget& budget) {
  const bool rolling = owner.periods()->next_roll() <= common_.time;
  if (!rolling && !first_due()) return true;
  if (rolling) roll(name, owner);
  budget -= kKeyCost;

  std::string member;
  owner.for_each_window([&](uint8_t, Window& window) {
    for (ranking::Cursor due = window.overdue(); due && budget > 0; due = window.overdue()) {
      budget -= 1 + static_cast<Budget>(window.rows_of(due)) / kRowsPerEntry;
      member = due.member();
      if (window.refresh(member, owner.hides(member))) entry_changed(name, window.board(), member);
    }
  });
  schedule(name, owner);
  if (has_overdue_window(owner)) return false;
  if (!common_.following && owner.vacant()) commit(name, change::Drop{.keep_tokens = true});
  return true;
}

bool Database::catch_up_view(Leaderboard& owner, Budget& budget, Seen& seen) {
  if (!seen.insert(&owner).second) return true;
  View& view = *owner.view();
  for (const std::string& source : view.sources()) {
    if (!catch_up(source, budget, seen)) return false;
  }
  while (view.behind()) {
    if (budget-- <= 0) return false;
    for (const std::string& member : view.take_backlog(owner.board())) {
      if (recompute(owner, member)) entry_changed(view.name, owner.board(), member);
      budget -= static_cast<Budget>(view.sources().size() + 1) / 2;
    }
  }
  contents_.agenda.erase(view.name);
  return true;
}

void Database::roll(std::string_view name, Leaderboard& owner) {
  common_.record_time();
  auto dropped = owner.periods()->roll(owner.options(), common_.time);
  boards_moved(name);
  size_t bytes = 0;
  for (const auto& period : dropped) {
    contents_.stored_members -= period.mapped().ranked().size();
    bytes += period.mapped().bytes();
  }
  common_.reclaimer.retire(std::move(dropped), bytes);
  schedule(name, owner);
}

void Database::schedule(std::string_view name, const Leaderboard& owner) {
  if (owner.view() != nullptr && !owner.view()->behind()) return;
  const Nanos when =
      owner.view() != nullptr || has_overdue_window(owner) ? kAtOnce : owner.periods()->next_roll();
  const std::array words = {ranking::word_from_integer(when)};
  const ranking::Cursor planned = contents_.agenda.find(name);
  if (!planned || planned.word(0) != words[0]) contents_.agenda.put(name, words);
}

void Database::sweep_tokens(Budget& budget) {
  while (budget > 0) {
    const ranking::Cursor due = contents_.tokens.due(common_.time);
    if (!due) return;
    const std::string name(due.member());
    Tokens& tokens = contents_.tokens.value(due);
    for (; budget > 0 && tokens.next_expiry() <= common_.time; --budget) tokens.forget_oldest();
    if (tokens.used().empty()) {
      contents_.tokens.take(name);
    } else {
      contents_.tokens.reorder(name, tokens.next_expiry());
    }
  }
}

bool Database::work(Budget& budget) {
  for (; budget > 0 && !keys().empty() && !is_live(keys().first()); budget -= kKeyCost) {
    find_live(std::string(keys().first().member()));
  }
  for (; budget > 0; --budget) {
    const ranking::Cursor due = first_due();
    if (!due) break;
    Seen seen;
    catch_up(std::string(due.member()), budget, seen);
  }
  sweep_tokens(budget);
  return budget <= 0;
}

}  // namespace rankd::keyspace
