#include "rankd/leaderboard/matches/match_list.h"

#include <algorithm>

namespace rankd::leaderboard::matches {
namespace {

std::span<const Appearance> appearances_of(const Players& players, std::string_view member) {
  const auto player = players.find(member);
  return player ? players.appearances(*player) : std::span<const Appearance>();
}

std::span<const Appearance> up_to(std::span<const Appearance> appearances, Serial last) {
  return {appearances.begin(),
          std::lower_bound(appearances.begin(), appearances.end(), Appearance(last + 1, 0))};
}

}  // namespace

std::optional<Serial> list_matches(const Matches& matches, const MatchFilter& filter, Nanos now,
                                   size_t most_looks,
                                   const std::function<bool(const RememberedMatch&)>& visit) {
  const MatchJournal& journal = matches.journal();
  const auto wanted = [&](Serial serial, std::string_view bytes) -> std::optional<RememberedMatch> {
    const MatchHeader header = MatchHeader::of(bytes);
    if (header.is_adjustment() || !matches.remembers(serial, header, now)) return std::nullopt;
    if (filter.period && !(header.slot(*filter.period, 0) && matches.counts_in(*filter.period, serial)))
      return std::nullopt;
    return RememberedMatch::decode(bytes, matches.system());
  };

  ranking::Cursor row = filter.resume_at ? journal.rows().find(NumberName(*filter.resume_at))
                                         : journal.last_before(filter.before);
  if (!filter.member) {
    for (; row; row.retreat(), --most_looks) {
      if (most_looks == 0) return NumberName::number_of(row);
      const auto match = wanted(NumberName::number_of(row), MatchJournal::bytes_of(row));
      if (match && !visit(*match)) return std::nullopt;
    }
  }
  if (!row) return std::nullopt;

  auto own = up_to(appearances_of(journal.players(), *filter.member), NumberName::number_of(row));
  auto others = filter.versus ? appearances_of(journal.players(), *filter.versus) : own;
  for (; !own.empty() && !others.empty(); --most_looks) {
    const Serial serial = own.back().serial();
    if (most_looks == 0) return serial;
    if (others.back().serial() > serial) {
      others = up_to(others, serial);
    } else if (others.back().serial() < serial) {
      own = up_to(own, others.back().serial());
    } else {
      const auto match = wanted(serial, *journal.find(serial));
      const bool fits = match && (!filter.versus || match->side_of(own.back().position()) !=
                                                        match->side_of(others.back().position()));
      if (fits && !visit(*match)) return std::nullopt;
      own = own.first(own.size() - 1);
    }
  }
  return std::nullopt;
}

}  // namespace rankd::leaderboard::matches
