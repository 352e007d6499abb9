#include "rankd/keyspace/views/view_graph.h"

#include <algorithm>

#include "rankd/keyspace/tables/contents.h"
#include "rankd/keyspace/views/formulas.h"
#include "rankd/keyspace/views/freshness.h"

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

// Views that fall behind together catch up in the order of their names. That of their addresses would
// differ from one run to the next, and a simulated run must repeat.
template <typename Views, typename Name>
std::vector<View*> sorted_by(const Views& views, Name name) {
  std::vector<View*> sorted(views.begin(), views.end());
  std::ranges::sort(sorted, {}, name);
  return sorted;
}

// A view that leaves members out may have done so because of the very entries that are going. Those members
// are not on its own board, so they must be looked for in the sources that stay.
void rescan_for_admissions(StaleMembers& stale, const ViewDefinition& definition,
                           std::span<const ranking::Board* const> sources, const ranking::Board* losing) {
  if (definition.selection.intersect || (!definition.has_expressions() && definition.fresh == 0)) return;
  for (size_t source = 0; source < sources.size(); ++source) {
    if (sources[source] != nullptr && sources[source] != losing) stale.scan_source(source);
  }
}

}  // namespace

size_t ViewGraph::count_above(std::string_view name) const {
  std::set<const View*> seen;
  for (std::vector<std::string_view> names{name}; !names.empty();) {
    const std::set<View*>& readers = readers_of(names.back());
    names.pop_back();
    for (const View* const reader : readers) {
      if (seen.insert(reader).second) names.emplace_back(reader->name_);
    }
  }
  return seen.size();
}

Status ViewGraph::check(std::string_view name, std::span<const std::string> sources) const {
  const auto below = [&](std::string_view key) {
    const Value* const value = key != name ? contents_.keys().peek(key) : nullptr;
    const View* const view = value != nullptr ? value->as<View>() : nullptr;
    return view != nullptr ? std::span(view->definition().sources) : std::span<const std::string>();
  };
  std::map<std::string_view, int> depths;
  int depth = 0;
  for (const std::string& source : sources) depth = std::max(depth, 1 + longest_chain(source, below, depths));
  if (depths.contains(name)) return fail("view {} would be its own source, through a cycle", quote(name));

  const auto above = [&](std::string_view key) {
    std::vector<std::string_view> names;
    for (const View* const reader : readers_of(key)) {
      const auto& its_sources = reader->definition().sources;
      if (std::count(its_sources.begin(), its_sources.end(), key) > 0) names.emplace_back(reader->name_);
    }
    return names;
  };
  std::map<std::string_view, int> heights;
  if (depth + longest_chain(name, above, heights) > kMaxDepth) {
    return fail(Code::kLimit, "view {} would take the depth of views past the limit of {}", quote(name),
                kMaxDepth);
  }
  return {};
}

void ViewGraph::add(std::string_view name, View& view) {
  view.name_ = name;
  for (const std::string& source : view.definition().sources) {
    links_.by_name[source].insert(&view);
    links_.by_name[std::string(KeyName(source).base)].insert(&view);
    links_.by_name[std::string(KeyName(source).outer_base())].insert(&view);
  }
  if (view.freshness_) ++links_.with_fresh;
  view.must_rebind_ = true;
  enqueue(view);
}

void ViewGraph::remove(View& view) {
  for (size_t source = 0; source < view.bound_.size(); ++source) {
    const std::string_view source_name = view.definition().sources[source];
    for (const std::string_view name :
         {source_name, KeyName(source_name).base, KeyName(source_name).outer_base()}) {
      const auto found = links_.by_name.find(name);
      if (found == links_.by_name.end()) continue;
      found->second.erase(&view);
      if (found->second.empty()) links_.by_name.erase(found);
    }
    bind(view, source, nullptr);
  }
  // If it is only being moved, it may find other sources there.
  view.stale_.scan_own_board();
  view.queued_ = false;
  links_.behind.set(view.name_, kForever);
  links_.ageing.set(view.name_, kForever);
  if (view.freshness_) --links_.with_fresh;
}

