// Where boards meet strings, hashes and sets.

#include "support/harness.h"

namespace rankd::test {

using BoardsWithValues = Commands;

TEST_F(BoardsWithValues, ASetGivesScoresOfOneAndNoTime) {
  run("LB.CREATE board FIELDS n:dec1");
  run("LB.CREATE out FIELDS n:dec1");
  run("LB.SUBMIT board a 0.2 AT 10");
  run("LB.SUBMIT board b 3 AT 20");
  run("SADD friends a z");
  run("ZUNIONSTORE out 2 friends board WEIGHTS 0.1 1");
  EXPECT_EQ(run("LB.TOP out 9"), "[[1 b 3.0 20] [2 a 0.3 10] [3 z 0.1 1750000000000]]");
  run("ZINTERSTORE out 2 board friends AGGREGATE MAX");
  EXPECT_EQ(run("LB.TOP out 9"), "[[1 a 1.0 10]]");
  EXPECT_EQ(run("ZDIFF 2 friends board"), "[z]");
}

TEST_F(BoardsWithValues, ASetMayBeNamedTwice) {
  run("LB.SUBMIT board a 5 AT 10");
  run("SADD friends a");
  EXPECT_EQ(run("ZUNION 3 friends board friends WEIGHTS 1 1 10 WITHSCORES"), "[a 16]");
  EXPECT_EQ(run("ZDIFF 2 friends friends"), "[]");
  EXPECT_EQ(run("LB.AMONG board 0 PLUS friends PLUS friends"), "[[1 a 5 10 1]]");
  EXPECT_EQ(run("COMMAND GETKEYS LB.AMONG board 0 PLUS friends"), "[board friends]");
}

TEST_F(BoardsWithValues, AStoreReplacesAnyTypeAndOtherCommandsRefuseIt) {
  run("SADD key a");
  EXPECT_TRUE(run("LB.SUBMIT key a 1").starts_with("WRONGTYPE"));
  EXPECT_TRUE(run("LB.VIEW key 1 other").starts_with("WRONGTYPE"));
  EXPECT_EQ(run("ZUNIONSTORE key 1 key"), "1");
  EXPECT_EQ(run("TYPE key"), "zset");
  EXPECT_TRUE(run("LB.AMONG key 0 PLUS key").starts_with("WRONGTYPE"));
}

TEST_F(BoardsWithValues, AViewReadsAnotherTypeAsMissing) {
  run("ZADD source 1 a");
  run("LB.VIEW view 1 source");
  run("SET source text");
  EXPECT_EQ(run("ZCARD view"), "0");
  run("DEL source");
  run("ZADD source 2 b");
  EXPECT_EQ(run("ZRANGE view 0 -1"), "[b]");
}

TEST_F(BoardsWithValues, AJoinGivesNilForWhatIsNoLiveHash) {
  run("ZADD board 3 a 2 b 1 c");
  run("HSET u:a:x name Ann");
  run("SET u:b:x text");
  run("HSET u:c:x name Cy");
  run("PEXPIRE u:c:x 1");
  advance(2);
  EXPECT_EQ(run("LB.TOP board 9 JOIN u:*:x name"),
            "[[1 a 3 1750000000000 [Ann]] [2 b 2 1750000000000 [nil]] [3 c 1 1750000000000 [nil]]]");
  EXPECT_TRUE(run("LB.SUBMIT board d 1 JOIN user name").starts_with("ERR bad JOIN pattern 'user'"));
  EXPECT_EQ(run("ZCARD board"), "3");
}

}  // namespace rankd::test
