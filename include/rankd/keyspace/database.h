#pragma once

#include "rankd/keyspace/tables/contents.h"
#include "rankd/keyspace/upkeep.h"

namespace rankd::keyspace {

// One database, as commands see it: they look keys up here, which brings those up to date, and change them
// through commit(). Which changes a command makes is planned in edits/.
class Database {
 public:
  struct Lookups {
    uint64_t hits = 0;
    uint64_t misses = 0;
  };

  Database(int number, Common& common) : number_(number), common_(common) {}
  Database(const Database&) = delete;

  int number() const { return number_; }
  Common& common() const { return common_; }
  Contents& contents() { return contents_; }
  const Contents& contents() const { return contents_; }
  Upkeep& upkeep() { return upkeep_; }
  const KeyTable& keys() const { return contents_.keys(); }
  const Annexes& annexes() const { return contents_.annexes(); }
  const Lookups& lookups() const { return lookups_; }

  // kForever if the key does not expire. A part has its leaderboard's deadline.
  Millis deadline(std::string_view name) const;

  // Brings the key up to date and finds its board. Only a reading command counts as a hit or a miss.
  enum class Purpose : uint8_t { kReading, kWriting };
  Result<Reading> read(std::string_view name, Purpose purpose = Purpose::kReading) {
    // A plain board has nothing to catch up on, unless a long range of it is being erased.
    if (const ranking::Cursor key = keys().find(name);
        key && KeyTable::deadline(key) >= common_.time.expiry_horizon()) {
      Value& value = KeyTable::value(key);
      if (const auto* const plain = value.as<PlainBoard>(); plain != nullptr && contents_.erasures().empty())
          [[likely]] {
        note_access(name, purpose, true);
        return read_plain(value, *plain);
      }
    }
    return catch_up_and_read(name, purpose);
  }
  // The same without any work, so the board may be out of date.
  Result<Reading> locate(std::string_view name) const { return contents_.locate(name); }
  // The value of a key of any type, or null if it is missing. It never waits for a large board to catch
  // up. For writing, it refuses the name of a part; for reading, a part gives its leaderboard if it has
  // entries.
  Result<Value*> find(std::string_view name, Purpose purpose);
  // The value of a key that has not expired, or null. It changes nothing, not even by expiry.
  const Value* peek(std::string_view name);
  // Brings `game` up to date and finds it, given `game@events`; null if it is no leaderboard. Any other name
  // is refused, unless it stands for nothing.
  Result<const Leaderboard*> read_stream_owner(std::string_view name);
  // These two give a string, hash or set, or null for a missing key. They refuse any other type.
  template <typename T>
  Result<const T*> read_as(std::string_view name) {
    return narrow<T>(find(name, Purpose::kReading));
  }
  template <typename T>
  Result<const T*> open_as(std::string_view name) {
    return narrow<T>(find(name, Purpose::kWriting));
  }

  // Adds a change to the journal, and applies it. It must have been planned to fit, so this cannot fail.
  void commit(std::string_view name, const Change& change);
  // The same for the commonest change. `lookup` may have the member's entry, to save looking again.
  void commit(std::string_view name, Value& value, const change::Put& put,
              const std::optional<ranking::Lookup>& lookup) {
    common_.journal.record({number_, name}, put);
    contents_.apply(name, value, put, lookup);
  }
  // The same for a change that a client has spelled out, which is refused if it does not fit.
  Status try_commit(std::string_view name, const Change& change);
  // Applies a change that comes from a log or a primary, unless it does not fit.
  Status replay(std::string_view name, const Change& change);

 private:
  template <typename T>
  static Result<const T*> narrow(const Result<Value*>& value) {
    RANKD_TRY(value);
    const T* const held = *value != nullptr ? (*value)->as<T>() : nullptr;
    if (held == nullptr && *value != nullptr) return wrong_type();
    return held;
  }

  Result<Reading> catch_up_and_read(std::string_view name, Purpose purpose);
  Result<Value*> find_part(std::string_view name, Purpose purpose);
  void note_access(std::string_view name, Purpose purpose, bool exists) {
    if (purpose == Purpose::kReading) ++(exists ? lookups_.hits : lookups_.misses);
    common_.observers.tell_lookup({number_, name});
  }

  int number_;
  Common& common_;
  Contents contents_{number_, common_};
  Upkeep upkeep_{*this};
  Lookups lookups_;
};

}  // namespace rankd::keyspace
