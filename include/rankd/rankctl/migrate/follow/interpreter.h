#pragma once

#include <cstdint>

#include "rankd/rankctl/migrate/follow/followed_keys.h"

namespace rankd::rankctl {

// Reads the commands of a replication stream for what they do to the keys of one database.
class Interpreter {
 public:
  enum class Demand : uint8_t { kNothing, kAck, kNewCopy };

  // What is known where a stream begins.
  struct Start {
    int64_t followed_database = 0;
    int64_t selected_database = 0;
    Millis clock_lead = 0;  // The source's clock is so far ahead of this machine's.
  };

  Interpreter(FollowedKeys& keys, const Selection& selection) : keys_(keys), selection_(selection) {}

  void start(const Start& start) { state_ = start; }

  // `offset` is that of the command's end. Returns what the command asks of the follower itself.
  Demand apply(Arguments command, int64_t offset);

 private:
  void apply_in_followed_database(const Effect& effect, Arguments command);
  void apply_expiry(const Effect& effect, Arguments command);
  void apply_copy(Arguments command);
  void overwrite(const Effect& effect, Arguments command);
  bool is_followed(std::string_view database) const;

  FollowedKeys& keys_;
  const Selection& selection_;
  Start state_;
};

}  // namespace rankd::rankctl
