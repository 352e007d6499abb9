#include "prefetch.h"

namespace rankd::commands {

void prefetch(keyspace::Keyspace& /*keyspace*/, int /*db*/, std::span<const Invocation> /*batch*/) {}

}  // namespace rankd::commands
