// The direction and the arithmetic of views and stores.

#include "support/harness.h"

namespace rankd::test {

class Combinations : public Commands {
 protected:
  Combinations() {
    run("LB.CREATE laps FIELDS s:dec3:asc");
    run("ZADD laps 60 fast 90 slow");
  }

  std::string leader(const std::string& key) {
    const std::string rows = run({"LB.TOP", key, "1"});
    return rows.substr(4, rows.find(' ', 4) - 4);
  }
};

TEST_F(Combinations, AViewOfLowestWinsBoardsIsLowestWins) {
  run("LB.CREATE whole FIELDS s:int:asc");
  run("ZADD points 1 fast");
  for (const char* sources : {"1 laps WEIGHTS 0.5", "2 laps whole", "2 missing laps",
                              "2 missing laps WEIGHTS 1 2", "2 laps points WEIGHTS 1 0"}) {
    run(std::string("LB.VIEW view ") + sources);
    EXPECT_EQ(leader("view"), "fast") << sources;
    run("DEL view");
  }
  run("LB.VIEW negated 1 laps WEIGHTS -1");
  EXPECT_EQ(leader("negated"), "fast");
  run("LB.VIEW mixed 2 laps points");
  EXPECT_EQ(leader("mixed"), "slow");
}

TEST_F(Combinations, AnEmptyPeriodHasASayInTheDirectionOfAStore) {
  run("LB.CREATE cup PERIODS month KEEP 3");
  EXPECT_EQ(run("ZUNIONSTORE sum 2 laps cup@month:-2"), "2");
  EXPECT_EQ(leader("sum"), "slow");
}

TEST_F(Combinations, AViewTakesItsFieldsFromTheSourcesThatThereAre) {
  run("LB.VIEW total 2 stage:1 stage:2");
  run("COPY laps stage:2");
  EXPECT_EQ(run("ZRANGE total 0 -1 WITHSCORES"), "[fast 60.000 slow 90.000]");
  EXPECT_EQ(leader("total"), "fast");
  EXPECT_EQ(run("LB.VIEW total 2 stage:1 stage:2"), "OK");
}

TEST_F(Combinations, ExactBoardsAreWeightedExactlyAndRoundedOnce) {
  run("LB.CREATE a FIELDS s:dec2");
  run("LB.CREATE b FIELDS s:dec1");
  run("ZADD a 0.1 x 0.3 y");
  run("ZADD b 0.2 x 0 y");
  for (const auto& [weights, score] : {std::pair{"", "0.3"},
                                       {" WEIGHTS 0.5 0.5", "0.15"},
                                       {" WEIGHTS 0.1 0.1", "0.03"},
                                       {" WEIGHTS 1e-300 1e-300", "3e-301"}}) {
    for (const char* command : {"LB.VIEW", "ZUNIONSTORE", "ZINTERSTORE"}) {
      run(std::string(command) + " mean 2 a b" + weights);
      EXPECT_EQ(run("ZMSCORE mean x y"), std::string("[") + score + " " + score + "]") << command << weights;
      run("DEL mean");
    }
  }
}

TEST_F(Combinations, LargeTermsCancelBeforeTheyAreRounded) {
  run("LB.CREATE a FIELDS n:int");
  run("LB.CREATE b FIELDS n:int");
  run("ZADD a 9223372036854775807 x");
  run("ZADD b 9223372036854775806 x");
  run("LB.VIEW gap 2 a b WEIGHTS 1e30 -1e30");
  EXPECT_EQ(run("ZSCORE gap x"), "1e+30");
  run("LB.VIEW endless 2 a b WEIGHTS inf 1");
  EXPECT_EQ(run("ZSCORE endless x"), "inf");
}

TEST_F(Combinations, AFloatAmongTheTermsHasThemAllAddedAsDoubles) {
  run("LB.CREATE a FIELDS n:dec1");
  run("LB.CREATE b FIELDS n:dec1");
  run("ZADD a 0.1 x");
  run("ZADD b 0.2 x");
  run("ZADD c 0 x");
  run("LB.VIEW v 3 a b c");
  for (const char* line :
       {"ZUNION 3 a b c WITHSCORES", "ZINTER 3 a b c WITHSCORES", "ZRANGE v 0 -1 WITHSCORES"})
    EXPECT_EQ(run(line), "[x 0.30000000000000004]") << line;
}

TEST_F(Combinations, FloatsAndSetsAreStillAddedAsRedisAddsThem) {
  run("ZADD a 1 x");
  run("SADD s x");
  EXPECT_EQ(run("ZUNION 2 a a WEIGHTS 0.1 0.2 WITHSCORES"), "[x 0.30000000000000004]");
  EXPECT_EQ(run("ZUNION 2 s s WEIGHTS 0.1 0.2 WITHSCORES"), "[x 0.30000000000000004]");
}

}  // namespace rankd::test
