// The functions that the sandbox replaces must answer as those of an unchanged Lua do.

#include <lua.hpp>
#include <memory>
#include <random>

#include "lone_interpreter.h"
#include "support/seeds.h"

namespace rankd::test {
namespace {

// Defines show(f, ...), which gives all that a call returns, or its error, as one text.
constexpr std::string_view kShow = R"(
  local function join(...)
    local texts = {}
    for i = 1, select('#', ...) do texts[i] = tostring((select(i, ...))) end
    return table.concat(texts, '|') .. '\n'
  end
  local function show(...) return join(pcall(...)) end
)";

constexpr std::string_view kTryPattern = R"(
  local function all(text, pattern)
    local found = ''
    for a, b in text:gmatch(pattern) do found = found .. join(a, b) end
    return found
  end
  return show(string.find, text, pattern, start) .. show(string.find, text, pattern, start, true) ..
         show(string.match, text, pattern, start) .. show(all, text, pattern) ..
         show(string.gsub, text, pattern, '<%1%%%0>') .. show(string.gsub, text, pattern, '%2%', start) ..
         show(string.gsub, text, pattern, {a = 'A', b = false, [1] = {}}) .. show(string.gsub, text, pattern, join)
)";

class Libraries : public LoneInterpreter {
 protected:
  void expect_as_stock(const std::string& body) {
    const std::string source = std::string(kShow) + body;
    ASSERT_EQ(luaL_loadbuffer(stock_.get(), source.data(), source.size(), "@user_script"), 0);
    ASSERT_EQ(lua_pcall(stock_.get(), 0, 1, 0), 0) << lua_tostring(stock_.get(), -1);
    const std::string wanted(lua_tostring(stock_.get(), -1), lua_objlen(stock_.get(), -1));
    lua_settop(stock_.get(), 0);
    ASSERT_EQ(eval(source), fmt::format("${}\r\n{}\r\n", wanted.size(), wanted)) << body.substr(0, 100);
  }

  void SetUp() override { luaL_openlibs(stock_.get()); }

 private:
  std::unique_ptr<lua_State, void (*)(lua_State*)> stock_{luaL_newstate(), lua_close};
};

TEST_F(Libraries, PatternsMatchAsInStockLua) {
  const std::vector<std::string_view> pattern_parts = {
      "a",    "a",    "b",      ".",     ".",    "*",    "*",     "+",  "-",  "?",  "(",   ")",
      "()",   "(a*)", "(.)",    "^",     "$",    "%a",   "%D",    "%s", "%z", "%",  "%1",  "%2",
      "%b()", "%baa", "%f[%w]", "[a-c]", "[^a]", "[]a]", "[%d-]", "[",  "]",  "%.", "\\0", "1"};
  const std::vector<std::string_view> text_parts = {"a", "a", "b", "c", "1", " ",
                                                    "(", ")", "]", "-", ".", "\\0"};
  std::mt19937_64 random(seeds(1).front());
  const auto draw = [&](const std::vector<std::string_view>& parts, size_t most) {
    std::string text;
    for (size_t count = random() % (most + 1); count > 0; --count) text += parts[random() % parts.size()];
    return text;
  };
  for (int round = 0; round < 3000 && !HasFailure(); ++round) {
    const std::string text = draw(text_parts, 8);
    const std::string pattern = draw(pattern_parts, 5);
    expect_as_stock(fmt::format("local text, pattern, start = '{}', '{}', {} {}", text, pattern,
                                static_cast<int>(random() % 14) - 4, kTryPattern));
  }
}

TEST_F(Libraries, TablesChangeAsInStockLua) {
  expect_as_stock(R"(
    local shown = ''
    for place = -1, 5 do
      local t = {'c', 'a', 'b'}
      shown = shown .. show(table.insert, t, place, 'x') .. join(unpack(t, -1, 6))
      shown = shown .. show(table.remove, t, place + 1) .. show(table.remove, t) .. join(unpack(t, -1, 6))
    end
    local t = {'c', 'a', 'b'}
    table.sort(t)
    return shown .. join(unpack(t)) .. show(table.remove, {}) .. show(table.insert, {}) ..
           show(table.sort, {1, 'a'}) .. show(table.foreachi, t, join) .. show(string.rep, 'ab', 2.5)
  )");
}

}  // namespace
}  // namespace rankd::test
