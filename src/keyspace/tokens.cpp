#include "rankd/keyspace/tokens.h"

#include <array>

namespace rankd::keyspace {

std::string Tokens::id(std::string_view member, std::string_view token) {
  return fmt::format("{}:{}{}", token.size(), token, member);
}

bool Tokens::is_spent(std::string_view id, Nanos now) const {
  const ranking::Cursor token = used_.find(id);
  return token && now < expiry(token);
}

void Tokens::spend(std::string_view id, Nanos time) {
  used_.put(id, std::array{ranking::word_from_integer(time)});
}

Nanos Tokens::next_expiry() const { return used_.empty() ? kForever : expiry(used_.first()); }

Nanos Tokens::expiry(ranking::Cursor token) const {
  return later_by(ranking::integer_from_word(token.word(0)), lifetime);
}

}  // namespace rankd::keyspace
