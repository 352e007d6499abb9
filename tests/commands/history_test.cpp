// What HISTORY remembers when a board is rebuilt, or followed by a replica.

#include "support/harness.h"

namespace rankd::test {

using Histories = Commands;

// A copy is built from the changes that a snapshot holds, so what it loses, a restart would lose too.
TEST_F(Histories, ACopyKeepsWritesThatAreOlderThanTheBoardFirstRemembered) {
  run("LB.CREATE game FIELDS n:int HISTORY 1m");
  run("ZADD game 5 ann");
  run("LB.ALTER game HISTORY 7d");
  advance(3'600'000);
  run("COPY game copy");
  EXPECT_EQ(run("LB.HISTORY copy ann"), "[[1 5 set 1750000000000 nil]]");
}

TEST_F(Histories, AStoreOntoItsOwnSourceKeepsTheWritesOfHiddenMembers) {
  run("LB.CREATE game FIELDS n:int HISTORY 7d");
  run("ZADD game 5 eve 9000 eve 7 ann");
  run("LB.HIDE game eve");
  EXPECT_EQ(run("ZUNIONSTORE game 1 game WEIGHTS 2"), "1");
  EXPECT_EQ(run("LB.HISTORY game ann"), "[]");
  EXPECT_EQ(run("LB.REVOKE game eve 2"), "1");
  EXPECT_EQ(run("ZSCORE game eve"), "5");
}

TEST_F(Histories, AgeOnAReplicaThoughNothingIsWritten) {
  Harness replica;
  replica.keyspace().follow(true);
  keyspace().keep_journal(true);
  node().on_unit([&](std::string_view unit) { EXPECT_TRUE(replica.keyspace().replay(unit).ok()); });
  run("LB.CREATE game FIELDS n:int HISTORY 1m");
  run("ZADD game 5 ann");
  EXPECT_EQ(replica.run("LB.HISTORY game ann"), "[[1 5 set 1750000000000 nil]]");
  advance(60'000);
  EXPECT_EQ(replica.run("LB.HISTORY game ann"), "[]");
}

}  // namespace rankd::test
