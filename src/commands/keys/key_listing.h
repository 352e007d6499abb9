#pragma once

#include "commands/long_reply.h"

namespace rankd::commands {

// Answers KEYS in a task, with the names that there were when it began. Nobody waits for it.
Status list_keys_in_slices(Call& call, std::string_view pattern);

}  // namespace rankd::commands
