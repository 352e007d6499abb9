#include "rankd/base/text.h"
#include "rankd/keyspace/database.h"

namespace rankd::keyspace {
namespace {

// The number of views on the longest path from `name`, which `neighbours` leads on from.
template <typename Neighbours>
int longest_chain(std::string_view name, const Neighbours& neighbours,
                  std::map<std::string_view, int>& known) {
  if (const auto found = known.find(name); found != known.end()) return found->second;
  int longest = 0;
  for (const std::string_view next : neighbours(name))
    longest = std::max(longest, 1 + longest_chain(next, neighbours, known));
  return known[name] = longest;
}

}  // namespace

Status Database::check_view(std::string_view name, std::span<const std::string> sources) const {
  const auto below = [&](std::string_view key) {
    const Leaderboard* const owner = key != name ? peek(key) : nullptr;
    if (owner == nullptr || owner->view() == nullptr) return std::vector<std::string_view>();
    return std::vector<std::string_view>(owner->view()->sources().begin(), owner->view()->sources().end());
  };
  std::map<std::string_view, int> depths;
  int depth = 0;
  for (const std::string& source : sources) depth = std::max(depth, 1 + longest_chain(source, below, depths));
  if (depths.contains(name)) return fail("view {} would be its own source, through a cycle", quote(name));

  const auto above = [&](std::string_view key) {
    std::vector<std::string_view> names;
    for (const Leaderboard* const reader : readers_of(key)) {
      const View& view = *reader->view();
      if (std::count(view.sources().begin(), view.sources().end(), key) > 0) names.emplace_back(view.name);
    }
    return names;
  };
  std::map<std::string_view, int> heights;
  if (depth + longest_chain(name, above, heights) > View::kMaxDepth) {
    return fail("view {} would take the depth of views past the limit of {}", quote(name), View::kMaxDepth);
  }
  return {};
}

const std::set<Leaderboard*>& Database::readers_of(std::string_view name) const {
  static const std::set<Leaderboard*> none;
  const auto found = contents_.readers.find(name);
  return found != contents_.readers.end() ? found->second : none;
}

// A source with an `@` may be a key of its own or a period of another, now or later, so both names count.
void Database::subscribe(std::string_view name, Leaderboard& owner) {
  owner.view()->name = name;
  for (const std::string& source : owner.view()->sources()) {
    contents_.readers[source].insert(&owner);
    contents_.readers[std::string(base_name(source))].insert(&owner);
  }
  rebind(owner);
}

void Database::unsubscribe(Leaderboard& owner) {
  View& view = *owner.view();
  for (size_t i = 0; i < view.sources().size(); ++i) {
    for (const std::string_view name : {std::string_view(view.sources()[i]), base_name(view.sources()[i])}) {
      const auto found = contents_.readers.find(name);
      if (found == contents_.readers.end()) continue;
      found->second.erase(&owner);
      if (found->second.empty()) contents_.readers.erase(found);
    }
    view.bind(i, nullptr, owner.board());
  }
}

void Database::rebind(Leaderboard& owner) {
  View& view = *owner.view();
  std::vector<const ranking::Schema*> schemas;
  for (size_t i = 0; i < view.sources().size(); ++i) {
    const auto reading = locate(view.sources()[i]);
    const bool exists = reading.ok() && reading->owner != nullptr;
    view.bind(i, exists ? reading->stored : nullptr, owner.board());
    schemas.push_back(exists ? &reading->board().schema() : nullptr);
  }
  if (view.refit(*owner.options().schema, schemas)) {
    replace_board(view.name, owner, view.schema());
    view.learn_all();
    boards_moved(view.name);
  }
  schedule(view.name, owner);
}

bool Database::recompute(Leaderboard& owner, std::string_view member) {
  ranking::Board& board = owner.board();
  const auto entry = owner.view()->compute(member);
  return entry ? board.update(member, *entry) : board.erase(member);
}

// Goes up a level at a time, so a view that many paths lead to is recomputed once per level at most.
void Database::spread(std::string_view name, const ranking::Board& board, std::string_view member) {
  std::vector<Leaderboard*> next;
  const auto announce = [&](std::string_view key, const ranking::Board& changed) {
    fire_watches(key, &changed);
    for (Leaderboard* const reader : readers_of(key)) {
      if (reader->view()->reads(changed)) next.push_back(reader);
    }
  };
  announce(name, board);
  while (!next.empty()) {
    std::vector<Leaderboard*> level = std::exchange(next, {});
    std::sort(level.begin(), level.end());
    level.erase(std::unique(level.begin(), level.end()), level.end());
    for (Leaderboard* const reader : level) {
      if (recompute(*reader, member)) announce(reader->view()->name, reader->board());
    }
  }
}

void Database::board_emptying(std::string_view name, const ranking::Board& board) {
  fire_watches(name, &board);
  for (Leaderboard* const reader : readers_of(name)) {
    if (reader->view()->reads(board)) reader->view()->forget(board, reader->board());
    schedule(reader->view()->name, *reader);
  }
}

void Database::board_loaded(std::string_view name, const ranking::Board& board) {
  fire_watches(name, &board);
  for (Leaderboard* const reader : readers_of(name)) {
    reader->view()->learn(board);
    schedule(reader->view()->name, *reader);
  }
}

// The name, or its period keys, may stand for other boards than before.
void Database::boards_moved(std::string_view name) {
  if (const auto found = watches_.find(name); found != watches_.end()) {
    for (Watch* const watch : found->second) {
      const ranking::Board* const board = board_of(watch->name_);
      if (std::exchange(watch->board_, board) != board) watch->fire();
    }
  }
  for (Leaderboard* const reader : readers_of(name)) rebind(*reader);
}

void Database::key_changed(std::string_view name) {
  fire_watches(name, nullptr);
  boards_moved(name);
}

// A watch on the key itself sees every change to it; one on a period key, only those to its board.
void Database::fire_watches(std::string_view name, const ranking::Board* board) {
  const auto found = watches_.find(name);
  if (found == watches_.end()) return;
  for (Watch* const watch : found->second) {
    if (watch->name_ == name || (board != nullptr && watch->board_ == board)) watch->fire();
  }
}

}  // namespace rankd::keyspace
