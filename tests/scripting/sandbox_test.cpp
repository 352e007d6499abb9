#include "lone_interpreter.h"

namespace rankd::test {
namespace {

using Sandbox = LoneInterpreter;
using Keep = scripting::Interpreter::Keep;

TEST_F(Sandbox, HasNoWayOut) {
  for (const char* const name : {"io", "debug", "package", "require", "dofile", "loadfile", "print",
                                 "getfenv", "setfenv", "newproxy", "module"}) {
    EXPECT_TRUE(fails_with(fmt::format("return {}", name), "nonexistent global variable"));
  }
  EXPECT_EQ(eval("return {os.execute == nil, os.time == nil, os.clock() > 0}"), "*3\r\n:1\r\n:1\r\n:1\r\n");
  EXPECT_EQ(eval("return loadstring(string.dump(function() end)) == nil"), ":1\r\n");
  EXPECT_EQ(
      eval("local p = {string.dump(function() end)} return load(function() return table.remove(p) end)"),
      "$-1\r\n");
  EXPECT_TRUE(fails_with("\x1bLua", "bytecode"));
}

TEST_F(Sandbox, NothingSharedCanBeChanged) {
  for (const char* const script :
       {"x = 1", "redis = nil", "_G.x = 1", "redis.call = nil", "string.rep = nil", "cjson.encode = nil",
        "rawset(_G, 'x', 1)", "rawset(math, 'pi', 3)", "table.insert(redis, 1)", "setmetatable(_G, {})",
        "getmetatable(_G).__index = {}", "getmetatable('').__index = {}", "rawset(getmetatable(''), 1, 1)",
        "getmetatable(getmetatable(_G)).x = 1", "loadstring('x = 1')()", "function f() end",
        "coroutine.wrap(function() x = 1 end)()"}) {
    EXPECT_TRUE(fails_with(script, "Attempt to modify a readonly table"));
  }
}

TEST_F(Sandbox, SettingsEndWithTheirScript) {
  EXPECT_EQ(eval("cjson.encode_number_precision(3) return cjson.encode(1/3)"), "$5\r\n0.333\r\n");
  EXPECT_EQ(eval("return cjson.encode(1/3)"), "$16\r\n0.33333333333333\r\n");
  eval("redis.setresp(3)");
  EXPECT_EQ(eval("return false"), "$-1\r\n");
}

TEST_F(Sandbox, ASeedGivesTheNumbersOfRedisAndEndsWithItsScript) {
  EXPECT_EQ(eval("math.randomseed(10) return math.random(1e6)"), ":878852\r\n");
  EXPECT_TRUE(fails_with("math.randomseed(10) return math.random(2, 1)", "interval is empty"));
  const auto draw_after_a_seed = [&] {
    eval("math.randomseed(10)");
    return eval("return {math.random(1e9), math.random(1e9)}");
  };
  EXPECT_NE(draw_after_a_seed(), draw_after_a_seed());
}

TEST_F(Sandbox, EveryKindOfLoopCanBeKilled) {
  patience = 20;
  const std::string spin = "function() while true do end end";
  for (const std::string& script : std::vector<std::string>{
           "while true do end",
           "while true do pcall(" + spin + ") end",
           fmt::format("while true do xpcall({0}, {0}) end", spin),
           "while true do coroutine.resume(coroutine.create(" + spin + ")) end",
           fmt::format("xpcall(coroutine.wrap({0}), {0})", spin),
           "pcall(" + spin + ") return 'survived'",
           "local function f(n) for _ = 1, math.min(n, 2) do coroutine.wrap(f)(n - 1) end end f(90)",
           "return ('a'):rep(60):find(('a*'):rep(30) .. 'b')",
           "return ('('):rep(1e6):gsub('%b()', '')",
           "table.insert({}, -2^31, 1)",
           "load(math.random)",
           "while true do redis.pcall('ping') end",
       }) {
    EXPECT_TRUE(fails_with(script, "Script killed by user with SCRIPT KILL"));
    EXPECT_EQ(checks, patience + 1) << script;
  }
  EXPECT_EQ(eval("return 1"), ":1\r\n");
}

TEST_F(Sandbox, AStoppedScriptRunsNoMoreCommands) {
  EXPECT_TRUE(
      fails_with("xpcall(function() return ('x'):rep(1e9) end, type) redis.call('del', 'k')", "memory"));
  EXPECT_TRUE(requests.empty());
}

TEST_F(Sandbox, MemoryIsLimitedAndGivenBack) {
  for (const char* const script :
       {"local t = {} while true do t[#t + 1] = {} end", "local s = 'x' while true do s = s .. s end",
        "return ('x'):rep(2^40)",
        "local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(1e5) .. #t end) end",
        "return cjson.decode('[' .. ('{},'):rep(1e6) .. '1]')",
        "local s = ('x'):rep(1e6) return cjson.encode({s, s, s, s, s, s, s, s, s})"}) {
    EXPECT_TRUE(fails_with(script, "script-memory-limit"));
    EXPECT_LT(lua.statistics().lua_bytes, 1U << 20) << script;
  }
}

TEST_F(Sandbox, GarbageDoesNotCountAgainstTheLimit) {
  EXPECT_EQ(eval("collectgarbage('stop') local kept = {} for i = 1, 55 do kept[i] = ('x'):rep(1e5) .. i end "
                 "for i = 1, 300 do local waste = kept[1] .. i end return #kept"),
            ":55\r\n");
}

TEST_F(Sandbox, EndlessStructuresAreErrors) {
  EXPECT_TRUE(fails_with("local function f() return 1 + f() end return f()", "stack overflow"));
  EXPECT_TRUE(fails_with("local function f() return (('x'):gsub('.', f)) end return f()", "stack overflow"));
  EXPECT_TRUE(fails_with("return ('a'):rep(3e5):match(('a?'):rep(3e5))", "pattern too complex"));
  EXPECT_TRUE(fails_with("return unpack({}, 0, 2^31 - 1)", "too many results"));
  EXPECT_TRUE(fails_with("local t = {} t[1] = t return t", "contains itself"));
  EXPECT_TRUE(fails_with("local t = {} t.map = {[t] = t} return t", "contains itself"));
  EXPECT_TRUE(fails_with("cjson.encode_max_depth(1e9) local t = {} t[1] = t cjson.encode(t)", "nesting"));
  EXPECT_TRUE(fails_with("cjson.encode_sparse_array(false, 0)", "between 1 and 10"));
  const std::string doubling = "local t = {('x'):rep(1000)} for i = 1, 100 do t = {t, t} end ";
  EXPECT_TRUE(fails_with(doubling + "return t", "reply is too large"));
  EXPECT_EQ(eval("return bit.tohex(255, -2^31) .. (''):rep(2^40)"), "$8\r\n000000FF\r\n");
}

TEST_F(Sandbox, TheCacheForgetsOnlyWhatEvalSentAndNobodyUses) {
  const auto load = [&](const std::string& source, Keep keep) {
    return (*lua.load(source, keep, 1 << 20))->sha;
  };
  const std::string unused = load("return 'unused'", Keep::kWhileUsed);
  const std::string used = load("return 'used'", Keep::kWhileUsed);
  load("return 'pinned'", Keep::kWhileUsed);
  const std::string pinned = load("return 'pinned'", Keep::kPinned);
  for (size_t i = 0; i < scripting::Interpreter::kMaxEvictable; ++i) {
    load(fmt::format("return {}", i), Keep::kWhileUsed);
    ASSERT_NE(lua.find(used), nullptr);
  }
  EXPECT_EQ(lua.find(unused), nullptr);
  EXPECT_NE(lua.find(pinned), nullptr);
  EXPECT_EQ(lua.statistics().scripts, scripting::Interpreter::kMaxEvictable + 1);
  EXPECT_EQ(eval("return 'used'"), "$4\r\nused\r\n");
}

}  // namespace
}  // namespace rankd::test
