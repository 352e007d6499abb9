#include "lone_interpreter.h"

namespace rankd::test {
namespace {

using Conversions = LoneInterpreter;

TEST_F(Conversions, ValuesBecomeReplies) {
  EXPECT_EQ(eval("return {1, -2.9, 'a\\0b', true, false, {}, nil, 7}"),
            std::string("*6\r\n:1\r\n:-2\r\n$3\r\na") + '\0' + "b\r\n:1\r\n$-1\r\n*0\r\n");
  EXPECT_EQ(eval("return"), "$-1\r\n");
  EXPECT_EQ(eval("return {1, name = 2}"), "*1\r\n:1\r\n");
  EXPECT_EQ(eval("return {0/0, 1e300}"), "*2\r\n:-9223372036854775808\r\n:-9223372036854775808\r\n");
  EXPECT_EQ(eval("return {ok = 'two\\r\\nlines'}"), "+two  lines\r\n");
  EXPECT_EQ(eval("return {err = 'MINE two\\nlines'}"), "-MINE two lines\r\n");
  EXPECT_EQ(eval("return redis.error_reply('word')"), "-ERR word\r\n");
  EXPECT_EQ(eval("return redis.status_reply('FINE')"), "+FINE\r\n");
}

TEST_F(Conversions, Resp3TypesFollowTheClient) {
  const char* const script =
      "return {{double = 1.5}, {map = {a = 1}}, {set = {b = true}}, {big_number = '12'}}";
  EXPECT_EQ(eval(script, true), "*4\r\n,1.5\r\n%1\r\n$1\r\na\r\n:1\r\n~1\r\n$1\r\nb\r\n(12\r\n");
  EXPECT_EQ(eval(script), "*4\r\n$3\r\n1.5\r\n*2\r\n$1\r\na\r\n:1\r\n*1\r\n$1\r\nb\r\n$2\r\n12\r\n");
  EXPECT_EQ(eval("redis.setresp(3) return {true, false}", true), "*2\r\n#t\r\n#f\r\n");
  EXPECT_EQ(eval("redis.setresp(3) return false"), ":0\r\n");
  EXPECT_EQ(eval("return false", true), "_\r\n");
  EXPECT_EQ(eval("return {{double = 0/0}, {double = -(0/0)}}", true), "*2\r\n,nan\r\n,nan\r\n");
}

TEST_F(Conversions, RepliesComeBackAsTheyWent) {
  for (const char* const reply :
       {"+OK\r\n", ":-5\r\n", "$4\r\na\r\nb\r\n", "*2\r\n*1\r\n:1\r\n$0\r\n\r\n", "_\r\n", ",-inf\r\n",
        "%1\r\n$1\r\na\r\n,2.5\r\n", "~1\r\n$1\r\na\r\n", "=6\r\ntxt:hi\r\n", "-WRONGTYPE no\r\n"}) {
    canned = reply;
    EXPECT_EQ(eval("return redis.pcall('any')", true), reply);
  }
  canned = "*2\r\n$-1\r\n*-1\r\n";
  EXPECT_EQ(eval("local r = redis.call('any') return r[1] == false and r[2] == false"), ":1\r\n");
}

TEST_F(Conversions, NumbersKeepAllTheirDigitsAsArguments) {
  eval("redis.call('zadd', 2^53, 0.1, 1700000000000123, -1/0)");
  EXPECT_EQ(requests.at(0),
            (std::vector<std::string>{"zadd", "9007199254740992", "0.1", "1700000000000123", "-inf"}));
  EXPECT_TRUE(fails_with("redis.call('get', {})", "must be strings or integers"));
  EXPECT_TRUE(fails_with("redis.call()", "at least one argument"));
}

TEST_F(Conversions, ErrorsNameTheScriptAndItsLine) {
  const auto at_line_2 = [](std::string_view text, std::string_view source) {
    return fmt::format("-{} script: {}, on @user_script:2.\r\n", text, scripting::sha1_hex(source));
  };
  canned = "-WRONGTYPE no\r\n";
  EXPECT_EQ(eval("\nredis.call('x')"), at_line_2("WRONGTYPE no", "\nredis.call('x')"));
  EXPECT_EQ(eval("#!lua\nerror('x')"), at_line_2("ERR user_script:2: x", "#!lua\nerror('x')"));
  EXPECT_EQ(eval("\nerror({err='MY x'})"), at_line_2("MY x", "\nerror({err='MY x'})"));
  EXPECT_EQ(eval("return select(2, pcall(redis.call, 'x'))"), "$12\r\nWRONGTYPE no\r\n");
  EXPECT_TRUE(fails_with("error({})", "ERR unknown error"));
  EXPECT_TRUE(fails_with("return (", "Error compiling script (new function): user_script:1:"));
  EXPECT_TRUE(fails_with("#!lua flags=fast\n", "Unexpected flag"));
}

TEST_F(Conversions, ADeclarationMayHaveTabsAndQuotes) {
  EXPECT_EQ(eval("#!lua\tflags=no-writes \r\nreturn 1"), ":1\r\n");
  EXPECT_EQ(eval("#!lua flags=\"no-writes,allow-oom\"\nreturn 1"), ":1\r\n");
  EXPECT_TRUE(fails_with("#!lua flags=\"no-writes\nreturn 1", "Invalid engine in script shebang"));
}

TEST_F(Conversions, TheLibrariesAreThere) {
  EXPECT_EQ(eval("return cjson.encode(cjson.decode('{\"a\":[1,null]}'))"), "$14\r\n{\"a\":[1,null]}\r\n");
  EXPECT_EQ(eval("return bit.tohex(bit.bor(1, 254), 4)"), "$4\r\n00ff\r\n");
  EXPECT_EQ(eval("return redis.sha1hex('')"), "$40\r\nda39a3ee5e6b4b0d3255bfef95601890afd80709\r\n");
  EXPECT_EQ(eval("return loadstring('return redis.REDIS_VERSION_NUM')()"), ":459777\r\n");
  EXPECT_EQ(eval("local p = {'return ', '7'} return load(function() return table.remove(p, 1) end)()"),
            ":7\r\n");
  eval("redis.log(redis.LOG_NOTICE, 'one', 2)");
  EXPECT_EQ(logged, "one 2");
}

}  // namespace
}  // namespace rankd::test
