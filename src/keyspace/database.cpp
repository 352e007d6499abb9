#include "rankd/keyspace/database.h"

#include <array>

#include "rankd/base/text.h"

namespace rankd::keyspace {
namespace {

size_t count_below(const ranking::Index& index, int64_t order) {
  const std::array words = {ranking::word_from_integer(order)};
  return index.position(ranking::Gap{.words = words});
}

}  // namespace

Result<Reading> Database::read(std::string_view name) {
  // A plain board that has not expired has nothing to catch up on.
  if (const ranking::Cursor key = keys().find(name); key && is_live(key)) {
    Leaderboard& owner = Keys::value(key);
    if (owner.periods() == nullptr && owner.view() == nullptr)
      return Reading{&owner, &owner.board(), &owner.options()};
  }
  Budget unlimited = INT64_MAX;
  Seen seen;
  catch_up(name, unlimited, seen);
  return locate(name);
}

Result<Reading> Database::read_own(std::string_view name) {
  auto reading = read(name);
  if (reading.ok() && reading->period_key) {
    return fail("{} is a period of {}, and read-only", quote(name), quote(base_name(name)));
  }
  return reading;
}

// A key of exactly that name comes first, so that no key is ever out of reach.
Result<Reading> Database::locate(std::string_view name) const {
  if (Leaderboard* const owner = contents_.keys.find(name)) {
    return Reading{owner, owner->find(owner->first_place()), &owner->options()};
  }
  const std::string_view base = base_name(name);
  Leaderboard* const owner = base.size() < name.size() ? contents_.keys.find(base) : nullptr;
  if (owner == nullptr && base.size() < name.size()) {
    // The periods that a template will give a key are there, and empty, before its first write.
    const Options& promised = *common_.defaults.options_for(base);
    const std::string_view period = name.substr(base.size() + 1);
    // `ann@example.com` may match the template too, and is a key of its own.
    if (!promised.periods.empty() && PeriodKind::parse(period.substr(0, period.find(':'))).ok()) {
      RANKD_TRY(Periods(promised).parse_place(period));
      return Reading{.options = &promised, .period_key = true};
    }
  }
  if (owner == nullptr || owner->periods() == nullptr) {
    return Reading{.options = common_.defaults.options_for(name).get()};
  }
  const auto place = owner->periods()->parse_place(name.substr(base.size() + 1));
  RANKD_TRY(place);
  return Reading{owner, owner->find(*place), &owner->options(), true};
}

const ranking::Board* Database::board_of(std::string_view name) const {
  const auto reading = locate(name);
  return reading.ok() ? reading->stored : nullptr;
}

size_t Database::first_live() const {
  return common_.following ? 0 : count_below(keys(), common_.wall_clock);
}

size_t Database::expiring_keys() const { return count_below(keys(), kForever) - first_live(); }

Millis Database::deadline(std::string_view name) const {
  ranking::Cursor key = keys().find(name);
  if (!key) key = keys().find(base_name(name));
  return key ? Keys::order(key) : kForever;
}

size_t Database::bytes(std::string_view name, const Reading& reading) const {
  if (reading.period_key) return reading.board().bytes();
  if (reading.owner == nullptr) return 0;
  const Tokens* const spent = tokens(name);
  return name.size() + reading.owner->bytes() + (spent != nullptr ? spent->used().bytes() : 0);
}

}  // namespace rankd::keyspace
