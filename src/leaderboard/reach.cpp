#include "rankd/leaderboard/reach.h"

#include "features.h"
#include "rankd/leaderboard/leaderboard.h"

namespace rankd::leaderboard {
namespace {

// On any other board, the end of a period only begins an empty one.
bool rolling_alters_rows(const Leaderboard& board) {
  return board.options().loses_entries_with_time() ||
         std::ranges::any_of(board.features(), &Feature::rolling_alters_rows);
}

template <typename Kind>
Reach reach_of_kind(const Leaderboard& board, const Kind& change, const VisitName& visit) {
  if constexpr (Features::has_own_reach<Kind>) {
    return board.feature<Features::For<Kind>>().reach(change, visit);
  } else if constexpr (requires { change.member; }) {
    visit(change.member);
    return Reach::kNamedRows;
  } else {
    return std::is_same_v<Kind, change::StartSeason> ? Reach::kRoll : Reach::kWholeKey;
  }
}

}  // namespace

Reach reach_of(const Leaderboard& board, const BoardChange& change, const VisitName& visit) {
  const Reach reach = std::visit([&](const auto& kind) { return reach_of_kind(board, kind, visit); }, change);
  if (reach != Reach::kRoll) return reach;
  return rolling_alters_rows(board) ? Reach::kUpheaval : Reach::kNamedRows;
}

bool is_turning(const Leaderboard& board) {
  return board.schedule().derived == kLongAgo && rolling_alters_rows(board);
}

bool is_upheaval_due(const Leaderboard& board, Nanos now, bool with_duties) {
  const auto has_ended = [&](const Periods::Series& series) { return series.current_end <= now; };
  if (now >= board.schedule().derived && rolling_alters_rows(board) &&
      std::ranges::any_of(board.periods().series(), has_ended)) {
    return true;
  }
  return with_duties && now >= board.schedule().duties &&
         std::ranges::any_of(board.features(), [&](const auto& feature) {
           return feature->duties_alter_rows() && feature->schedule().duties <= now;
         });
}

}  // namespace rankd::leaderboard
