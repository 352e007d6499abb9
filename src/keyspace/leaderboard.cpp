#include "rankd/keyspace/leaderboard.h"

#include <array>

namespace rankd::keyspace {

Leaderboard::Leaderboard(SharedOptions options) : options_(std::move(options)), board_(*options_->schema) {
  if (!options_->periods.empty()) extras().periods = std::make_unique<Periods>(*options_);
}

Leaderboard::Leaderboard(SharedOptions options, const change::DeclareView& definition)
    : options_(std::move(options)), board_(*options_->schema) {
  extras().view = std::make_unique<View>(definition, *options_->schema);
}

void Leaderboard::alter(const Options& wanted) {
  Options altered = *options_;
  altered.cap = wanted.cap;
  altered.dedupe = wanted.dedupe;
  altered.grace = wanted.grace;
  altered.keep = wanted.keep;
  altered.declared = wanted.declared;
  if (!options_->require_same(altered).ok() && !extras().first_options) extras_->first_options = options_;
  options_ = std::make_shared<const Options>(std::move(altered));
}

void Leaderboard::set_hidden(std::string_view member, bool hidden) {
  if (hidden) {
    extras().hidden.put(member, std::array{ranking::Word{0}});
  } else {
    extras().hidden.erase(member);
  }
}

bool Leaderboard::has(std::string_view member) const {
  bool found = false;
  for_each_board([&](Place, const ranking::Board& board) { found = found || board.find(member); });
  for_each_window([&](uint8_t, const Window& window) { found = found || window.has_history(member); });
  return found;
}

bool Leaderboard::vacant() const {
  if (options_->declared || !board_.empty() || (extras_ && !extras_->hidden.empty())) return false;
  if (periods() == nullptr) return true;
  const auto is_empty = [](const Periods::Series& series) {
    return series.window ? series.window->empty()
                         : std::all_of(series.boards.rbegin(), series.boards.rend(),
                                       [](const auto& period) { return period.second.empty(); });
  };
  return std::all_of(periods()->series().begin(), periods()->series().end(), is_empty);
}

size_t Leaderboard::stored_members() const {
  size_t members = 0;
  for_each_board([&](Place, const ranking::Board& board) { members += board.ranked().size(); });
  return members;
}

size_t Leaderboard::bytes() const {
  size_t total = sizeof *this + board_.bytes();
  if (!extras_) return total;
  total += sizeof(Extras) + extras_->hidden.bytes() + (view() != nullptr ? view()->bytes() : 0);
  if (periods() == nullptr) return total;
  for_each_board([&](Place, const ranking::Board& board) { total += sizeof board + board.bytes(); });
  for_each_window([&](uint8_t, const Window& window) { total += window.bytes(); });
  return total + sizeof(Periods) + periods()->series().size_bytes();
}

Leaderboard::Extras& Leaderboard::extras() {
  if (!extras_) extras_ = std::make_unique<Extras>();
  return *extras_;
}

}  // namespace rankd::keyspace
