#pragma once

// What each command of a replication stream does to keys. A primary sends only the writes that took
// effect, and rewrites some first: SPOP arrives as SREM, ZMPOP as ZPOPMIN, and a script as what it did.

#include <optional>
#include <string_view>

#include "rankd/rankctl/migrate/follow/mirror.h"

namespace rankd::rankctl {

struct Effect {
  enum Kind : uint8_t {
    kNone,
    // These are applied from the stream alone.
    kMirror,  // It changes a sorted set in a way that the mirror knows.
    kRepeat,  // It changes a string, hash or set just as it would in rankd.
    kDelete,
    kExpire,
    kPersist,
    kFlushDatabase,
    kFlushAll,
    // These leave keys stale, since their outcome depends on what the follower does not hold.
    kOverwrite,
    kRename,
    kCopy,
    kRestore,
    kMove,
    kScript,
    // These concern the stream itself.
    kSelect,
    kSwapDatabases,
    kAskForAck,
    kUntraceable,  // It removes keys without naming them.
  };

  // The arguments that name the keys of a kOverwrite.
  enum Keys : uint8_t { kFirst, kSecond, kFirstTwo, kEveryOther, kCountedPairs, kAfterStore };

  Kind kind = kNone;
  // What the key is afterwards. A command without a type makes none that rankd has.
  std::optional<KeyType> type;
  Keys keys = kFirst;
  bool (Mirror::*mirror)(Arguments, Mirror::Listener&) = nullptr;
  bool shrinks = false;  // Such a kRepeat may leave its key empty, and so remove it.
  // These say how to read the time that a kExpire gives.
  Millis unit = 1;
  bool relative = false;
};

// A command that is not known is taken to overwrite its first argument.
const Effect& effect_of(std::string_view command);

}  // namespace rankd::rankctl
