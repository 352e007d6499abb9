// A table with a few well-chosen keys has a length of a billion, so even the functions that only walk up to
// that length must let the run be stopped on the way.

#include <climits>

#include "context.h"
#include "libraries.h"
#include "sandbox.h"

namespace rankd::scripting {
namespace {

int length_of_argument(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  const size_t length = lua_objlen(lua, 1);
  luaL_argcheck(lua, length < INT_MAX, 1, "array too big");
  return static_cast<int>(length);
}

void move_element(lua_State* lua, int from, int to) {
  Context::of(lua).spend(lua, 1);
  lua_rawgeti(lua, 1, from);
  lua_rawseti(lua, 1, to);
}

int insert_element(lua_State* lua) {
  const int end = length_of_argument(lua) + 1;
  check_writable(lua, 1);
  const int arguments = lua_gettop(lua);
  if (arguments != 2 && arguments != 3) return luaL_error(lua, "wrong number of arguments to 'insert'");
  const int place = arguments == 2 ? end : luaL_checkint(lua, 2);
  for (int at = end; at > place; --at) move_element(lua, at - 1, at);
  lua_rawseti(lua, 1, place);
  return 0;
}

int remove_element(lua_State* lua) {
  const int last = length_of_argument(lua);
  const int place = luaL_optint(lua, 2, last);
  if (place < 1 || place > last) return 0;
  lua_rawgeti(lua, 1, place);
  for (int at = place; at < last; ++at) move_element(lua, at + 1, at);
  lua_pushnil(lua);
  lua_rawseti(lua, 1, last);
  return 1;
}

int for_each_element(lua_State* lua) {
  const int last = length_of_argument(lua);
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  for (int at = 1; at <= last; ++at) {
    Context::of(lua).spend(lua, 1);
    lua_pushvalue(lua, 2);
    lua_pushinteger(lua, at);
    lua_rawgeti(lua, 1, at);
    lua_call(lua, 2, 1);
    if (!lua_isnil(lua, -1)) return 1;
    lua_pop(lua, 1);
  }
  return 0;
}

// Compares with the C function that is its upvalue, or with `<` if that is nil.
int counted_comparison(lua_State* lua) {
  Context::of(lua).spend(lua, lua_type(lua, 1) == LUA_TSTRING ? 1 + lua_objlen(lua, 1) : 1);
  if (lua_isnil(lua, lua_upvalueindex(1))) {
    lua_pushboolean(lua, lua_lessthan(lua, 1, 2));
    return 1;
  }
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, 2, 1);
  return 1;
}

// The sort is quadratic at worst. A comparison written in Lua is checked by the hook, but no other is.
int counted_sort(lua_State* lua) {
  lua_settop(lua, 2);
  if (lua_isnil(lua, 2) || lua_iscfunction(lua, 2) != 0) lua_pushcclosure(lua, counted_comparison, 1);
  return call_guarded(lua);
}

}  // namespace

void make_table_safe(lua_State* lua) {
  set_function(lua, "insert", insert_element);
  set_function(lua, "remove", remove_element);
  set_function(lua, "foreachi", for_each_element);
  guard_function(lua, "sort", counted_sort);
}

}  // namespace rankd::scripting
