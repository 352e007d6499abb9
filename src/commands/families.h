#pragma once

#include "rankd/commands/command.h"

namespace rankd::commands {

// Each is defined in <name>_commands.cpp, and listed in families.cpp.

Family transaction_family();
Family connection_family();
Family client_family();
Family server_family();
Family persistence_family();
Family introspection_family();

Family pubsub_family();

}  // namespace rankd::commands
