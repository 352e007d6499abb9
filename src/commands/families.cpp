#include "families.h"

#include "rankd/commands/table.h"

namespace rankd::commands {

std::vector<Family> all_families() {
  // In the order of the reference.
  // clang-format off
  return {
      member_family(),
      range_family(),
      pop_family(),
      combine_family(),
      board_family(),
      submit_family(),
      standings_family(),
      view_family(),
      key_family(),
      expiry_family(),
      transaction_family(),
      connection_family(),
      client_family(),
      server_family(),
      persistence_family(),
      introspection_family(),
      replication_family(),
      pubsub_family(),
  };
  // clang-format on
}

}  // namespace rankd::commands
