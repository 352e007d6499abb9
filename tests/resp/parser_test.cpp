#include "rankd/resp/parser.h"

#include <gtest/gtest.h>

#include <random>

#include "rankd/resp/writer.h"

namespace rankd::resp {
namespace {

// The requests in `stream`, fed `step` bytes at a time, as "a,b;c;", and then any error.
std::string parse_stream(std::string_view stream, size_t step, const Limits& limits) {
  Parser parser;
  std::string arrived;
  std::string seen;
  for (size_t at = 0; at < stream.size(); at += step) {
    arrived += stream.substr(at, step);
    while (true) {
      ArgumentList words;
      const auto size = parser.parse(arrived, limits, words);
      if (!size.ok()) return seen + size.error().message;
      if (*size == 0) break;
      for (const std::string_view& word : words.views) {
        seen.append(word).push_back(&word == &words.views.back() ? ';' : ',');
      }
      arrived.erase(0, *size);
    }
  }
  return seen;
}

std::string parsed(std::string_view stream, const Limits& limits = {}) {
  std::string whole = parse_stream(stream, stream.size(), limits);
  for (const size_t step : {1, 2, 7}) EXPECT_EQ(parse_stream(stream, step, limits), whole) << step;
  return whole;
}

TEST(Parser, ReadsArrays) {
  EXPECT_EQ(parsed("*2\r\n$4\r\nECHO\r\n$0\r\n\r\n*1\r\n$3\r\na\r\n\r\n"), "ECHO,;a\r\n;");
  EXPECT_EQ(parsed("*0\r\n*-1\r\n*1\r\n$1\r\na\r\n*2\r\n$1\r\nb\r\n"), "a;");
}

TEST(Parser, ReadsInlineRequests) {
  EXPECT_EQ(parsed("PING\r\n\r\n  a \t b\nunfinished"), "PING;a,b;");
  EXPECT_EQ(parsed("\"a b\\x41\\n\\\"\\xg\" 'it\\'s\\n' \"\" k\"e y\"\n"), "a bA\n\"xg,it's\\n,,ke y;");
}

TEST(Parser, GivesRedisErrors) {
  const std::string flood(70'000, '1');
  const std::pair<std::string, std::string> cases[] = {
      {"*x\r\n", "invalid multibulk length"},
      {"*\r\n", "invalid multibulk length"},
      {"*01\r\n", "invalid multibulk length"},
      {"*2097153\r\n", "invalid multibulk length"},
      {"*1\r\n:1\r\n", "expected '$', got ':'"},
      {"*1\r\n$-1\r\n", "invalid bulk length"},
      {"*1\r\n$16777217\r\n", "invalid bulk length"},
      {"*1\r\n$18446744073709551617\r\na\r\n", "invalid bulk length"},
      {"*1\r\n$1\r\nabc\r\n", "invalid CRLF in request"},
      {"\"a\n", "unbalanced quotes in request"},
      {"'a'b\n", "unbalanced quotes in request"},
      {flood, "too big inline request"},
      {"*" + flood, "too big mbulk count string"},
      {"*1\r\n$" + flood, "too big bulk count string"},
  };
  for (const auto& [stream, error] : cases) EXPECT_EQ(parsed(stream), "Protocol error: " + error);
}

TEST(Parser, KeepsToItsLimits) {
  const Limits strict{.argument_bytes = 2, .arguments = 2, .unauthenticated = true};
  EXPECT_EQ(parsed("*2\r\n$2\r\nab\r\n$0\r\n\r\n*3\r\n", strict),
            "ab,;Protocol error: unauthenticated multibulk length");
  EXPECT_EQ(parsed("*1\r\n$3\r\nabc\r\n", strict), "Protocol error: unauthenticated bulk length");
  EXPECT_EQ(parsed("a b\na b c\n", strict), "a,b;Protocol error: too big inline request");
  EXPECT_EQ(parsed("*1\r\n$1\r\na\r\n*1\r\n$2\r\nab\r\n", {.request_bytes = 11}),
            "a;Protocol error: the command is larger than the limit of 11 bytes");
}

TEST(Parser, SplitsNeverChangeWhatDamagedStreamsMean) {
  std::mt19937 random(1);
  constexpr std::string_view kLetters = "*$\r\n012-\"a ";
  for (int round = 0; round < 2000; ++round) {
    Writer writer;
    for (int request = 0; request < 3; ++request) {
      writer.array(2);
      for (int word = 0; word < 2; ++word) writer.bulk(std::string(random() % 13, 'x'));
    }
    std::string stream(writer.buffer().bytes());
    stream[random() % stream.size()] = kLetters[random() % kLetters.size()];
    ASSERT_EQ(parse_stream(stream, 1 + random() % 9, {}), parse_stream(stream, stream.size(), {})) << stream;
  }
}

}  // namespace
}  // namespace rankd::resp
