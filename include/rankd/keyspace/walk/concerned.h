#pragma once

#include <functional>
#include <string_view>

#include "rankd/keyspace/changes/change.h"
#include "rankd/leaderboard/reach.h"

namespace rankd::keyspace {

class Database;

// Visits the names, most often of members, whose rows a change is about to alter in the tables of its key's
// outline, and says what else it does to them.
leaderboard::Reach visit_concerned(const Database& database, std::string_view key, const Change& change,
                                   const leaderboard::VisitName& visit);

}  // namespace rankd::keyspace
