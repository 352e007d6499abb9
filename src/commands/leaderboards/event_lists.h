#pragma once

#include "commands/boards.h"
#include "rankd/leaderboard/events/events.h"

// The replies of XRANGE and XREAD.
namespace rankd::commands {

struct Stream {
  std::string_view board() const { return KeyName(key).base; }

  std::string_view key;
  const leaderboard::Events* events;
};

struct EventRange {
  leaderboard::EventId first;
  leaderboard::EventId last = leaderboard::EventId::highest();
  bool reverse = false;
  uint64_t most = UINT64_MAX;  // above 0
};

struct EventList {
  Stream stream;
  EventRange range;
};

// Answers with the only list, or if `by_key` with each under the key of its stream. A long reply is written
// in a task, and leaves out the events that come meanwhile.
Status answer_with_events(Call& call, const std::vector<EventList>& lists, bool by_key);

}  // namespace rankd::commands
