#include "rankd/keyspace/database.h"

namespace rankd::keyspace {
namespace {

Error read_only_stream(std::string_view name) {
  return fail(Code::kReadOnly, "{} is the stream of events of {}, and read-only", quote(name),
              quote(KeyName(name).base));
}

}  // namespace

Millis Database::deadline(std::string_view name) const {
  ranking::Cursor key = keys().find(name);
  if (!key) key = keys().find(base_of(keys(), name));
  return key ? KeyTable::deadline(key) : kForever;
}

Result<Reading> Database::catch_up_and_read(std::string_view name, Purpose purpose) {
  if (upkeep_.find_live(name) == nullptr || upkeep_.anything_due()) upkeep_.catch_up(name);
  if (purpose == Purpose::kWriting && is_stream_name(keys(), common_, name)) return read_only_stream(name);
  auto reading = locate(name);
  note_access(name, purpose, !reading.ok() || reading->exists());
  return reading;
}

Result<Value*> Database::find(std::string_view name, Purpose purpose) {
  Value* const value = upkeep_.find_without_waiting(name);
  if (value == nullptr && KeyName(name).has_part) {
    upkeep_.find_without_waiting(base_of(keys(), name));
    if (is_part_name(keys(), common_, name)) return find_part(name, purpose);
  }
  note_access(name, purpose, value != nullptr);
  return value;
}

Result<Value*> Database::find_part(std::string_view name, Purpose purpose) {
  if (purpose == Purpose::kWriting && is_stream_name(keys(), common_, name)) return read_only_stream(name);
  const auto reading = purpose == Purpose::kReading ? read(name) : locate(name);
  RANKD_TRY(reading);
  if (purpose == Purpose::kWriting) return read_only(name, *reading);
  return reading->exists() ? reading->value : nullptr;
}

Result<const Leaderboard*> Database::read_stream_owner(std::string_view name) {
  if (!KeyName(name).could_be_stream() || keys().find(name)) {
    const auto value = find(name, Purpose::kReading);
    RANKD_TRY(value);
    if (*value != nullptr) return wrong_type();
    return nullptr;
  }
  upkeep_.catch_up(name);
  const Value* const value = peek(KeyName(name).base);
  return value != nullptr ? value->as<Leaderboard>() : nullptr;
}

const Value* Database::peek(std::string_view name) {
  const ranking::Cursor key = keys().find(name);
  const bool exists = key && KeyTable::deadline(key) >= common_.time.expiry_horizon();
  note_access(name, Purpose::kReading, exists);
  return exists ? &keys().open(key) : nullptr;
}

void Database::commit(std::string_view name, const Change& change) {
  const bool goes_by_time = std::holds_alternative<change::Declare>(change) ||
                            std::holds_alternative<change::Rename>(change) ||
                            std::holds_alternative<change::StartSeason>(change);
  if (goes_by_time) common_.journal.record_time();
  common_.journal.record({number_, name}, change);
  RANKD_CHECK_OK(contents_.apply(name, change));
}

Status Database::try_commit(std::string_view name, const Change& change) {
  RANKD_TRY(contents_.apply(name, change));
  common_.journal.record({number_, name}, change);
  return {};
}

Status Database::replay(std::string_view name, const Change& change) {
  common_.journal.count_change();
  Value* const value = keys().peek(name);
  if (auto* const board = value != nullptr ? value->as<Leaderboard>() : nullptr) {
    Budget unlimited = Budget::unlimited();
    if (common_.time.now() >= board->periods().next_roll())
      common_.keepers.make_way_for_time({number_, name}, unlimited);
    contents_.work_on(name, *board,
                      [&](const leaderboard::Feed& feed) { board->roll(common_.time.now(), feed); });
  }
  const Status applied = contents_.apply(name, change);
  if (applied.ok()) return {};
  return fail("a change to key {} cannot be applied: {}", quote(name), applied.error().message);
}

}  // namespace rankd::keyspace
