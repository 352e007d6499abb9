// Any bytes are safe to replay, as a replica must. What they leave can catch up with the clock, and
// its dump is accepted in turn.

#include "fuzz.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::fuzz {

void run(std::string_view input) {
  constexpr Nanos kStart = 1'750'000'000 * kSecond;
  Clock clock;
  keyspace::Keyspace data(clock);
  (void)data.replay(input);  // an error leaves the changes before it applied

  for (const Nanos time : {kStart, kStart + 8 * kDay}) {
    clock.freeze(time);
    data.tick();
    for (Budget budget = Budget::unlimited(); data.work(budget);) {
    }
    keyspace::Keyspace copy(clock);
    require(data.dump([&](std::string_view unit) { return copy.replay(unit); }));
  }
}

}  // namespace rankd::fuzz
