#pragma once

#include <functional>
#include <string>

#include "rankd/keyspace/change.h"

namespace rankd::keyspace {

// Encodes changes as a unit: bytes that stand alone and apply together. docs/change-format.md
// describes them.
class UnitWriter {
 public:
  void add(Key key, const Change& change);
  // The same, without a copy into a Change for the one kind that is frequent.
  void add(Key key, const change::Put& put);

  size_t size() const { return bytes_.size(); }
  std::string take();

 private:
  void select(Key key);

  std::string bytes_;
  int db_ = -1;
  std::string name_;
};

// Calls `visit` for each change, and stops at its first error or at bytes that are no change.
Status read_unit(std::string_view unit, const std::function<Status(Key, const Change&)>& visit);

// The entries of a change::Load. `key` has the words of Schema::key.
void pack_entry(std::string& entries, std::string_view member, ranking::WordSpan key);
// Takes one off the front, into a `key` of the right length. False if the bytes are cut short.
bool unpack_entry(std::string_view& entries, std::string_view& member, std::span<ranking::Word> key);

}  // namespace rankd::keyspace
