#include "rankd/leaderboard/matches/match_tokens.h"

#include <array>

namespace rankd::leaderboard::matches {

change::SpendMatchToken MatchTokens::read(ranking::Cursor row) {
  return {row.member(), ranking::integer_from_word(row.word(0)), row.word(1)};
}

std::optional<change::SpendMatchToken> MatchTokens::find(std::string_view token, Nanos now) const {
  const ranking::Cursor row = spent_.find(token);
  return row && retention_.holds(read(row).time, now) ? std::optional(read(row)) : std::nullopt;
}

Nanos MatchTokens::next_expiry() const {
  return spent_.empty() ? kForever : retention_.expiry(read(spent_.first()).time);
}

void MatchTokens::outline(Nanos now, Outline& outline) const {
  outline.add(Table{[this] { return &spent_; },
                    [this, now](ranking::Cursor row, const Emit& emit) {
                      return retention_.holds(read(row).time, now) ? emit(read(row)) : Status();
                    }});
}

void MatchTokens::spend(const change::SpendMatchToken& token) {
  spent_.put(token.token, std::array{ranking::word_from_integer(token.time), token.id});
}

void MatchTokens::tidy(Nanos now, Budget& budget) {
  for (; next_expiry() <= now && !budget.spent(); budget.spend()) spent_.erase(spent_.first());
}

}  // namespace rankd::leaderboard::matches
