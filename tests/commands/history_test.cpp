// What HISTORY remembers as it ages, and when a board is rebuilt or followed by a replica.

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

TEST_F(Histories, AWriteThatEveryKeptPeriodSkipsIsNotRemembered) {
  run("LB.CREATE game FIELDS n:int PERIODS all,day KEEP 1 GRACE forever HISTORY 9d");
  run("LB.SUBMIT game ann 5");
  run({"LB.SUBMIT", "game", "ann", "7", "NX", "AT", std::to_string(kStart - 5 * kDay / kMillisecond)});
  EXPECT_EQ(run("LB.HISTORY game ann"), "[[1 5 set 1750000000000 nil]]");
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

// So many writes fill several chunks of the journal, which are freed one by one.
TEST_F(Histories, AMemberOutlastsItsOldestWritesAndIsFreedWithItsNewest) {
  constexpr int kMembers = 5000;
  const auto name = [](int member) { return "m" + std::to_string(member); };
  run("LB.CREATE game FIELDS n:int HISTORY 1h");
  run("LB.CREATE bare FIELDS n:int");
  const auto write = [&](int step, const char* score) {
    for (const char* key : {"game", "bare"}) {
      for (int member = 0; member < kMembers; member += step) run({"ZADD", key, score, name(member)});
    }
  };
  write(1, "1");
  advance(3'000'000);
  write(2, "2");
  advance(1'000'000);
  for (int member = 0; member < kMembers; ++member) {
    const std::string remembered = fmt::format("[[{} 2 set 1750003000000 nil]]", kMembers + 1 + member / 2);
    ASSERT_EQ(run({"LB.HISTORY", "game", name(member)}), member % 2 == 0 ? remembered : "[]");
  }
  const auto extra_bytes = [&] {
    return std::stoll(run("MEMORY USAGE game")) - std::stoll(run("MEMORY USAGE bare"));
  };
  EXPECT_GT(extra_bytes(), 20 * kMembers / 2);
  advance(3'000'000);
  EXPECT_LT(extra_bytes(), kMembers);
}

TEST_F(Histories, AFewRecentWritesDoNotKeepACopysOldOnesInMemory) {
  run("LB.CREATE game FIELDS n:int HISTORY 1h");
  for (int member = 0; member < 20'000; ++member) run({"ZADD", "game", "1", std::to_string(member)});
  advance(3'000'000);
  for (int member = 0; member < 20'000; member += 100) run({"ZADD", "game", "2", std::to_string(member)});
  // A snapshot is read in the same order as this copy. One that is made in slices keeps old records longer.
  run("MULTI");
  run("COPY game copy");
  run("EXEC");
  advance(1'000'000);
  EXPECT_LT(std::stoll(run("MEMORY USAGE copy")), std::stoll(run("MEMORY USAGE game")) * 5 / 4);
}

TEST_F(Histories, OfAMemberWithNoEntryOutlastTheRemovalOfAllOthers) {
  run("LB.CREATE game FIELDS n:int HISTORY 1d");
  run("ZADD game 5 ann");
  run("ZADD game XX 7 ann");
  run("ZADD game 1 bob");
  EXPECT_EQ(run("LB.REVOKE game ann 1"), "1");
  EXPECT_EQ(run("ZPOPMIN game 9"), "[bob 1]");
  EXPECT_EQ(run("LB.HISTORY game ann"), "[[2 7 set 1750000000000 nil]]");
  EXPECT_EQ(run("LB.HISTORY game bob"), "[]");
}

TEST_F(Histories, AgeOnAReplicaThoughNothingIsWritten) {
  Harness replica;
  replica.keyspace().follow(true);
  keyspace().journal().keep(true);
  node().on_unit([&](std::string_view unit) { EXPECT_TRUE(replica.keyspace().replay(unit).ok()); });
  run("LB.CREATE game FIELDS n:int HISTORY 1m");
  run("ZADD game 5 ann");
  EXPECT_EQ(replica.run("LB.HISTORY game ann"), "[[1 5 set 1750000000000 nil]]");
  advance(60'000);
  EXPECT_EQ(replica.run("LB.HISTORY game ann"), "[]");
}

}  // namespace rankd::test
