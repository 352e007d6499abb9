#pragma once

#include "rankd/keyspace/walk/key_outline.h"

// Walks that never pause, and so have nothing to keep.
namespace rankd::keyspace {

// Emits the changes that would make the key, or a copy of the part, where there is none.
Status describe_key(const Database& database, std::string_view name, const EmitChange& emit);
Status describe_held_key(const std::shared_ptr<const KeyHandle>& key, Nanos now, const EmitChange& emit);

// Emits those that the key's tables hold for one member, apart from its annex.
Status describe_member(const Database& database, std::string_view name, std::string_view member,
                       const EmitChange& emit);

// Emits the changes that would fill an empty database.
Status describe_database(const Database& database,
                         const std::function<Status(std::string_view name, const Change&)>& emit);

}  // namespace rankd::keyspace
