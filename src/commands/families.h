#pragma once

#include "rankd/commands/command.h"

namespace rankd::commands {

// Each is defined in <name>_commands.cpp, and listed in families.cpp.

Family member_family();
Family range_family();
Family pop_family();
Family combine_family();
Family board_family();
Family submit_family();
Family standings_family();
Family view_family();  // beside the unions
Family key_family();
Family expiry_family();

Family transaction_family();
Family connection_family();
Family client_family();
Family server_family();
Family persistence_family();
Family introspection_family();

Family replication_family();
Family pubsub_family();

}  // namespace rankd::commands
