#include "families.h"

#include "rankd/commands/table.h"

namespace rankd::commands {

std::vector<Family> all_families() {
  // In the order of the reference.
  // clang-format off
  return {
      transaction_family(),
      connection_family(),
      client_family(),
      server_family(),
      persistence_family(),
      introspection_family(),
      pubsub_family(),
  };
  // clang-format on
}

}  // namespace rankd::commands
