#include "rankd/base/text.h"

#include <gtest/gtest.h>

#include "rankd/base/glob.h"

namespace rankd {

TEST(Text, QuotedTextIsOneShortLine) {
  EXPECT_EQ(quote("a\r\n\x1b玩"), "'a\\x0d\\x0a\\x1b玩'");
  EXPECT_EQ(quote(std::string(127, 'x') + "玩"), "'" + std::string(127, 'x') + "...'");
}

TEST(Glob, MatchesAsRedisDoes) {
  EXPECT_TRUE(glob_match("*", ""));
  EXPECT_TRUE(glob_match("lap:*:?", "lap:monza:a:1"));
  EXPECT_TRUE(glob_match("h[c-a]t[^x]\\*", "hbty*"));
  EXPECT_TRUE(glob_match("[\\]]", "]"));
  EXPECT_FALSE(glob_match("h[^e]llo", "hello"));
  EXPECT_FALSE(glob_match("a*b", "abc"));
}

TEST(Glob, ManyStarsDoNotMultiplyTheWork) {
  std::string pattern;
  for (int i = 0; i < 200; ++i) pattern += "a*";
  EXPECT_FALSE(glob_match(pattern + "b", std::string(5000, 'a')));
}

}  // namespace rankd
