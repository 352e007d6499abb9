#pragma once

#include <functional>
#include <string>

#include "rankd/ranking/board.h"

namespace rankd::keyspace {

class Database;

// Notices changes to what a key reads, be it a board, a period key or a view. It must not outlive
// its keyspace.
class Watch {
 public:
  // `on_change` is called in the middle of each change, so it may only take note.
  Watch(Database& database, std::string_view name, std::function<void()> on_change);
  Watch(const Watch&) = delete;
  ~Watch();

  // Whether anything has changed since the watch was made, by a write or with time.
  bool changed();

 private:
  friend class Database;

  void fire();

  Database& database_;
  std::string name_;
  std::function<void()> on_change_;
  const ranking::Board* board_ = nullptr;  // what the name reads; only ever compared
  bool changed_ = false;
};

}  // namespace rankd::keyspace
