// Commands whose work grows with their keys. They are run a few steps at a time, with other clients' commands
// in between, and must do what they do when run at once.

#include "long_commands.h"

namespace rankd::test {
namespace {

TEST_F(LongCommands, ACopyShowsTheKeyAsItWasWhileWritesGoOn) {
  for (const std::string options : {"PERIODS day,last3d HISTORY 9d", "IDLE 5d CAP 1400",
                                    "HISTORY 9d PERIODS day TIERS a:1:0,b:0:1 COHORT 9"}) {
    run("FLUSHALL");
    make_rich_board(options);
    const auto before = facts("game");
    begin("COPY game twin");
    EXPECT_EQ(meanwhile("EXISTS twin"), "0");
    int slices = 0;
    while (slice()) disturb("game", ++slices);
    EXPECT_GT(slices, 5);
    EXPECT_EQ(answer(slow_), "1");
    EXPECT_NE(facts("game"), before);
    EXPECT_EQ(facts("twin"), before) << options;
  }
}

TEST_F(LongCommands, AnExportShowsTheKeyAsItWasWhileWritesGoOn) {
  make_rich_board("PERIODS day,last3d HISTORY 9d");
  const auto before = facts("game");
  std::multiset<std::string> exported;
  int pages = 0;
  for (std::string cursor = "0"; (cursor = add_page("game", cursor, 100, exported)) != "0";)
    disturb("game", ++pages);
  EXPECT_GT(pages, 10);
  EXPECT_EQ(exported, before);
}

TEST_F(LongCommands, AnExportRepeatsItsLastPageAndEndsIfTheKeyIsReplaced) {
  fill("a");
  fill("b");
  std::multiset<std::string> unused;
  const std::string second = add_page("a", "0", 10, unused);
  EXPECT_EQ(run({"LB.EXPORT", "a", second}), run({"LB.EXPORT", "a", second}));
  EXPECT_TRUE(run({"LB.EXPORT", "b", second}).starts_with("ERR invalid cursor"));
  const std::string third = add_page("a", second, 10, unused);
  run("RENAME b a");
  EXPECT_TRUE(run({"LB.EXPORT", "a", third}).ends_with("export it again [conflict]"));
}

TEST_F(LongCommands, ACopyOfAPartIsAsItWas) {
  make_rich_board("PERIODS week,last3d");
  fill("game", 1500, 3000);
  for (const std::string part : {"game@week", "game@last3d"}) {
    run("DEL quick slow");
    ASSERT_EQ(at_once("COPY " + part + " quick"), "1");
    begin("COPY " + part + " slow");
    for (int round = 0; slice();) disturb("game", ++round);
    EXPECT_EQ(answer(slow_), "1");
    EXPECT_EQ(facts("slow"), facts("quick")) << part;
  }
}

TEST_F(LongCommands, AStoreGivesWhatItWouldAtOnceFromItsSourcesAsTheyWere) {
  run("LB.CREATE a FIELDS n:int MODE ADD GROUPS guild");
  fill("a");
  fill("b", kMembers / 2);
  fill_set("set", 100);
  run("LB.VIEW view 2 a b");
  for (const std::string store :
       {"ZUNIONSTORE {} 3 a b a WEIGHTS 1 2 3", "ZINTERSTORE {} 3 view set b AGGREGATE MAX",
        "ZDIFFSTORE {} 2 a b", "ZRANGESTORE {} view 70 -70", "ZUNIONSTORE {} 2 set missing"}) {
    const std::string count = at_once(fmt::format(fmt::runtime(store), "quick"));
    begin(fmt::format(fmt::runtime(store), "slow"));
    for (int round = 0; slice();) disturb("a", ++round);
    EXPECT_EQ(answer(slow_), count) << store;
    EXPECT_EQ(run("ZRANGE slow 0 -1 WITHSCORES"), run("ZRANGE quick 0 -1 WITHSCORES")) << store;
  }
}

TEST_F(LongCommands, AStoreLeavesTheRestOfItsDestinationAsItWouldAtOnce) {
  make_rich_board("IDLE 5d CAP 3000");
  fill("more", 1000);
  at_once("COPY game quick");
  const std::string count = at_once("ZUNIONSTORE quick 2 quick more");
  begin("ZUNIONSTORE game 2 game more");
  EXPECT_EQ(finish(), count);
  EXPECT_EQ(count, "3000");
  EXPECT_EQ(facts("game"), facts("quick"));
  EXPECT_EQ(run("LB.TOP game@guild 9"), run("LB.TOP quick@guild 9"));
}

TEST_F(LongCommands, ReadsAndSetStoresGiveWhatTheyWouldAtOnce) {
  fill("a");
  fill("b", 2000);
  fill_set("s", 0);
  fill_set("t", 2000);
  for (const std::string line :
       {"ZINTER 2 a b WITHSCORES", "ZDIFF 2 a t", "ZINTERCARD 2 a t", "SINTERCARD 2 s t"}) {
    begin(line);
    const std::string sliced = finish();
    EXPECT_EQ(sliced, at_once(line)) << line;
  }
  for (const std::string command : {"SUNIONSTORE", "SINTERSTORE", "SDIFFSTORE"}) {
    begin(command + " slow s t");
    const std::string count = finish();
    EXPECT_EQ(count, at_once(command + " quick s t"));
    EXPECT_EQ(run("SMEMBERS slow"), run("SMEMBERS quick"));
  }
  EXPECT_EQ(meanwhile("ZINTERCARD 2 a s LIMIT 1"), "1");
}

TEST_F(LongCommands, ALongListShowsTheBoardAsItWasWhileWritesGoOn) {
  fill("a", 0, 16'500);
  run("LB.CREATE low FIELDS n:int:asc");
  fill("low");
  for (const std::string line :
       {"ZRANGE a 0 -1", "ZREVRANGE a 3 -5 WITHSCORES", "LB.TOP a 5000 OFFSET 70 RANKS DENSE",
        "LB.TOP a 5000 OFFSET 70 REV RANKS COMPETITION", "LB.BETWEEN low * * LIMIT 9 -1",
        "LB.TOP low 4400 REV RANKS DENSE"}) {
    const std::string whole = at_once(line);
    begin(line);
    for (int round = 0; slice();) disturb("a", ++round);
    EXPECT_TRUE(answer(slow_) == whole) << line;
  }
}

TEST_F(LongCommands, ALongListThatReadsMoreThanEntriesBeginsAgainIfThoseChange) {
  fill("a");
  begin("LB.TOP a 9999 WITHMETA");
  EXPECT_EQ(meanwhile("LB.META a m7 new"), "1");
  const std::string sliced = finish();
  EXPECT_TRUE(sliced == at_once("LB.TOP a 9999 WITHMETA"));
}

TEST_F(LongCommands, SetsAndHashesAreListedInSlices) {
  for (int first = 0; first < 4 * kMembers; first += kMembers) fill_set("s", first);
  fill_set("t", 16'000);
  std::vector<std::string> words{"HSET", "h"};
  for (int i = 0; i < 16'500; ++i) words.insert(words.end(), {std::to_string(i), "x"});
  run(words);
  for (const std::string line :
       {"SMEMBERS s", "SUNION t s", "SINTER s t", "SDIFF s t missing", "HGETALL h"}) {
    begin(line);
    const std::string sliced = finish();
    EXPECT_TRUE(sliced == at_once(line)) << line;
  }
}

TEST_F(LongCommands, AFirstSumIsMadeWhileWritesGoOn) {
  fill("a", 0, 36'000);
  ASSERT_EQ(send(slow_, "LB.STATS a"), "");
  int round = 0;
  do disturb("a", ++round);
  while (slice());
  EXPECT_GT(round, 1);
  const std::string sliced = answer(slow_);
  at_once("COPY a twin");
  EXPECT_EQ(sliced, at_once("LB.STATS twin"));
}

TEST_F(LongCommands, ARemovalFromHundredsOfOpenPeriodsIsNeverSeenHalfDone) {
  constexpr Millis kDayMillis = 86'400'000;
  run("LB.CREATE days PERIODS day KEEP 700 GRACE 700d");
  for (int day = 0; day < 600; ++day) {
    for (const char* const member : {"ann", "bo", "cy"})
      run(fmt::format("LB.SUBMIT days {} 1 AT {}", member, kStart - day * kDayMillis));
  }
  keyspace::Database& database = keyspace().database(0);
  const size_t before = database.contents().stored_members();
  std::string removed = send(slow_, "ZREM days ann bo nobody");
  if (removed.empty()) removed = finish();
  EXPECT_EQ(removed, "2");
  EXPECT_GT(database.contents().stored_members(), before / 2);
  for (const int day : {0, 1, 300, 599}) EXPECT_EQ(run(fmt::format("ZRANGE days@day:{} 0 -1", -day)), "[cy]");
  EXPECT_EQ(database.contents().stored_members(), before / 3);
}

TEST_F(LongCommands, AUnionOfDifferentBoardsGivesWhatItWouldAtOnce) {
  run("LB.CREATE a FIELDS n:dec1");
  fill("a");
  fill("b", kMembers / 2);
  for (const std::string line :
       {"ZUNION 3 a missing b WEIGHTS 0.1 2 3 WITHSCORES", "ZUNION 2 b a AGGREGATE MIN WITHSCORES"}) {
    begin(line);
    const std::string sliced = finish();
    EXPECT_TRUE(sliced == at_once(line)) << line;
  }
}

TEST_F(LongCommands, WhoeverHasSeenASourceChangeWaitsForTheDestination) {
  fill("a");
  run("ZADD top 1 old");
  begin("ZUNIONSTORE top 1 a");
  EXPECT_EQ(meanwhile("ZCARD top"), "1");
  EXPECT_EQ(meanwhile("ZADD a 1 late"), "1");
  EXPECT_EQ(meanwhile("ZCARD top"), "");
  EXPECT_EQ(finish(), "4500");
  EXPECT_EQ(client().read(), "4500");
}

TEST_F(LongCommands, ASpoiledTaskBeginsAgainAndThenHasWritersWait) {
  fill("a");
  begin("ZUNIONSTORE a 1 a WEIGHTS 2");
  EXPECT_EQ(meanwhile("ZADD a 500 late"), "1");
  for (int i = 0; i < 3; ++i) slice();
  EXPECT_EQ(meanwhile("ZSCORE a late"), "500");
  EXPECT_EQ(meanwhile("ZINCRBY a 1 late"), "");
  EXPECT_EQ(finish(), "4501");
  EXPECT_EQ(client().read(), "1001");
}

TEST_F(LongCommands, ACopyOfAKeyThatIsDeletedMeanwhileFindsNone) {
  fill("a");
  begin("COPY a b");
  EXPECT_EQ(meanwhile("DEL a"), "1");
  EXPECT_EQ(finish(), "0");
  EXPECT_EQ(run("DBSIZE"), "0");
  advance(1);
  EXPECT_TRUE(keyspace().database(keyspace::kStagingDatabase).keys().index().empty());
}

TEST_F(LongCommands, AStoreThatFailsLateChangesNothing) {
  run("LB.CREATE a FIELDS n:int");
  run("LB.CREATE sum FIELDS n:int");
  fill("a");
  run("ZADD a 9000000000000000000 huge");
  run("ZADD sum 1 old");
  begin("ZUNIONSTORE sum 2 a a");
  EXPECT_TRUE(finish().starts_with("ERR"));
  EXPECT_EQ(run("ZRANGE sum 0 -1"), "[old]");
}

TEST_F(LongCommands, TheLogAndASnapshotShowTheOldDestinationOrTheWholeNewOne) {
  Harness replica;
  replica.keyspace().follow(true);
  node().on_unit([&](std::string_view unit) { ASSERT_TRUE(replica.keyspace().replay(unit).ok()); });
  fill("a");
  run("ZADD b 1 old");
  begin("COPY a b REPLACE");
  do {
    node().commit();
    EXPECT_EQ(replica.run("ZCARD b"), "1");
  } while (slice());
  Harness restarted;
  node().commit();
  EXPECT_EQ(replica.run("ZCARD b"), "4500");
  EXPECT_EQ(answer(slow_), "1");

  begin("COPY a c");
  ASSERT_TRUE(keyspace().dump([&](std::string_view unit) { return restarted.keyspace().replay(unit); }).ok());
  const ranking::Index& staged = restarted.keyspace().database(keyspace::kStagingDatabase).keys().index();
  EXPECT_EQ(staged.size(), 1U);
  restarted.advance(1);
  EXPECT_EQ(restarted.run("EXISTS a b c"), "2");
  EXPECT_EQ(staged.size(), 0U);
  node().on_unit({});
}

TEST_F(LongCommands, ALongRangeIsErasedInSlicesAndNobodySeesHalfOfIt) {
  make_rich_board("");
  fill("game", 1500, 3000);
  for (const auto& [erase, left] :
       {std::pair{"ZREMRANGEBYRANK game 100 2099", 2492}, {"LB.ALTER game CAP 50", 50}}) {
    const size_t before = keyspace().statistics(0).members;
    EXPECT_NE(meanwhile(erase), "");
    Budget few = Budget::of_steps(256);
    EXPECT_FALSE(keyspace().catch_up({0, "game@guild"}, few));
    EXPECT_GT(keyspace().statistics(0).members, before - 300);

    Harness restarted;
    ASSERT_TRUE(
        keyspace().dump([&](std::string_view unit) { return restarted.keyspace().replay(unit); }).ok());
    EXPECT_EQ(restarted.run("ZCARD game"), std::to_string(left));
    EXPECT_EQ(run("ZCARD game"), std::to_string(left));
    EXPECT_EQ(run("LB.TOP game@guild 9"), restarted.run("LB.TOP game@guild 9"));
  }
}

TEST_F(LongCommands, AnUnfinishedErasureFollowsItsKey) {
  fill("a");
  EXPECT_EQ(meanwhile("ZREMRANGEBYRANK a 0 1999"), "2000");
  EXPECT_EQ(meanwhile("RENAME a b"), "OK");
  EXPECT_EQ(meanwhile("EVAL \"return redis.call('ZCARD', 'b')\" 0"), "2500");
  EXPECT_EQ(meanwhile("ZREMRANGEBYRANK b 0 999"), "1000");
  EXPECT_EQ(meanwhile("DEL b"), "1");
  fill("b");
  EXPECT_EQ(run("ZCARD b"), "4500");
}

}  // namespace
}  // namespace rankd::test
