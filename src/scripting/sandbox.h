#pragma once

#include <string_view>

#include "lua_api.h"

namespace rankd::scripting {

// Scripts share one Lua state, so they must not be able to change its globals or its libraries. Each of
// those tables is hidden behind an empty stand-in, whose metatable reads through and refuses writes:
//
//   _G (empty) --__index--> the real globals --"string"--> string (empty) --__index--> the real library

// Fills a new state's globals, and leaves the real table of them on the stack.
void build_sandbox(lua_State* lua, std::string_view redis_version);

// Gives the real globals at `globals` a cjson with its default settings.
void renew_json(lua_State* lua, int globals);

// Raises an error if the value at `index` is a stand-in. Functions that ignore metatables must ask.
void check_writable(lua_State* lua, int index);

}  // namespace rankd::scripting
