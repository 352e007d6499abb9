#pragma once

// Each function adds its subcommands to the command line.

#include "rankd/rankctl/command_line.h"

namespace rankd::rankctl {

void add_top_command(CommandLine& command_line);
void add_import_command(CommandLine& command_line);
void add_export_command(CommandLine& command_line);
void add_migrate_commands(CommandLine& command_line);

}  // namespace rankd::rankctl
