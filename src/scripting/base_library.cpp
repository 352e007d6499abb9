#include <climits>

#include "context.h"
#include "libraries.h"
#include "sandbox.h"

namespace rankd::scripting {
namespace {

int guard_writing(lua_State* lua) {
  check_writable(lua, 1);
  return call_guarded(lua);
}

// redis.call raises a table, but scripts written for any version of Redis expect pcall to give its text.
int pcall_giving_text(lua_State* lua) {
  const int results = call_guarded(lua);
  Context::of(lua).spend(lua, 1);
  const bool failed = lua_toboolean(lua, 1) == 0;
  if (failed && lua_istable(lua, 2) && push_field_if(lua, "err", LUA_TSTRING)) lua_replace(lua, 2);
  return results;
}

// The library counts the results in an int, which a wide range overflows.
int bounded_unpack(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  const int64_t first = luaL_optint(lua, 2, 1);
  const int64_t last = luaL_optint(lua, 3, lua_objlen(lua, 1));
  if (last - first >= LUAI_MAXCSTACK || last == INT_MAX) return luaL_error(lua, "too many results to unpack");
  return call_guarded(lua);
}

// Stopping or tuning the collector would outlast the script, so those options do nothing.
int untunable_collector(lua_State* lua) {
  const std::string_view option = luaL_optstring(lua, 1, "collect");
  Context::of(lua).check(lua);
  if (option != "stop" && option != "setpause" && option != "setstepmul") return call_guarded(lua);
  lua_pushinteger(lua, 0);
  return 1;
}

int load_results(lua_State* lua, std::string_view source, const char* chunk_name) {
  Context::of(lua).spend(lua, source.size());
  if (compile_source(lua, source, chunk_name)) return 1;
  lua_pushnil(lua);
  lua_insert(lua, -2);
  return 2;
}

int load_from_string(lua_State* lua) {
  const std::string_view source = text_argument(lua, 1);
  return load_results(lua, source, luaL_optstring(lua, 2, source.data()));
}

// Gathers all the pieces first, so that no script runs while the compiler is at work.
int load_from_function(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  const char* const chunk_name = luaL_optstring(lua, 2, "=(load)");
  luaL_Buffer source;
  luaL_buffinit(lua, &source);
  while (true) {
    Context::of(lua).check(lua);
    lua_pushvalue(lua, 1);
    lua_call(lua, 0, 1);
    if (text_at(lua, -1).empty()) break;
    luaL_addvalue(&source);
  }
  lua_pop(lua, 1);
  luaL_pushresult(&source);
  return load_results(lua, text_at(lua, -1), chunk_name);
}

}  // namespace

bool compile_source(lua_State* lua, std::string_view source, const char* chunk_name) {
  if (source.starts_with(LUA_SIGNATURE[0])) {
    lua_pushliteral(lua, "bytecode cannot be loaded");
    return false;
  }
  // The compiler of Lua 5.1 does not keep the chunk's name from the collector, so the stack must.
  lua_pushstring(lua, chunk_name);
  const bool compiled = luaL_loadbuffer(lua, source.data(), source.size(), chunk_name) == 0;
  lua_remove(lua, -2);
  return compiled;
}

void make_base_safe(lua_State* lua) {
  // These reach files, the real globals, or finalizers, which would run outside their script.
  for (const char* const name : {"dofile", "loadfile", "print", "getfenv", "setfenv", "newproxy"}) {
    lua_pushnil(lua);
    lua_setfield(lua, -2, name);
  }
  guard_function(lua, "rawset", guard_writing);
  guard_function(lua, "setmetatable", guard_writing);
  guard_function(lua, "pcall", pcall_giving_text);
  guard_function(lua, "unpack", bounded_unpack);
  guard_function(lua, "collectgarbage", untunable_collector);
  set_function(lua, "loadstring", load_from_string);
  set_function(lua, "load", load_from_function);
}

}  // namespace rankd::scripting
