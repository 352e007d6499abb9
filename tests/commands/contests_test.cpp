// Contest rules, seasons and leagues, where the random tests in tests/model say too little.

#include "support/harness.h"

namespace rankd::test {

using Contests = Commands;

TEST_F(Contests, OptionsThatContradictEachOtherAreBothNamed) {
  const std::tuple<std::string, const char*, const char*> cases[] = {
      {"OPENS 2000 CLOSES 1000", "OPENS", "CLOSES"},
      {"IDLE 1h PERIODS day", "IDLE", "PERIODS"},
      {"HISTORY 1h CAP 5", "HISTORY", "CAP"},
      {"PERIODS season SEASON 7d", "SEASON", "OPENS"},
      {"MODE ADD PERIODS last7d ATTEMPTS 1", "ATTEMPTS", "window"},
      {"PERIODS week TIERS a:1:0,b:0:1 COHORT 3 GRACE 1m", "TIERS", "GRACE"},
      {"PERIODS week TIERS a:4:0,b:0:1 COHORT 3", "TIERS", "COHORT"},
  };
  for (const auto& [options, first, second] : cases) {
    const std::string reply = run("LB.CREATE board " + options);
    EXPECT_TRUE(reply.find(first) != std::string::npos && reply.find(second) != std::string::npos) << reply;
  }
  EXPECT_EQ(run("EXISTS board"), "0");
}

TEST_F(Contests, AZaddIsRefusedWholeIfAnyPairWouldBe) {
  run("LB.CREATE cup FIELDS n:int ATTEMPTS 2 ACCEPT 0 100");
  EXPECT_NE(run("ZADD cup 1 a 101 b").find("out of range"), std::string::npos);
  EXPECT_NE(run("ZADD cup 1 a 2 b 3 a 4 a").find("no attempts left"), std::string::npos);
  EXPECT_EQ(run("ZCARD cup"), "0");
  EXPECT_EQ(run("ZADD cup NX 1 a 2 a 3 a"), "1");
  EXPECT_EQ(run("LB.ATTEMPTS cup a"), "1");
  EXPECT_NE(run("ZUNIONSTORE cup 1 cup").find("cannot store into 'cup'"), std::string::npos);
}

TEST_F(Contests, GraceGoesWithTheLastEndThatItCouldFollow) {
  run("LB.CREATE cup CLOSES 1893456000000 GRACE 2h");
  run("LB.CREATE weekly PERIODS week CLOSES 1893456000000 GRACE 2h");
  for (const std::string key : {"cup", "weekly"}) {
    run("LB.ALTER " + key + " CLOSES NONE");
    run("LB.ALTER " + key + " CLOSES 1893456000000");
  }
  EXPECT_NE(run("LB.INFO cup").find("grace 15m"), std::string::npos);
  EXPECT_NE(run("LB.INFO weekly").find("grace 2h"), std::string::npos);
}

TEST_F(Contests, ABadGrantOrTierIsNamedAndChangesNothing) {
  run("LB.CREATE duo PERIODS week TIERS low:1:0,high:0:1 COHORT 3 ATTEMPTS 2");
  const uint64_t changes = keyspace().journal().changes();
  EXPECT_EQ(run("LB.ATTEMPTS duo a GRANT 1 2"),
            "ERR syntax error at '2': expected nothing after the count [invalid]");
  EXPECT_EQ(run("LB.TIER duo a gold"), "ERR the board has no tier 'gold': it has low, high [invalid]");
  EXPECT_EQ(keyspace().journal().changes(), changes);
  EXPECT_EQ(run("LB.TIER duo a HIGH"), "1");
}

TEST_F(Contests, InfoSaysWhenThePeriodEnds) {
  run("LB.CREATE game PERIODS day,all");
  EXPECT_TRUE(
      run("LB.INFO game").ends_with("period 2025-06-15 start 1749945600000 end 1750032000000 board nil]"));
  EXPECT_TRUE(run("LB.INFO game@all").ends_with("period all start nil end nil board game]"));
}

TEST_F(Contests, AnInstantNeedsAnOffset) {
  EXPECT_EQ(run("LB.CREATE a OPENS 2026-05-02t02:00:00+02:00"), "OK");
  EXPECT_EQ(run("LB.CREATE a OPENS 2026-05-02T00:00:00Z"), "OK");
  EXPECT_EQ(run("LB.CREATE a OPENS 1777680000000"), "OK");
  EXPECT_TRUE(run("LB.CREATE b OPENS 2026-05-02T00:00:00").starts_with("ERR bad OPENS"));
}

TEST_F(Contests, DecayingABoardInPlaceRenewsNobodysIdleTime) {
  run("LB.CREATE online IDLE 10s");
  run("ZADD online 8 a");
  advance(9'000);
  run("ZADD other 1 b");
  EXPECT_EQ(run("ZUNIONSTORE online 2 online other WEIGHTS 0.5 1"), "2");
  advance(1'000);
  EXPECT_EQ(run("ZRANGE online 0 -1"), "[b]");
}

TEST_F(Contests, ASeasonCannotStartInThePast) {
  run("LB.CREATE ladder PERIODS season");
  EXPECT_EQ(run("LB.SEASON ladder 2 AT 1749999999999"),
            "ERR AT is in the past: a season starts now or later [invalid]");
  EXPECT_EQ(run("LB.SEASON ladder 2 AT 1750000005000"), "OK");
  advance(6'000);
  EXPECT_EQ(run("LB.SEASON ladder 2 AT 1750000005000"), "OK");
  EXPECT_EQ(run("LB.FIX ladder@season:-2 a 1"),
            "ERR 'ladder@season:-2' is before the first period [invalid]");
}

}  // namespace rankd::test
