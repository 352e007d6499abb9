#pragma once

// Redis keeps a small collection in one string, in one of three layouts. Each function gives the
// elements of such a string in order, with integers as their digits, or nothing if it is malformed.

#include <optional>
#include <string_view>

#include "rankd/rankctl/boards/entries.h"

namespace rankd::rankctl::rdb {

// Redis wrote ziplists up to 6.2.
std::optional<Strings> unpack_ziplist(std::string_view bytes);
// Redis writes listpacks since 7.0, and so does Valkey.
std::optional<Strings> unpack_listpack(std::string_view bytes);
// An intset is a set of integers.
std::optional<Strings> unpack_intset(std::string_view bytes);

}  // namespace rankd::rankctl::rdb
