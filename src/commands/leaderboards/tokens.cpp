#include "tokens.h"

#include "rankd/keyspace/edits/declarations.h"

namespace rankd::commands {

using leaderboard::Tokens;

std::optional<Nanos> token_spent_at(const keyspace::Edit& edit, std::string_view member,
                                    std::string_view token) {
  const auto* const tokens = static_cast<const Tokens*>(edit.database().annexes().find(edit.name()));
  return tokens != nullptr ? tokens->spent_at(Tokens::id(member, token), edit.now()) : std::nullopt;
}

void spend_token(keyspace::Edit& edit, std::string_view member, std::string_view token) {
  if (keeps_stale_dedupe(edit)) edit.commit(edit.options().with_default_dedupe());
  const Nanos time = leaderboard::start_of_millisecond(edit.now());
  edit.database().commit(
      edit.name(), keyspace::change::SpendToken{Tokens::id(member, token), time, edit.options().dedupe});
}

}  // namespace rankd::commands
