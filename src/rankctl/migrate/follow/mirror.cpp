#include "rankd/rankctl/migrate/follow/mirror.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "rankd/base/number.h"
#include "rankd/base/text.h"

namespace rankd::rankctl {
namespace {

using ranking::Cursor;

std::array<ranking::Word, 1> words_of(double score) { return {ranking::word_from_double(score)}; }
double score_of(Cursor entry) { return ranking::double_from_word(entry.word(0)); }

}  // namespace

// The options of ZADD.
struct Mirror::Conditions {
  bool only_new = false;
  bool only_existing = false;
  bool only_greater = false;
  bool only_less = false;
  bool increments = false;

  // Returns false if `word` is not an option.
  bool take(std::string_view word) {
    const auto is = [word](std::string_view name, bool& option) {
      return equals_ignoring_case(word, name) && (option = true);
    };
    return is("NX", only_new) || is("XX", only_existing) || is("GT", only_greater) || is("LT", only_less) ||
           is("INCR", increments) || equals_ignoring_case(word, "CH");
  }
};

Mirror::Mirror(const KeyCopy& copy) {
  for (size_t i = copy.scores.size(); i-- > 0;) index_.put(copy.items[i], words_of(copy.scores[i]));
}

void Mirror::copy_to(KeyCopy& copy) const {
  for (Cursor entry = empty() ? Cursor() : index_.at(index_.size() - 1); entry; entry.retreat()) {
    copy.items.push_back(entry.member());
    copy.scores.push_back(score_of(entry));
  }
}

void Mirror::become(const KeyCopy& copy, Listener& listener) {
  Mirror next(copy);
  for (size_t i = 0; i < copy.scores.size(); ++i) {
    const Cursor entry = index_.find(copy.items[i]);
    if (!entry || score_of(entry) != copy.scores[i]) listener.score_changed(copy.items[i], copy.scores[i]);
  }
  // Removals come last, since a board that was empty for a moment would lose its expiry.
  for (Cursor entry = index_.first(); entry; entry.advance()) {
    if (!next.index_.find(entry.member())) listener.member_removed(entry.member());
  }
  *this = std::move(next);
}

bool Mirror::zadd(Arguments arguments, Listener& listener) {
  Conditions conditions;
  while (!arguments.empty() && conditions.take(arguments[0])) arguments = arguments.subspan(1);
  for (; arguments.size() >= 2; arguments = arguments.subspan(2)) {
    if (!write(arguments[1], arguments[0], conditions, listener)) return false;
  }
  return arguments.empty();
}

bool Mirror::zincrby(Arguments arguments, Listener& listener) {
  return arguments.size() == 2 && write(arguments[1], arguments[0], {.increments = true}, listener);
}

bool Mirror::write(std::string_view member, std::string_view number, const Conditions& conditions,
                   Listener& listener) {
  auto score = parse_double(number);
  if (!score) return false;
  const ranking::Lookup lookup = index_.look_up(member);
  if (lookup.entry ? conditions.only_new : conditions.only_existing) return true;
  if (lookup.entry) {
    const double old = score_of(lookup.entry);
    if (conditions.increments) *score += old;
    if (std::isnan(*score)) return false;
    if (*score == old || (*score < old ? conditions.only_greater : conditions.only_less)) return true;
  }
  index_.put(lookup, words_of(*score));
  listener.score_changed(member, *score);
  return true;
}

bool Mirror::zrem(Arguments arguments, Listener& listener) {
  for (const std::string_view member : arguments) {
    if (index_.erase(member)) listener.member_removed(member);
  }
  return true;
}

void Mirror::remove(ranking::Range positions, Listener& listener) {
  for (size_t end = positions.to; end > positions.from; --end) {
    const Cursor entry = index_.at(end - 1);
    listener.member_removed(entry.member());
    index_.erase(entry);
  }
}

std::optional<size_t> Mirror::count_to_pop(Arguments arguments) const {
  const auto count = arguments.empty() ? 1 : parse_integer(arguments[0]);
  if (!count || *count < 0) return std::nullopt;
  return std::min<size_t>(*count, index_.size());
}

bool Mirror::zpopmin(Arguments arguments, Listener& listener) {
  const auto count = count_to_pop(arguments);
  if (count) remove({0, *count}, listener);
  return count.has_value();
}

bool Mirror::zpopmax(Arguments arguments, Listener& listener) {
  const auto count = count_to_pop(arguments);
  if (count) remove({index_.size() - *count, index_.size()}, listener);
  return count.has_value();
}

bool Mirror::zremrangebyrank(Arguments arguments, Listener& listener) {
  if (arguments.size() != 2) return false;
  const auto start = parse_integer(arguments[0]);
  const auto stop = parse_integer(arguments[1]);
  if (!start || !stop) return false;
  const auto size = static_cast<int64_t>(index_.size());
  const int64_t first = std::max<int64_t>(*start < 0 ? *start + size : *start, 0);
  const int64_t last = std::min(*stop < 0 ? *stop + size : *stop, size - 1);
  if (first <= last) remove({static_cast<size_t>(first), static_cast<size_t>(last) + 1}, listener);
  return true;
}

std::optional<size_t> Mirror::score_position(std::string_view bound, bool upper) const {
  const bool exclusive = bound.starts_with('(');
  const auto score = parse_double(bound.substr(exclusive ? 1 : 0));
  if (!score) return std::nullopt;
  const auto words = words_of(*score);
  return index_.position(ranking::Gap{.words = words, .after = upper != exclusive});
}

bool Mirror::zremrangebyscore(Arguments arguments, Listener& listener) {
  if (arguments.size() != 2) return false;
  const auto from = score_position(arguments[0], false);
  const auto to = score_position(arguments[1], true);
  if (from && to) remove({*from, *to}, listener);
  return from && to;
}

std::optional<size_t> Mirror::name_position(std::string_view bound, bool upper) const {
  if (bound == "-" || bound == "+") return bound == "-" ? 0 : index_.size();
  const bool exclusive = bound.starts_with('(');
  if (!exclusive && !bound.starts_with('[')) return std::nullopt;
  const auto words = words_of(score_of(index_.first()));
  return index_.position(
      ranking::Gap{.words = words, .member = bound.substr(1), .after = upper != exclusive});
}

// Where the scores differ, what Redis removes depends on the shape of its skip list.
bool Mirror::zremrangebylex(Arguments arguments, Listener& listener) {
  if (arguments.size() != 2 || index_.distinct_scores() != 1) return false;
  const auto from = name_position(arguments[0], false);
  const auto to = name_position(arguments[1], true);
  if (from && to) remove({*from, *to}, listener);
  return from && to;
}

}  // namespace rankd::rankctl