void ViewGraph::key_leaving(std::string_view name) {
  std::map<const ranking::Board*, Departure> departures;
  for (View* const view : sorted_by(readers_of(name), &View::name_)) {
    for (size_t source = 0; source < view->bound_.size(); ++source) {
      const std::string_view source_name = view->definition().sources[source];
      const ranking::Board* const board = view->bound_[source];
      if (board == nullptr || (source_name != name && KeyName(source_name).base != name &&
                               KeyName(source_name).outer_base() != name))
        continue;
      unbind(*view, source, departures.try_emplace(board, *board).first->second);
    }
  }
}

const ranking::Board* ViewGraph::some_reader(const ranking::Board& board) const {
  const auto found = links_.by_board.find(&board);
  return found != links_.by_board.end() ? &(*found->second.begin())->board_ : nullptr;
}

bool ViewGraph::is_behind(const View& view) const {
  return view.queued_ || (view.freshness_ && links_.ageing.is_due(view.name_, time_.now()));
}

bool ViewGraph::catch_up(View& view, Budget& budget) {
  if (!is_behind(view)) return true;
  enqueue(view);
  const int64_t steps_each = view.steps_per_member() + contents_.feed_of(view.name_).steps_per_entry();
  if (view.must_rebind_) {
    if (budget.spent()) return false;
    rebind(view);
    budget.spend(steps_each);
  }
  constexpr int64_t kStepsAtOnce = 64;
  while (!view.stale_.empty() || (view.freshness_ && view.freshness_->next_due() <= time_.now())) {
    if (budget.spent()) return false;
    const auto members = take_work(view, std::max<int64_t>(kStepsAtOnce / steps_each, 1));
    for (const std::string& member : members) recompute(view, member);
    budget.spend(1 + steps_each * std::ssize(members));
  }
  view.queued_ = false;
  links_.behind.set(view.name_, kForever);
  if (view.freshness_) links_.ageing.set(view.name_, view.freshness_->next_due());
  return true;
}

std::vector<std::string> ViewGraph::take_work(View& view, size_t about) {
  if (view.stale_.empty()) return view.freshness_->take_due(time_.now(), about);
  return view.stale_.take(view.board_, view.bound_, about);
}

// The change goes up a level at a time, so a view that many paths lead to is recomputed at most once for
// each level. Recomputing a view announces its own change, which arrives here and only joins the next level.
void ViewGraph::entry_changed(const leaderboard::Feed&, const leaderboard::EntryChange& change) {
  const auto& [source, member, before, after] = change;
  const auto found = links_.by_board.find(&source.board);
  if (found == links_.by_board.end() || (before == nullptr && after == nullptr)) return;
  const bool is_same = before != nullptr && after != nullptr && *before == *after;
  for (View* const view : found->second) {
    if (!is_same || (view->formulas_ && view->formulas_->reads_features())) next_level_.push_back(view);
  }
  if (!level_.empty()) return;
  while (!next_level_.empty()) {
    level_.swap(next_level_);
    std::ranges::sort(level_, {}, &View::name_);
    level_.erase(std::unique(level_.begin(), level_.end()), level_.end());
    for (View* const view : level_) recompute(*view, change.member);
    level_.clear();
  }
}

void ViewGraph::entries_leaving(const leaderboard::Feed&, leaderboard::Source source,
                                ranking::Range positions) {
  Departure departure(source.board, positions);
  for (View* const view : readers_of(source.board)) {
    view->stale_.add_departure(departure, view->board_);
    if (departure.size() > 0)
      rescan_for_admissions(view->stale_, view->definition_, view->bound_, &source.board);
    enqueue(*view);
  }
}

void ViewGraph::entries_loaded(const leaderboard::Feed&, leaderboard::Source source, ranking::Range) {
  for (View* const view : readers_of(source.board)) {
    for (size_t position = 0; position < view->bound_.size(); ++position) {
      if (view->bound_[position] == &source.board) view->stale_.scan_source(position);
    }
    enqueue(*view);
  }
}

void ViewGraph::board_leaving(const leaderboard::Feed&, leaderboard::Source source) {
  Departure departure(source.board);
  for (View* const view : readers_of(source.board)) {
    for (size_t position = 0; position < view->bound_.size(); ++position) {
      if (view->bound_[position] == &source.board) unbind(*view, position, departure);
    }
  }
}

