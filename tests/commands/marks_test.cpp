// Marks, where the random tests in tests/model say too little.

#include <fmt/format.h>

#include "rankd/keyspace/database.h"
#include "support/harness.h"

namespace rankd::test {
namespace {

class Marks : public Commands {
 protected:
  // The clock begins on Sunday, 15 June 2025.
  void pass_days(int days) { advance(days * kDay / kMillisecond); }
  void fill(const std::string& key, int members, int score = 0) {
    std::vector<std::string> command = {"ZADD", key};
    for (int i = 0; i < members; ++i)
      command.insert(command.end(), {std::to_string(score + i), fmt::format("m{}", i)});
    run(command);
  }
  int64_t bytes(const std::string& key) { return std::stoll(run({"MEMORY", "USAGE", key})); }
};

TEST_F(Marks, BadInputIsNamedAndChangesNothing) {
  run("LB.CREATE game FIELDS n:int TRACK day:3");
  run("ZADD game 1 ann");
  pass_days(1);
  const uint64_t changes = keyspace().journal().changes();
  for (const char* value : {"day", "year:3", "last7d:3", "all:3", ":3", "day:0", "day:10001", "day:x"})
    EXPECT_TRUE(run({"LB.CREATE", "other", "TRACK", value}).starts_with("ERR bad TRACK")) << value;
  EXPECT_TRUE(run("LB.ALTER game TRACK week:3").starts_with("ERR TRACK cannot change from day to week"));
  for (const char* command : {"LB.TOP game 0 SINCE yesterday", "LB.GET game nobody SINCE 0",
                              "ZCARD game@mark:", "LB.SUBMIT game ann 2 SINCE 1", "LB.CUTOFF game 0 SINCE x",
                              "ZCARD game@mark:2025-13-01"})
    EXPECT_TRUE(run(command).starts_with("ERR bad mark")) << command;
  for (const char* command : {"ZADD game@mark:-1 1 x", "DEL game@mark:-1", "LB.FIX game@mark:-1 ann 5",
                              "LB.HIDE game@mark:-1 ann", "SET game@mark:-9 x"})
    EXPECT_TRUE(run(command).ends_with("[read-only]")) << command;
  EXPECT_TRUE(run("LB.ATTEMPTS game@mark:-1 ann").starts_with("ERR 'game@mark:-1' is a mark"));
  EXPECT_TRUE(run("LB.PAST game ann WITHIN land").starts_with("ERR the board has no grouping"));
  EXPECT_TRUE(run("LB.PAST game ann 1 2").starts_with("ERR syntax error"));
  EXPECT_EQ(keyspace().journal().changes(), changes);
}

TEST_F(Marks, AKeyWithoutMarksHasNoPast) {
  run("ZADD plain 1 ann");
  run("LB.CREATE game TRACK day:3");
  run("ZADD game 1 ann");
  run("LB.VIEW view 1 game");
  pass_days(1);
  run("LB.ALTER game TRACK NONE");
  for (const std::string key : {"plain", "game", "view"}) {
    EXPECT_EQ(run({"ZCARD", key + "@mark:-1"}), "0");
    EXPECT_EQ(run({"LB.PAST", key, "ann"}), "[]");
    EXPECT_TRUE(run({"LB.GET", key, "ann", "SINCE", "-1"}).ends_with(" nil]"));
  }
  run("LB.ALTER game TRACK week:2");
  EXPECT_EQ(run("LB.PAST game ann"), "[]");
  pass_days(7);
  EXPECT_EQ(run("LB.PAST game ann"), "[[2025-W26 1 1]]");
}

TEST_F(Marks, GoByTheBoardsOwnClock) {
  run("LB.CREATE tokyo TRACK day:2 TZ Asia/Tokyo DAYSTART 04:00");
  run("LB.CREATE hourly TRACK hour:2");
  run("ZADD tokyo 1 ann");
  run("ZADD hourly 1 ann");
  advance(4 * kHour / kMillisecond);
  EXPECT_EQ(run("LB.PAST tokyo ann"), "[[2025-06-16 1 1]]");
  EXPECT_EQ(run("LB.PAST hourly ann"), "[[2025-06-15T19 1 1] [2025-06-15T18 1 1]]");
}

TEST_F(Marks, ABoardWithAnAtInItsNameHasThem) {
  run("LB.CREATE team@acme PERIODS all TRACK day:3");
  run("ZADD team@acme 1 ann");
  run("LB.VIEW both 2 team@acme@mark:-1 team@acme@all@mark:-1");
  pass_days(1);
  run("ZADD team@acme 7 ann");
  EXPECT_EQ(run("ZSCORE both ann"), "2");
  run("DEL team@acme");
  EXPECT_EQ(run("ZCARD both"), "0");
}

TEST_F(Marks, AKeyThatWouldHideOneIsRefused) {
  run("ZADD game@mark:-1 1 ann");
  EXPECT_TRUE(run("LB.CREATE game TRACK day:3").ends_with("[conflict]"));
}

TEST_F(Marks, AKeyWithoutANumberMeansThePeriodOfTheTime) {
  run("LB.CREATE game FIELDS n:int MODE ADD PERIODS week KEEP 1 TRACK day:30");
  pass_days(1);
  fill("game", 1000);
  pass_days(21);
  EXPECT_EQ(run("ZCARD game@week:2025-W25"), "0");
  EXPECT_EQ(run("ZCARD game@mark:2025-06-17"), "1000");
  EXPECT_EQ(run("ZREVRANGE game@week:2025-W25@mark:2025-06-25 0 1"), "[m999 m998]");
  EXPECT_EQ(run("ZCARD game@mark:2025-06-25"), "0");
  EXPECT_EQ(run("ZCARD game@week:2025-W25@mark:-1"), "0");
}

TEST_F(Marks, AWindowIsShownAsItWasBeforeItMoved) {
  run("LB.CREATE game FIELDS n:int MODE ADD PERIODS last2d GROUPS guild:sum TRACK day:9");
  run("LB.SUBMIT game ann 5 GROUP guild red");
  pass_days(1);
  run("LB.SUBMIT game ann 2");
  pass_days(4);
  const std::string past = "[[2025-06-18 1 2] [2025-06-17 1 7] [2025-06-16 1 5]]";
  EXPECT_EQ(run("LB.PAST game ann"), past);
  EXPECT_EQ(run("LB.PAST game@guild red"), past);
}

// The window moves, and the day goes, before the copy has its marks.
TEST_F(Marks, SurviveInACopyThatIsLoadedLater) {
  run("LB.CREATE game FIELDS n:int MODE SET PERIODS last2d,day KEEP 1 TRACK week:2");
  run("ZADD game 5 ann");
  pass_days(1);
  std::vector<std::string> units;
  keyspace().database(0).common().time.advance_to(keyspace().time() + 3 * kDay);
  ASSERT_TRUE(keyspace()
                  .dump([&](std::string_view unit) {
                    units.emplace_back(unit);
                    return Status();
                  })
                  .ok());

  Harness copy;
  for (const std::string& unit : units) ASSERT_TRUE(copy.keyspace().replay(unit).ok());
  EXPECT_EQ(copy.run("ZCARD game"), "0");
  EXPECT_EQ(copy.run("ZSCORE game@mark:-1 ann"), "5");
  EXPECT_EQ(copy.run("ZSCORE game@day:2025-06-15@mark:-1 ann"), "5");
}

TEST_F(Marks, AHalfImportedBoardRefusesScoresForPeriodsThatItHasNotReached) {
  run("LB.CREATE game FIELDS n:int PERIODS day KEEP 1 TRACK week:2");
  keyspace().database(0).commit("game", keyspace::change::HoldTime{keyspace().time()});
  pass_days(3);
  EXPECT_TRUE(run("ZADD game 5 ann").starts_with("ERR the board is half imported"));
}

TEST_F(Marks, HidingAMemberTakesItOutOfItsOldTeam) {
  run("LB.CREATE game FIELDS n:int GROUPS guild:sum TRACK day:3");
  run("LB.SUBMIT game cheat 90 GROUP guild red META run1");
  run("LB.SUBMIT game ann 5 GROUP guild red");
  run("LB.SUBMIT game bob 7 GROUP guild blue");
  pass_days(1);
  run("LB.SUBMIT game cheat 99 GROUP guild blue META run2");
  EXPECT_EQ(run("ZREVRANGE game@guild@mark:-1 0 -1 WITHSCORES"), "[red 95 blue 7]");
  run("LB.HIDE game cheat");
  EXPECT_EQ(run("ZREVRANGE game@guild@mark:-1 0 -1 WITHSCORES"), "[blue 7 red 5]");
  EXPECT_EQ(run("LB.GET game@mark:-1 cheat WITHGROUPS WITHMETA"),
            fmt::format("[nil cheat 90 {} [red] run1]", kStart));
  run("LB.UNHIDE game cheat");
  EXPECT_EQ(run("LB.PAST game cheat WITHIN guild"), "[[2025-06-16 1 90]]");
}

TEST_F(Marks, PointsStayWithTheTeamThatHadEarnedThem) {
  run("LB.CREATE game FIELDS n:int MODE ADD PERIODS all,last2d GROUPS club:earned,land:avg TRACK day:9");
  run("LB.SUBMIT game ann 5 GROUP club red GROUP land SE");
  run("LB.SUBMIT game bob 2 GROUP club red GROUP land SE");
  pass_days(1);
  run("LB.SUBMIT game ann 4 GROUP club blue");
  pass_days(1);
  run("LB.SUBMIT game ann 1 GROUP club red");
  pass_days(2);
  EXPECT_EQ(run("LB.PAST game@club red"),
            "[[2025-06-19 1 8] [2025-06-18 1 8] [2025-06-17 1 7] [2025-06-16 1 7]]");
  EXPECT_EQ(run("LB.PAST game@last2d/club red"),
            "[[2025-06-19 1 1] [2025-06-18 2 1] [2025-06-17 1 7] [2025-06-16 1 7]]");
  EXPECT_EQ(run("ZSCORE game@land@mark:2025-06-17 SE"), "5.5");
  run("LB.HIDE game ann");
  EXPECT_EQ(run("ZRANGE game@club@mark:2025-06-17 0 -1 WITHSCORES"), "[red 2]");
}

TEST_F(Marks, AMatchBoardKeepsItsRecords) {
  run("LB.CREATE league MATCHES table,then=won TRACK day:3");
  run("LB.MATCH league 2 ann 0 bob");
  const std::string record = run("LB.RECORD league bob");
  pass_days(1);
  EXPECT_TRUE(run("LB.MATCH league SINCE x 1 ann 0 bob").starts_with("ERR bad mark"));
  EXPECT_TRUE(run("LB.MATCH league SINCE -1 1 ann 0 bob").ends_with(" 2]]]"));
  EXPECT_NE(run("LB.RECORD league bob"), record);
  run("LB.RENAME league bob bo");
  EXPECT_EQ(run("LB.RECORD league@mark:-1 bo"), record);
}

TEST_F(Marks, ALeagueKeepsItsCohortsWhenAGroupingIsAdded) {
  run("LB.CREATE game FIELDS n:int PERIODS month TIERS low:1:0,high:0:1 COHORT 2 TRACK day:3");
  run("ZADD game 1 ann 2 bob 3 cy");
  pass_days(1);
  run("ZADD game 9 ann 4 dee");
  run("LB.VIEW then 1 game@cohort=low-1@mark:-1");
  EXPECT_EQ(run("ZREVRANGE then 0 -1"), "[bob ann]");
  EXPECT_EQ(run("LB.ALTER game GROUPS land,club"), "OK");
  run("LB.SUBMIT game bob 7 GROUP land SE");
  EXPECT_EQ(run("ZREVRANGE then 0 -1 WITHSCORES"), "[bob 2 ann 1]");
  EXPECT_EQ(run("ZREVRANGE game@cohort@mark:-1 0 -1 WITHSCORES"), "[low-1 2 low-2 1]");
  EXPECT_EQ(run("ZCARD game@land@mark:-1"), "0");
}

TEST_F(Marks, AKeptReplyFollowsTheMark) {
  run("LB.CREATE game FIELDS n:int TRACK day:3");
  fill("game", 200);
  const auto rank_then = [&](const std::string& mark) {
    const std::string rows = run({"LB.TOP", "game", "1", "SINCE", mark});
    return rows.substr(rows.rfind(' ') + 1);
  };
  EXPECT_EQ(rank_then("-1"), "nil]]");
  pass_days(1);
  run("ZREM game m199");
  EXPECT_EQ(rank_then("-1"), "2]]");
  pass_days(1);
  EXPECT_EQ(rank_then("-1"), "1]]");
  EXPECT_EQ(rank_then("-2"), "2]]");
  run("LB.FORGET game m199");
  EXPECT_EQ(rank_then("-2"), "1]]");
}

TEST_F(Marks, ALargeBoardCanBeCopiedAndPutBack) {
  constexpr int kMembers = 6000;
  run("LB.CREATE game FIELDS n:int TRACK day:3");
  fill("game", kMembers);
  run("LB.META game m1 replay");
  const std::string then = run("ZRANGE game 0 -1 WITHSCORES");
  pass_days(1);
  fill("game", kMembers / 2, 7);
  EXPECT_EQ(run("COPY game@mark:-1 copy"), "1");
  EXPECT_EQ(run("ZRANGE copy 0 -1 WITHSCORES"), then);
  EXPECT_EQ(run("LB.META copy m1"), "replay");
  pass_days(1);
  const std::string later = run("ZRANGE game 0 -1 WITHSCORES");
  EXPECT_EQ(run("ZUNIONSTORE game 1 game@mark:-2"), std::to_string(kMembers));
  EXPECT_EQ(run("ZRANGE game 0 -1 WITHSCORES"), then);
  EXPECT_EQ(run("ZRANGE game@mark:-1 0 -1 WITHSCORES"), later);
  EXPECT_EQ(run("LB.PAST game m2000 RANKS DENSE"), "[[2025-06-17 3993 2007] [2025-06-16 4000 2000]]");
}

TEST_F(Marks, TakeMemoryOnlyForMembersThatChange) {
  run("LB.CREATE game FIELDS n:int TRACK day:365");
  fill("game", 20'000);
  const int64_t unmarked = bytes("game");
  pass_days(365);
  EXPECT_EQ(bytes("game"), unmarked);
  for (int score = 1; score < 20; ++score) fill("game", 200, score);
  EXPECT_EQ(run("ZSCORE game@mark:-365 m0"), "0");
  EXPECT_LT(bytes("game"), unmarked + unmarked / 10);
  pass_days(365);
  EXPECT_LT(bytes("game"), unmarked + unmarked / 100);
}

TEST_F(Marks, ATemplatesBoardOutlastsItsLastEntryWhileAMarkShowsIt) {
  Harness server("board game:* PERIODS day,all TRACK day:2");
  EXPECT_EQ(server.run("ZCARD game:1@all@mark:-1"), "0");
  server.advance(3 * kDay / kMillisecond);
  EXPECT_TRUE(server.run("ZADD game:1@mark:-1 1 ann").ends_with("[read-only]"));
  server.run("ZADD game:1 1 ann");
  server.advance(kDay / kMillisecond);
  server.run("LB.FIX game:1@day:-1 ann NONE");
  server.run("ZREM game:1 ann");
  EXPECT_EQ(server.run("LB.PAST game:1@all ann"), "[[2025-06-19 1 1]]");
  server.advance(2 * kDay / kMillisecond);
  EXPECT_EQ(server.run("EXISTS game:1"), "0");
}

TEST_F(Marks, TheRightToABoardCoversThem) {
  run("LB.CREATE game PERIODS all TRACK day:3");
  run("LB.CREATE secret PERIODS all TRACK day:3");
  run("ZADD game 1 ann");
  pass_days(1);
  run("ACL SETUSER reader on >pw ~game +@read");
  Client reader = connect();
  reader.run("AUTH reader pw");
  EXPECT_EQ(reader.run("ZCARD game@all@mark:-1"), "1");
  EXPECT_TRUE(reader.run("ZCARD secret@all@mark:-1").starts_with("NOPERM"));
}

}  // namespace
}  // namespace rankd::test
