#pragma once

#include <string>

#include "rankd/engine/engine.h"

namespace rankd::server {

// The server's state in Prometheus's text format. Labels hold only the server's own words (command
// names, error codes, database numbers), so they need no escaping and their number is bounded.
std::string metrics_text(engine::Engine& engine);

}  // namespace rankd::server
