#pragma once

// Lua reports an error with longjmp, which runs no destructors. So in this layer, no object that has one
// may be alive on the C++ stack across a Lua call that can fail, and nearly every Lua call can. What needs
// to own memory is kept in the Context instead.

#include <lua.hpp>
#include <string_view>

namespace rankd::scripting {

// The string at `index`. A number there is turned into its text, and anything else gives no bytes.
inline std::string_view text_at(lua_State* lua, int index) {
  size_t size = 0;
  const char* const bytes = lua_tolstring(lua, index, &size);
  return {bytes, size};
}

// The same for an argument, which raises an error if it is neither.
inline std::string_view text_argument(lua_State* lua, int index) {
  size_t size = 0;
  const char* const bytes = luaL_checklstring(lua, index, &size);
  return {bytes, size};
}

inline void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.empty() ? "" : text.data(), text.size());
}

// Pushes a field of the table on top of the stack without asking its metatable, if it has the given type.
inline bool push_field_if(lua_State* lua, const char* name, int type) {
  lua_pushstring(lua, name);
  lua_rawget(lua, -2);
  if (lua_type(lua, -1) == type) return true;
  lua_pop(lua, 1);
  return false;
}

// Replaces the value on top of the stack with a table that has it as its only field.
inline void wrap_in_table(lua_State* lua, const char* name) {
  lua_createtable(lua, 0, 1);
  lua_insert(lua, -2);
  lua_setfield(lua, -2, name);
}

inline void set_function(lua_State* lua, const char* name, lua_CFunction function) {
  lua_pushcfunction(lua, function);
  lua_setfield(lua, -2, name);
}

// Puts `guard` in the place of a library's function, in the table on top of the stack. The guard checks
// the arguments and ends in call_guarded(). It carries the first upvalue of the function that it guards,
// which so runs in the guard's frame as if it had been called itself.
inline void guard_function(lua_State* lua, const char* name, lua_CFunction guard) {
  lua_getfield(lua, -1, name);
  if (lua_getupvalue(lua, -1, 1) == nullptr) lua_pushnil(lua);
  lua_insert(lua, -2);
  lua_pushcclosure(lua, guard, 2);
  lua_setfield(lua, -2, name);
}

inline int call_guarded(lua_State* lua) { return lua_tocfunction(lua, lua_upvalueindex(2))(lua); }

}  // namespace rankd::scripting
