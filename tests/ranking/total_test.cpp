#include "rankd/ranking/total.h"

#include <gtest/gtest.h>

#include "rankd/ranking/board.h"

namespace rankd::ranking {

TEST(Total, LosesNothingOfASmallFloatBesideAHugeOne) {
  const Schema schema;
  Total total(schema);
  for (const char* score : {"1e300", "0.25", "-5e-324", "5e-324"}) total.add(*schema.parse_score(score));
  total.subtract(*schema.parse_score("1e300"));
  EXPECT_EQ(total.text(), "0.25");
}

TEST(Total, GoesBeyondSixtyFourBitsAndComesBack) {
  const Schema schema = *Schema::parse("up:dec2,down:int:asc", Ties::kFirst);
  const Score extreme = *schema.parse_score("92233720368547758.07#-9223372036854775808");
  Total total(schema);
  total.add(extreme);
  total.add(extreme);
  EXPECT_EQ(total.text(), "184467440737095516.14#-18446744073709551616");
  EXPECT_EQ(total.clamped(), extreme);
  total.subtract(extreme);
  total.add(*schema.parse_score("-0.07#8"));
  EXPECT_EQ(schema.score_text(total.clamped()), "92233720368547758.00#-9223372036854775800");
}

TEST(Total, OfALargeBoardFollowsEveryKindOfChange) {
  const Schema schema = *Schema::parse("n:int", Ties::kFirst);
  Board board(schema);
  const auto put = [&](const std::string& member, int score) {
    board.put(board.look_up(member), {*schema.parse_score(std::to_string(score))}, false);
  };
  for (int i = 1; i <= 2000; ++i) put(std::to_string(i), i);
  EXPECT_EQ(board.total().text(), "2001000");
  put("1", 1001);
  board.erase("2000");
  board.set_hidden("500", true);
  EXPECT_EQ(board.total().text(), "1999500");
  board.set_hidden("500", false);
  EXPECT_EQ(board.without({0, 3}).total().text(), "1999991");
}

}  // namespace rankd::ranking
