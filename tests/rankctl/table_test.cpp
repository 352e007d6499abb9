#include "rankd/rankctl/terminal/table.h"

#include "helpers.h"
#include "rankd/rankctl/terminal/unicode.h"

namespace rankd::rankctl {
namespace {

TEST(Tables, AlignWideAndCombiningCharacters) {
  const std::vector<TableRow> rows{{1, "玩家一号", "12#1.5", 1'741'886'415'807'000'000},
                                   {2, "Zoe\u0308", "7#100.0", 0},
                                   {10, "a\x1b", "-1#0.0", -1}};
  EXPECT_THAT(table_lines(fields_of("level:int:desc,秒:dec1:asc"), rows, {}),
              ElementsAre("rank  member    level     秒  time (UTC)",
                          "   1  玩家一号     12    1.5  2025-03-13 17:20:15.807",
                          "   2  Zoe\u0308           7  100.0  1970-01-01 00:00:00.000",
                          "  10  a\\x1b        -1    0.0  1969-12-31 23:59:59.999"));
}

TEST(Tables, EscapeWhatATerminalWouldObey) {
  EXPECT_EQ(printable("a\n\x7f\xff\xc2\x9b\xe2\x80\xae é🏆\xe7\x8e"),
            "a\\x0a\\x7f\\xff\\u009b\\u202e é🏆\\xe7\\x8e");
}

TEST(Tables, ShowAStrayByteOrderMark) { EXPECT_EQ(printable("\ufeffAnn"), "\\ufeffAnn"); }

TEST(Tables, ClipBetweenCharacters) {
  EXPECT_EQ(clip("玩家一号", 8), "玩家一号");
  EXPECT_EQ(clip("玩家一号", 6), "玩家…");
}

TEST(Tables, ShowSecondsAsClockTimes) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"81.046", "1:21.046"}, {"59.800", "0:59.800"}, {"7531", "2:05:31"},     {"3600.0", "1:00:00.0"},
      {"-0.5", "-0:00.5"},    {"inf", "inf"},         {"1.5e+300", "1.5e+300"}};
  for (const auto& [seconds, clock] : cases) EXPECT_EQ(clock_text(seconds), clock);
  EXPECT_THAT(table_lines(fields_of("laps:int,total:dec1:asc"), {{1, "a", "70#90.5"}}, {},
                          {.clock = true, .times = false}),
              ElementsAre("rank  member  laps   total", "   1  a         70  1:30.5"));
}

TEST(Tables, MarkWhoMoved) {
  const std::vector<TableRow> before{
      {1, "a", "9"}, {2, "b", "8"}, {3, "c", "7"}, {4, "d", "6"}, {5, "e", "1"}};
  const std::vector<TableRow> now{{1, "c", "10"}, {2, "b", "9"}, {3, "a", "8"}, {4, "d", "6"}, {5, "f", "2"}};
  EXPECT_THAT(movements(before, now), ElementsAre("▲2", "*", "▼2", "", "new"));
}

}  // namespace
}  // namespace rankd::rankctl
