#pragma once

#include "rankd/base/result.h"
#include "rankd/config/settings.h"

namespace rankd::server {

// Runs the server until SHUTDOWN, SIGTERM or SIGINT. An error says why it could not start.
Status serve(config::Settings settings);

}  // namespace rankd::server
