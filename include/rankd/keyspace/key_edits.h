#pragma once

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {

// Writes to keys as wholes. All of them refuse to change a period key, and a refusal changes nothing.

// Returns how many existed.
Result<size_t> remove_keys(Database& database, Texts names);
void flush(Database& database);

// The key must exist. A deadline that has passed removes it; kForever lifts the expiry.
void set_deadline(Database& database, std::string_view name, Millis deadline);

enum class Transfer : uint8_t { kMove, kCopy };
enum class Transferred : uint8_t { kDone, kNoSource, kTargetTaken };

// Takes everything along: options, periods, hidden members, tokens and expiry. The copy of a
// period key is a board without periods. A key cannot replace itself.
Result<Transferred> transfer(Transfer how, Database& source, std::string_view from, Database& target,
                             std::string_view to, bool replace);

// Makes the view, or agrees that it is there. `weights` is empty, or has one for each source.
Status declare_view(Database& database, std::string_view name, Texts sources, std::span<const double> weights,
                    ranking::Aggregate aggregate);

}  // namespace rankd::keyspace
