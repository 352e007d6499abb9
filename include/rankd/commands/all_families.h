#pragma once

#include <vector>

#include "rankd/commands/command.h"

namespace rankd::commands {

// Every command that the server has, in the order of the reference. Call it once for each engine, since
// a family may have state.
std::vector<Family> all_families();

}  // namespace rankd::commands
