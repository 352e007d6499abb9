#include "rankd/keyspace/view.h"

namespace rankd::keyspace {
namespace {

using ranking::Board;

constexpr size_t kBacklogStep = 64;

// The names of a board up to this size are copied in well under a millisecond.
constexpr size_t kMostBytesToCopy = 1 << 20;

// Returns the next cursor.
uint64_t scan_members(const Board& board, uint64_t cursor, std::vector<std::string>& members) {
  std::vector<ranking::Cursor> found;
  cursor = board.ranked().scan(cursor, kBacklogStep, found);
  for (const ranking::Cursor entry : found) members.emplace_back(entry.member());
  return cursor;
}

}  // namespace

View::View(const change::DeclareView& definition, ranking::Schema declared)
    : sources_(definition.sources.begin(), definition.sources.end()),
      weights_(definition.weights),
      aggregate_(definition.aggregate),
      schema_(std::move(declared)),
      bound_(sources_.size()) {}

size_t View::bytes() const {
  size_t total = sizeof *this + weights_.size() * sizeof(double) + bound_.size() * sizeof(void*);
  for (const std::string& source : sources_) total += sizeof(std::string) + source.size();
  return total;
}

bool View::reads(const Board& board) const {
  return std::find(bound_.begin(), bound_.end(), &board) != bound_.end();
}

void View::bind(size_t source, const Board* board, const Board& own) {
  if (bound_[source] == board) return;
  if (bound_[source] != nullptr) forget(*bound_[source], own);
  bound_[source] = board;
  source_scans_.erase(source);
  if (board != nullptr && !board->ranked().empty()) source_scans_[source] = 0;
}

// The result depends on nothing that came before, so a restart or a replica arrives at the same.
bool View::refit(const ranking::Schema& declared, std::span<const ranking::Schema* const> sources) {
  const auto all_have = [&](const ranking::Schema& fields) {
    return std::all_of(sources.begin(), sources.end(), [&](const ranking::Schema* source) {
      return source == nullptr || source->same_fields(fields);
    });
  };
  const bool complete = std::count(sources.begin(), sources.end(), nullptr) == 0 && !sources.empty();
  ranking::Schema fitting(declared.ties());
  if (weights_.empty() && complete && all_have(*sources[0])) {
    fitting = *sources[0];
  } else if (weights_.empty() && all_have(declared)) {
    fitting = declared;
  }
  return std::exchange(schema_, fitting) != fitting;
}

std::optional<ranking::Entry> View::compute(std::string_view member) const {
  return ranking::Combination(schema_, bound_, weights_, aggregate_).unite(member);
}

// The board will not be there to read later. If it is too large to copy, its members are found
// among the view's own.
void View::forget(const Board& board, const Board& own) {
  if (board.ranked().empty() || own.empty()) return;
  if (board.ranked().bytes() > kMostBytesToCopy || revisit_.size() > own.ranked().size()) {
    own_scan_ = 0;
    revisit_ = {};
    return;
  }
  for (ranking::Cursor entry = board.ranked().first(); entry; entry.advance())
    revisit_.emplace_back(entry.member());
}

void View::learn(const Board& board) {
  for (size_t source = 0; source < bound_.size(); ++source) {
    if (bound_[source] == &board) source_scans_[source] = 0;
  }
}

void View::learn_all() {
  for (const Board* board : bound_) {
    if (board != nullptr) learn(*board);
  }
}

std::vector<std::string> View::take_backlog(const Board& own) {
  std::vector<std::string> members;
  if (!revisit_.empty()) {
    for (; !revisit_.empty() && members.size() < kBacklogStep; revisit_.pop_back()) {
      members.push_back(std::move(revisit_.back()));
    }
    if (revisit_.empty()) revisit_.shrink_to_fit();
  } else if (own_scan_) {
    own_scan_ = scan_members(own, *own_scan_, members);
    if (own_scan_ == 0) own_scan_.reset();
  } else if (!source_scans_.empty()) {
    auto& [source, cursor] = *source_scans_.begin();
    cursor = scan_members(*bound_[source], cursor, members);
    if (cursor == 0) source_scans_.erase(source_scans_.begin());
  }
  return members;
}

}  // namespace rankd::keyspace
