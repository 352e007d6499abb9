// Work that can wait goes in slices, and nothing shows half done.

#include "rig.h"

namespace rankd::keyspace {

using CatchUp = Rig;

TEST_F(CatchUp, AWindowMovesInSlicesWhileOtherKeysAreReady) {
  create("game", "MODE ADD PERIODS last2d");
  fill("game", 3000);
  set_time(kNoon + kDay);
  submit("game", "late", "5");
  submit("other", "a", "1");
  set_time(kNoon + 2 * kDay);
  EXPECT_FALSE(ready("game@last2d"));
  EXPECT_TRUE(ready("other"));
  EXPECT_GT(finish_work(), 5);
  EXPECT_TRUE(ready("game"));
  EXPECT_EQ(size("game"), 1);
}

TEST_F(CatchUp, AWindowMoveVisitsOnlyTheBucketThatLeaves) {
  create("game", "MODE ADD PERIODS last2d");
  submit("game", "early", "5");
  set_time(kNoon + kDay);
  fill("game", 3000);
  set_time(kNoon + 2 * kDay);
  EXPECT_EQ(finish_work(), 1);
  EXPECT_EQ(size("game"), 3000);
}

TEST_F(CatchUp, AViewIsBuiltInSlicesWhileItsSourcesChange) {
  fill("left", 3000);
  fill("right", 1000);
  view("total", "left right");
  int writes = 0;
  for (; !ready("total"); ++writes) submit("right", fmt::format("member:{:020}", writes), "1000");
  EXPECT_GT(writes, 5);
  EXPECT_EQ(size("total"), 3000);
  for (int i = 0; i < writes; ++i)
    EXPECT_EQ(score("total", fmt::format("member:{:020}", i)), std::to_string(1000 + i % 97));
}

TEST_F(CatchUp, DeletingASourceCostsWhatTheSourceHeld) {
  fill("large", 25'000);
  fill("small", 10);
  submit("stays", "a", "1");
  view("total", "large small stays");
  finish_work();

  ASSERT_TRUE(remove_keys(database_, split("small", ' ')).ok());
  EXPECT_EQ(finish_work(), 1);
  EXPECT_EQ(score("total", fmt::format("member:{:020}", 7)), "7");

  ASSERT_TRUE(remove_keys(database_, split("large", ' ')).ok());
  EXPECT_FALSE(ready("total"));
  EXPECT_EQ(size("total"), 1);
}

TEST_F(CatchUp, KeysAndTokensExpireInSlices) {
  for (int i = 0; i < 1000; ++i) {
    submit("board", "a", "1", std::to_string(i));
    submit(std::to_string(i), "a", "1");
    set_deadline(database_, std::to_string(i), to_millis(kNoon + kMinute));
  }
  const size_t with_tokens = bytes_of(database_, "board");
  set_time(kNoon + kHour);
  EXPECT_EQ(keyspace_.statistics(0).keys, 1);
  EXPECT_GT(finish_work(), 5);
  EXPECT_EQ(keyspace_.statistics(0).expired, 1000);
  EXPECT_EQ(keyspace_.statistics(0).members, 1);
  EXPECT_LT(bytes_of(database_, "board"), with_tokens / 20);
}

TEST_F(CatchUp, ManyPathsToOneViewDoNotMultiplyTheWork) {
  std::string below = "board";
  for (int depth = 0; depth < ViewGraph::kMaxDepth; ++depth) {
    const std::string level = fmt::format("a{0} b{0} c{0} d{0}", depth);
    for (const std::string_view name : split(level, ' ')) view(name, below);
    below = level;
  }
  submit("board", "m", "1");
  EXPECT_EQ(score("a15", "m"), std::to_string(1 << 30));
  EXPECT_FALSE(try_view("deeper", "a15").ok());
  EXPECT_FALSE(try_view("board2", "board2").ok());
}

}  // namespace rankd::keyspace
