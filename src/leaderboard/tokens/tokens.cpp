#include "rankd/leaderboard/tokens/tokens.h"

#include <xxhash.h>

#include <algorithm>
#include <array>

#include "rankd/base/bytes.h"
#include "rankd/base/number.h"

namespace rankd::leaderboard {
namespace {

constexpr size_t kHalfId = 8;
constexpr int kSweepsPerLifetime = 8;

// Ids are stored, so this hash has no seed. The first byte's top bit tells an id from one that is spelt out,
// which begins with a digit.
std::string half_id(std::string_view text) {
  std::string half;
  ByteWriter{half}.fixed(uint64_t{XXH3_64bits(text.data(), text.size()) | 0x80U});
  return half;
}

Nanos time_spent(ranking::Cursor token) { return ranking::integer_from_word(token.word(1)) * kMillisecond; }

ranking::Cursor first_from(const ranking::Index& index, std::string_view id) {
  return index.at(index.position(ranking::Gap{.words = std::array{ranking::Word{0}}, .member = id}));
}

// The id that a token has once it belongs to `heir`.
std::string inherited_id(std::string_view id, std::string_view heir) {
  return half_id(heir).append(id.substr(kHalfId));
}

// Formats 1 and 2 spelt an id out: the token's length, a colon, the token and the member. An id from a
// damaged file may have any shape, and then belongs to nobody.
std::string id_in(const change::SpendToken& token) {
  const std::string_view text = token.id;
  if (text.size() == 2 * kHalfId && (text[0] & 0x80) != 0) return std::string(text);
  const size_t colon = text.find(':');
  const auto length = static_cast<uint64_t>(parse_integer(text.substr(0, colon)).value_or(-1));
  if (colon == std::string_view::npos || length >= text.size() - colon) return Tokens::id("", text);
  return Tokens::id(text.substr(colon + 1 + length), text.substr(colon + 1, length));
}

}  // namespace

std::string Tokens::id(std::string_view member, std::string_view token) {
  return half_id(member) + half_id(token);
}

bool Tokens::is_alive(Nanos spent, Nanos now) const {
  return spent > expired_through_ && now < later_by(spent, lifetime_);
}

std::optional<Nanos> Tokens::spent_at(std::string_view id, Nanos now) const {
  const ranking::Cursor token = spent_.find(id);
  return token && is_alive(time_spent(token), now) ? std::optional(time_spent(token)) : std::nullopt;
}

bool Tokens::knows(std::string_view member, Nanos now) const {
  const auto tokens = tokens_of(member);
  return std::any_of(tokens.begin(), tokens.end(),
                     [&](const auto& token) { return is_alive(token.second, now); });
}

// A row's description goes by the lifetime that tokens have now.
void Tokens::outline(Nanos now, Outline& outline) const {
  const auto describe = [now, lifetime = lifetime_, expired_through = expired_through_](ranking::Cursor token,
                                                                                        const Emit& emit) {
    const Nanos spent = time_spent(token);
    const bool alive = spent > expired_through && now < later_by(spent, lifetime);
    return alive ? emit(change::SpendToken{token.member(), spent, lifetime}) : Status();
  };
  outline.add(Table{[this] { return &spent_; }, describe});
}

Status Tokens::apply(const BoardChange& change, Nanos now) {
  const auto& token = std::get<change::SpendToken>(change);
  if (token.lifetime < 0) return fail("the token's lifetime is negative");
  set_lifetime(token.lifetime, now);
  spend(id_in(token), token.time);
  return {};
}

void Tokens::visit_rows(const BoardChange& change, const VisitName& visit) const {
  const auto visit_tokens_of = [&](std::string_view member) {
    for (const auto& [id, time] : tokens_of(member)) visit(id);
  };
  if (const auto* const token = std::get_if<change::SpendToken>(&change)) visit(id_in(*token));
  if (const auto* const forgetting = std::get_if<change::Forget>(&change))
    visit_tokens_of(forgetting->member);
  if (const auto* const renaming = std::get_if<change::RenameMember>(&change)) {
    visit_tokens_of(renaming->member);
    visit_tokens_of(renaming->name);
    for (const auto& [id, time] : tokens_of(renaming->member)) visit(inherited_id(id, renaming->name));
  }
}

void Tokens::spend(std::string_view id, Nanos time) {
  spent_.put(id, std::array{ranking::Word{0}, ranking::word_from_integer(time / kMillisecond)});
  newest_ = std::max(newest_, time);
  oldest_ = std::min(oldest_, time);
  oldest_swept_ = std::min(oldest_swept_, time);
}

void Tokens::set_lifetime(Nanos lifetime, Nanos now) {
  if (lifetime > lifetime_ && !spent_.empty()) expired_through_ = std::max(expired_through_, now - lifetime_);
  lifetime_ = lifetime;
}

void Tokens::rename(std::string_view member, std::string_view name) {
  for (const auto& [id, time] : tokens_of(member)) spend(inherited_id(id, name), time);
}

void Tokens::forget(std::string_view member) {
  for (const auto& [id, time] : tokens_of(member)) spent_.erase(id);
}

std::vector<std::pair<std::string, Nanos>> Tokens::tokens_of(std::string_view member) const {
  std::vector<std::pair<std::string, Nanos>> found;
  const std::string prefix = half_id(member);
  for (auto token = first_from(spent_, prefix); token && token.member().starts_with(prefix); token.advance())
    found.emplace_back(token.member(), time_spent(token));
  return found;
}

Schedule Tokens::schedule() const {
  const Nanos worth_a_pass = later_by(later_by(oldest_, lifetime_), lifetime_ / kSweepsPerLifetime);
  return {.tidying = std::min(worth_a_pass, later_by(newest_, lifetime_))};
}

void Tokens::tidy(Nanos now, Budget& budget) {
  constexpr int kLooksPerStep = 16;
  if (swept_to_.empty()) oldest_swept_ = kForever;
  ranking::Cursor token = first_from(spent_, swept_to_);
  for (int looks = 0; token && !budget.spent(); ++looks) {
    if (is_alive(time_spent(token), now)) {
      oldest_swept_ = std::min(oldest_swept_, time_spent(token));
      token.advance();
      if (looks % kLooksPerStep == 0) budget.spend();
    } else {
      const size_t position = ranking::Index::position(token);
      spent_.erase(token);
      token = spent_.at(position);
      budget.spend();
    }
  }
  swept_to_ = token ? token.member() : "";
  if (!token) oldest_ = oldest_swept_;
}

}  // namespace rankd::leaderboard
