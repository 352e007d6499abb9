#pragma once

#include <map>
#include <string>

#include "simulation/server.h"

namespace rankd::simulation {

// Questions that together show all that a server holds, each with its answer.
using Survey = std::map<std::string, std::string>;

Survey take_survey(Server& server);

// The first question that they answer differently, with both answers. Empty if they are alike.
std::string first_difference(const Survey& expected, const Survey& actual);

}  // namespace rankd::simulation
