#include "rankd/leaderboard/parts/latest_time.h"

namespace rankd::leaderboard {

void LatestTime::change(const ranking::Board& board, std::optional<Nanos> before,
                        std::optional<Nanos> after) {
  const size_t wanted = 2 + board.ranked().size() / 64;
  if (after && !latest_.empty() && *after >= latest_.front()) {
    latest_.insert(std::upper_bound(latest_.begin(), latest_.end(), *after), *after);
  }
  if (before && !latest_.empty() && *before >= latest_.front()) {
    latest_.erase(std::upper_bound(latest_.begin(), latest_.end(), *before) - 1);
  }
  if (latest_.size() >= 2 * wanted)
    latest_.erase(latest_.begin(), latest_.end() - static_cast<ptrdiff_t>(wanted));
  if (!latest_.empty()) return;

  std::vector<Nanos> times;
  for (ranking::Cursor entry = board.ranked().first(); entry; entry.advance()) {
    times.push_back(board.schema().time(entry));
  }
  const auto first_kept = times.end() - static_cast<ptrdiff_t>(std::min(wanted, times.size()));
  std::nth_element(times.begin(), first_kept, times.end());
  latest_.assign(first_kept, times.end());
  std::sort(latest_.begin(), latest_.end());
}

}  // namespace rankd::leaderboard
