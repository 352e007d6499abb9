#include "rankd/rankctl/migrate/follow/interpreter.h"

#include <algorithm>

#include "rankd/base/number.h"
#include "rankd/base/text.h"

namespace rankd::rankctl {
namespace {

// A primary sends only well-formed commands. With this, one that is not reads nothing out of bounds.
std::string_view word_at(Arguments command, size_t index) {
  return index < command.size() ? command[index] : "";
}

// The number at `index`, as a count of the words that can follow it.
size_t count_at(Arguments command, size_t index) {
  return std::clamp<int64_t>(parse_integer(word_at(command, index)).value_or(0), 0, std::ssize(command));
}

}  // namespace

Interpreter::Demand Interpreter::apply(Arguments command, int64_t offset) {
  keys_.advance_to(offset);
  const Effect& effect = effect_of(word_at(command, 0));
  const bool selected = state_.selected_database == state_.followed_database;
  switch (effect.kind) {
    case Effect::kNone:
      break;
    case Effect::kAskForAck:
      return Demand::kAck;
    case Effect::kUntraceable:
      return Demand::kNewCopy;
    case Effect::kSwapDatabases:
      return is_followed(word_at(command, 1)) || is_followed(word_at(command, 2)) ? Demand::kNewCopy
                                                                                  : Demand::kNothing;
    case Effect::kSelect:
      state_.selected_database = parse_integer(word_at(command, 1)).value_or(0);
      break;
    case Effect::kFlushAll:
      keys_.remove_all();
      break;
    case Effect::kFlushDatabase:
      if (selected) keys_.remove_all();
      break;
    case Effect::kCopy:
      apply_copy(command);
      break;
    case Effect::kMove:
      if (selected) keys_.remove(word_at(command, 1));
      if (is_followed(word_at(command, 2))) keys_.mark_stale(command[1], true);
      break;
    default:
      if (selected && command.size() > 1) apply_in_followed_database(effect, command);
  }
  return Demand::kNothing;
}

void Interpreter::apply_in_followed_database(const Effect& effect, Arguments command) {
  switch (effect.kind) {
    case Effect::kMirror:
    case Effect::kRepeat:
      return keys_.write(effect, command);
    case Effect::kExpire:
      return apply_expiry(effect, command);
    case Effect::kPersist:
      return keys_.set_expiry(command[1], std::nullopt);
    case Effect::kRestore:
      return keys_.mark_stale(command[1], true);
    case Effect::kDelete:
      for (const std::string_view key : command.subspan(1)) keys_.remove(key);
      return;
    case Effect::kRename:
      // In this order, a key that is renamed to itself stays.
      keys_.mark_stale(word_at(command, 2), true);
      return keys_.remove(command[1]);
    case Effect::kScript:
      // Redis 6 can be set to send a script itself. All that is then known is the keys that it names.
      for (size_t i = 0; i < count_at(command, 2); ++i) keys_.mark_stale(word_at(command, 3 + i), true);
      return;
    default:
      return overwrite(effect, command);
  }
}

void Interpreter::apply_expiry(const Effect& effect, Arguments command) {
  const auto amount = parse_integer(word_at(command, 2));
  if (!amount) return keys_.mark_stale(command[1], false);
  const Millis time = std::clamp<Millis>(*amount, 0, kLatestExpiry / effect.unit) * effect.unit;
  keys_.set_expiry(command[1], effect.relative ? local_millis() + time : time - state_.clock_lead);
}

// COPY source destination [DB n] [REPLACE]
void Interpreter::apply_copy(Arguments command) {
  bool lands_here = state_.selected_database == state_.followed_database;
  for (size_t i = 3; i < command.size(); ++i) {
    if (equals_ignoring_case(command[i], "DB")) lands_here = is_followed(word_at(command, i + 1));
  }
  if (lands_here) keys_.mark_stale(word_at(command, 2), true);
}

void Interpreter::overwrite(const Effect& effect, Arguments command) {
  const bool may_be_new = effect.type && selection_.has(*effect.type);
  const auto mark = [&](size_t index) {
    if (index < command.size()) keys_.mark_stale(command[index], may_be_new);
  };
  switch (effect.keys) {
    case Effect::kFirst:
      return mark(1);
    case Effect::kSecond:
      return mark(2);
    case Effect::kFirstTwo:
      mark(1);
      return mark(2);
    case Effect::kEveryOther:
      for (size_t i = 1; i < command.size(); i += 2) mark(i);
      return;
    case Effect::kCountedPairs:
      for (size_t i = 0; i < count_at(command, 1); ++i) mark(2 + 2 * i);
      return;
    case Effect::kAfterStore:
      for (size_t i = 2; i < command.size(); ++i) {
        if (equals_ignoring_case(command[i], "STORE") || equals_ignoring_case(command[i], "STOREDIST"))
          mark(i + 1);
      }
  }
}

bool Interpreter::is_followed(std::string_view database) const {
  return parse_integer(database) == state_.followed_database;
}

}  // namespace rankd::rankctl
