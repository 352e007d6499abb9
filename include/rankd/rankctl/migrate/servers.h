#pragma once

// These functions ask about a server as a whole.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/rankctl/client/connection.h"

namespace rankd::rankctl {

// Returns the value of one line of INFO's text, or the empty text.
std::string_view info_value(std::string_view info, std::string_view name);
// Asks a server for such a value. It is also empty if the server refuses INFO.
std::string ask_info(Connection& server, std::string_view section, std::string_view name);

bool is_cluster_node(Connection& server);

// Finds the primaries that hold slots in the text of CLUSTER NODES. `asked` is the node that gave the
// text, and lends them its login. Fails unless reading them all is sure to find every key.
Result<std::vector<Endpoint>> parse_cluster_primaries(std::string_view nodes, const Endpoint& asked);

}  // namespace rankd::rankctl
