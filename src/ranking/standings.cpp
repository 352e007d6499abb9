#include "rankd/ranking/standings.h"

namespace rankd::ranking {

Cursor Standings::at(size_t place) const {
  return place < size() ? index_.at(descending_ ? size() - 1 - place : place) : Cursor();
}

size_t Standings::place(Cursor entry) const {
  const size_t position = Index::position(entry);
  return descending_ ? size() - 1 - position : position;
}

size_t Standings::rank(Cursor entry, RankStyle style) const {
  if (style == RankStyle::kStrict) return place(entry) + 1;
  if (style == RankStyle::kCompetition) return better(entry) + 1;
  const size_t lower_scores = Index::scores_before(entry);
  return descending_ ? index_.distinct_scores() - lower_scores : lower_scores + 1;
}

size_t Standings::better(Cursor entry) const {
  return descending_ ? size() - index_.tie_end(entry) : index_.tie_begin(entry);
}

size_t Standings::worse(Cursor entry) const {
  return descending_ ? index_.tie_begin(entry) : size() - index_.tie_end(entry);
}

Result<Range> Standings::between(std::string_view best, std::string_view worst) const {
  const auto locate = [&](std::string_view text, bool is_best) -> Result<size_t> {
    if (text == "*") return is_best ? 0 : size();
    const auto bound = schema_.parse_bound(text, is_best == descending_);
    RANKD_TRY(bound);
    return places_before(bound->gap());
  };
  const auto from = locate(best, true);
  RANKD_TRY(from);
  const auto to = locate(worst, false);
  RANKD_TRY(to);
  return Range{*from, std::max(*from, *to)};
}

Range Standings::ahead_of(std::string_view member, const Entry& entry) const {
  return {0, places_before(schema_.key(entry), member, false)};
}

Range Standings::behind(std::string_view member, const Entry& entry) const {
  return {places_before(schema_.key(entry), member, true), size()};
}

size_t Standings::rank_of_newcomer(const Entry& entry, RankStyle style) const {
  if (style == RankStyle::kStrict) return places_before(schema_.key(entry), std::nullopt, true) + 1;
  const size_t ahead = places_before(entry.score, std::nullopt, false);
  return style == RankStyle::kDense && ahead > 0 ? rank(at(ahead - 1), style) + 1 : ahead + 1;
}

size_t Standings::places_before(WordSpan words, std::optional<std::string_view> member, bool behind) const {
  const size_t ordered = std::min<size_t>(words.size(), index_.shape().ordered);
  return places_before(Gap{words.first(ordered), member, behind != descending_});
}

size_t Standings::places_before(const Gap& gap) const {
  const size_t position = index_.position(gap);
  return descending_ ? size() - position : position;
}

}  // namespace rankd::ranking
