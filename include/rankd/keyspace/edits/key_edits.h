#pragma once

#include "rankd/keyspace/database.h"

// Writes to keys as wholes. All of them refuse to change a part such as `game@week`, and a refusal changes
// nothing. Only a copy waits for a key to catch up.
namespace rankd::keyspace {

// Returns how many existed.
Result<size_t> remove_keys(Database& database, Texts names);
void flush(Database& database);

// The key must exist. A deadline that has passed removes it, and kForever lifts the expiry.
void set_deadline(Database& database, std::string_view name, Millis deadline);

enum class Transfer : uint8_t { kMove, kCopy };
enum class Transferred : uint8_t { kDone, kNoSource, kTargetTaken };

// Takes everything along: options, periods, features, hidden members, annex and expiry. The copy of a part
// is a board without periods. A key cannot replace itself.
Result<Transferred> transfer(Transfer how, Database& source, std::string_view from, Database& target,
                             std::string_view to, bool replace);

// These are its two halves. The second may follow if the first gives kDone.
Result<Transferred> check_transfer(Transfer how, Database& source, std::string_view from, Database& target,
                                   std::string_view to, bool replace);
Status carry_out_transfer(Transfer how, Database& source, std::string_view from, Database& target,
                          std::string_view to);

// Makes the view, or agrees that it is there.
Status declare_view(Database& database, std::string_view name, const ViewDefinition& definition);

// The memory that a key takes with its name and annex, or that a part takes by itself. It must exist.
size_t bytes_of(const Database& database, std::string_view name);

}  // namespace rankd::keyspace
