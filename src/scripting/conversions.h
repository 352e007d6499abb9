#pragma once

// Redis's conversions between replies and Lua's values.

#include <string_view>

#include "lua_api.h"
#include "rankd/resp/writer.h"

namespace rankd::scripting {

// Pushes the first reply in `encoded`, which the server itself wrote, and removes it from there.
void push_reply(lua_State* lua, std::string_view& encoded);

// Writes the value on top of the stack as one reply, and pops it. It raises an error, having written a
// part, if the value is nested too deeply or the reply outgrows the script's memory or the client's limit.
void write_reply(lua_State* lua, resp::Writer& reply);

// Writes an error whose text starts with its code, which may be any word that a script chose.
void write_error_text(std::string_view text, resp::Writer& reply);

}  // namespace rankd::scripting