void ViewGraph::boards_moved(const leaderboard::Feed& feed) {
  for (View* const view : sorted_by(readers_of(feed.key()), &View::name_)) {
    view->must_rebind_ = true;
    enqueue(*view);
  }
}

const std::set<View*>& ViewGraph::readers_of(std::string_view name) const {
  static const std::set<View*> none;
  const auto found = links_.by_name.find(name);
  return found != links_.by_name.end() ? found->second : none;
}

// A copy, so that the caller may unbind them.
std::vector<View*> ViewGraph::readers_of(const ranking::Board& board) const {
  std::vector<View*> readers;
  if (const auto found = links_.by_board.find(&board); found != links_.by_board.end()) {
    std::unique_copy(found->second.begin(), found->second.end(), std::back_inserter(readers));
  }
  return sorted_by(readers, &View::name_);
}

void ViewGraph::enqueue(View& view) {
  if (!std::exchange(view.queued_, true)) links_.behind.set(view.name_, ++links_.last_ticket);
}

void ViewGraph::bind(View& view, size_t source, const ranking::Board* board) {
  if (const auto found = links_.by_board.find(view.bound_[source]); found != links_.by_board.end()) {
    found->second.erase(found->second.find(&view));
    if (found->second.empty()) links_.by_board.erase(found);
  }
  view.bound_[source] = board;
  view.stale_.cancel_scan(source);
  if (board == nullptr) return;
  links_.by_board[board].insert(&view);
  if (!board->ranked().empty()) view.stale_.scan_source(source);
}

void ViewGraph::unbind(View& view, size_t source, Departure& departure) {
  view.stale_.add_departure(departure, view.board_);
  bind(view, source, nullptr);
  if (departure.size() > 0) rescan_for_admissions(view.stale_, view.definition_, view.bound_, nullptr);
  view.must_rebind_ = true;
  enqueue(view);
}

// A source that holds another type, or names a part that cannot be, reads as a missing key.
void ViewGraph::rebind(View& view) {
  std::vector<const ranking::Schema*> schemas;
  for (size_t source = 0; source < view.bound_.size(); ++source) {
    const auto reading = contents_.locate(view.definition().sources[source]);
    const bool exists = reading.ok() && reading->value != nullptr;
    schemas.push_back(exists ? &reading->board().schema() : nullptr);
    const ranking::Board* const board = exists ? reading->stored : nullptr;
    if (exists && view.formulas_) view.formulas_->bind(source, *reading);
    if (board == view.bound_[source]) continue;
    if (view.bound_[source] != nullptr) {
      Departure departure(*view.bound_[source]);
      unbind(view, source, departure);
    }
    bind(view, source, board);
  }
  view.must_rebind_ = false;

  ranking::Schema fitting = view.fitting_schema(schemas);
  if (fitting == view.schema_) return;
  const leaderboard::Feed feed = contents_.feed_of(view.name_);
  // Other views must not read the board under its new schema before they have fitted their own to it.
  feed.announce(&Listener::board_leaving, leaderboard::Source{{}, view.board_});
  view.schema_ = std::move(fitting);
  leaderboard::BoardWriter(view.board_, {}, feed).clear(view.schema_);
  if (view.freshness_) view.freshness_->clear(feed.reclaimer());
  feed.announce(&Listener::boards_moved);
  for (size_t source = 0; source < view.bound_.size(); ++source) bind(view, source, view.bound_[source]);
}

void ViewGraph::recompute(View& view, std::string_view member) {
  const leaderboard::Feed feed = contents_.feed_of(view.name_);
  const std::optional<ranking::Entry> entry = view.compute(member, time_.now());
  // A view that is behind goes on the agenda when it has caught up.
  if (view.freshness_ && view.freshness_->follow(member, entry) && !view.queued_)
    links_.ageing.set(view.name_, view.freshness_->next_due());
  leaderboard::BoardWriter(view.board_, {}, feed).update(member, entry);
}

}  // namespace rankd::keyspace
