#pragma once

#include "commands/boards.h"

namespace rankd::commands {

Status lb_among(Call& call);

}  // namespace rankd::commands
