// Long lists that are written straight from their keys. Each must be what it would be at one instant.

#include "long_commands.h"
#include "rankd/base/text.h"

namespace rankd::test {
namespace {

class LongLists : public LongCommands {
 protected:
  static constexpr int kMany = 16'500;

  void run_for_each(const std::string& command, int count, const std::vector<std::string>& patterns) {
    std::vector<std::string> words;
    for (const std::string_view word : split(command, ' ')) words.emplace_back(word);
    for (int i = 0; i < count; ++i) {
      for (const std::string& pattern : patterns) words.push_back(fmt::format(fmt::runtime(pattern), i));
    }
    run(words);
  }
  std::string in_slices(const std::string& line) {
    begin(line);
    return finish();
  }
  // Unlike advance(), it leaves tasks and background work undone.
  void move_time(Millis duration) {
    const Millis time = to_millis(engine().clock().now()) + duration;
    ASSERT_EQ(meanwhile(fmt::format("CONFIG SET test-clock {}", time)), "OK");
    keyspace().tick();
  }
  static std::multiset<std::string> words_of(std::string reply) {
    std::erase_if(reply, [](char letter) { return letter == '[' || letter == ']'; });
    const std::vector<std::string_view> words = split(reply, ' ');
    return {words.begin(), words.end()};
  }
};

TEST_F(LongLists, AreWhatTheyWouldBeAtOnce) {
  run("LB.CREATE game FIELDS n:int GROUPS guild TRACK day:2");
  fill("game");
  for (int i = 0; i < 4400; ++i) run(fmt::format("LB.GROUP game m{} guild red", i));
  advance(kDay / kMillisecond);
  fill("game", kMembers, 500);
  fill_set("s", 100);
  run_for_each("LB.HIDE other", kMany, {"h{}"});
  run("HSET user:m7 name ann");
  for (const std::string line :
       {"LB.HIDDEN other", "LB.AROUND game m9 2100 RANKS DENSE",
        "LB.AROUND game m9 2100 WITHIN guild SINCE -1",
        "LB.AMONG game 3 m1 m200 nobody PLUS s PLUS missing RANKS COMPETITION SINCE -1 JOIN user:* name",
        "LB.AMONG game 0 PLUS s RANKS DENSE", "ZRANDMEMBER game 9999 WITHSCORES"}) {
    // This comes first, since it readies the mark, for which a task would have to wait.
    const std::string whole = at_once(line);
    EXPECT_TRUE(in_slices(line) == whole) << line;
  }
}

TEST_F(LongLists, ALargeCircleBeginsAgainIfItsSetChanges) {
  fill("game");
  fill_set("s", 0);
  begin("LB.AMONG game 0 PLUS s");
  EXPECT_EQ(meanwhile("SREM s m1"), "1");
  const std::string sliced = finish();
  EXPECT_EQ(sliced.find(" m1 "), std::string::npos);
  EXPECT_TRUE(sliced == at_once("LB.AMONG game 0 PLUS s"));
}

TEST_F(LongLists, ALargeCircleOnAMissingKeyIsEmptyAtOnce) {
  fill_set("s", 0);
  EXPECT_EQ(send(slow_, "LB.AMONG missing 0 PLUS s"), "[]");
}

TEST_F(LongLists, ABlockedPopThatBecomesATaskHoldsNobodyBehindIt) {
  fill("source", 0, kMany);
  Client second = connect();
  EXPECT_EQ(slow_.run("BZMPOP 0 2 a q MAX COUNT 99999"), "");
  EXPECT_EQ(second.run("BZPOPMIN q 0"), "");
  for (const char* line : {"MULTI", "RENAME source a", "ZADD q 1 ann", "EXEC"}) run(line);
  EXPECT_EQ(second.read(), "[q ann 1]");
  EXPECT_TRUE(slow_.read().starts_with("[a [["));
}

TEST_F(LongLists, ALargeBlockedPopKeepsItsPlaceInLine) {
  fill("source", 0, kMany + 1);
  run("ZADD source -1 m5 101 m6");
  Client second = connect();
  EXPECT_EQ(slow_.run("BZMPOP 0 1 q MIN COUNT 16500"), "");
  EXPECT_EQ(second.run("BZPOPMIN q 0"), "");
  EXPECT_EQ(meanwhile("RENAME source q"), "OK");
  EXPECT_EQ(meanwhile("DEL q"), "");
  EXPECT_TRUE(slow_.read().starts_with("[q [[m5 -1] "));
  EXPECT_EQ(second.read(), "[q m6 101]");
  EXPECT_EQ(client().read(), "0");
}

TEST_F(LongLists, APopThatFindsNothingLeftBlocksAgainUntilItsTimeout) {
  fill("source", 0, kMany);
  EXPECT_EQ(slow_.run("BZMPOP 5 1 q MAX COUNT 99999"), "");
  EXPECT_EQ(meanwhile("RENAME source q"), "OK");
  EXPECT_TRUE(slice());
  EXPECT_EQ(meanwhile("FLUSHALL"), "OK");
  slice();
  slice();
  ASSERT_FALSE(slice());
  advance(6000);
  EXPECT_EQ(slow_.read(), "nil");
}

TEST_F(LongLists, APopThatBlocksAfterItsClientHasHungUpTakesNothing) {
  fill("q", 0, kMany);
  begin("BZMPOP 0 1 q MAX COUNT 99999");
  engine().rounds().end_input(slow_.session());
  EXPECT_EQ(meanwhile("FLUSHALL"), "OK");
  settle();
  EXPECT_TRUE(slow_.closed());
}

TEST_F(LongLists, AReadOfEventsThatIsUnderWayIsNotBlocked) {
  run("LB.CREATE a FIELDS n:int EVENTS score 1d");
  fill("a");
  const std::string line = "XREAD STREAMS a@events 0";
  const std::string whole = at_once(line);
  begin(line);
  EXPECT_EQ(meanwhile(fmt::format("CLIENT UNBLOCK {}", slow_.session().id)), "0");
  engine().rounds().end_input(slow_.session());
  EXPECT_TRUE(slow_.read() == whole);
}

TEST_F(LongLists, AJoinShowsHashesThatExpireMeanwhile) {
  fill("game");
  for (int i = 0; i < kMembers; i += 9) {
    run(fmt::format("HSET user:m{} name old", i));
    run(fmt::format("PEXPIRE user:m{} 5", i));
  }
  const std::string line = "LB.TOP game 9999 JOIN user:* name";
  const std::string whole = at_once(line);
  begin(line);
  move_time(10);
  EXPECT_EQ(meanwhile("EXISTS user:m0 user:m9"), "0");
  EXPECT_TRUE(finish() == whole);
}

TEST_F(LongLists, AJoinShowsTheHashesAsTheyWere) {
  fill("game");
  for (int i = 0; i < 400; ++i) run(fmt::format("HSET user:m{} name old{}", i, i));
  const std::string line = "LB.TOP game 9999 JOIN user:* name,avatar";
  const std::string whole = at_once(line);
  begin(line);
  for (int i = 0; slice(); i += 4) {
    ASSERT_NE(meanwhile(fmt::format("HSET user:m{} name new", i)), "");
    ASSERT_NE(meanwhile(fmt::format("DEL user:m{}", i + 1)), "");
    ASSERT_NE(meanwhile(fmt::format("RENAME user:m{} user:m{}", i + 2, 1000 + i)), "");
    ASSERT_NE(meanwhile(fmt::format("ZINCRBY game 9 m{}", i)), "");
  }
  EXPECT_TRUE(answer(slow_) == whole);
}

TEST_F(LongLists, KeysAreThoseThatThereWere) {
  run_for_each("MSET", kMany, {"k{}", "v"});
  const auto whole = words_of(at_once("KEYS k*1"));
  begin("KEYS k*1");
  for (int i = 0; slice(); i += 3) {
    ASSERT_EQ(meanwhile(fmt::format("DEL k{}1", i + 1)), "1");
    ASSERT_EQ(meanwhile(fmt::format("RENAME k{}1 knew{}1", i + 2, i)), "OK");
    ASSERT_EQ(meanwhile(fmt::format("SET k{}1 again", i + 3)), "OK");
  }
  EXPECT_EQ(words_of(answer(slow_)), whole);

  begin("KEYS *");
  meanwhile("FLUSHALL");
  EXPECT_EQ(finish(), "[]");
}

TEST_F(LongLists, AScanWithALargeCountEndsInOneCall) {
  fill("game");
  fill_set("s", 0);
  run_for_each("MSET", kMembers, {"k{}", "v"});
  for (const std::string line :
       {"ZSCAN game 0 COUNT 99999", "SSCAN s 0 COUNT 99999 MATCH *7", "SCAN 0 COUNT 99999"}) {
    const std::string sliced = in_slices(line);
    EXPECT_TRUE(sliced.starts_with("[0 [")) << line;
    EXPECT_EQ(words_of(sliced), words_of(at_once(line))) << line;
  }
}

TEST_F(LongLists, AScanOfOneKeyShowsOneInstant) {
  fill("game");
  begin("ZSCAN game 0 COUNT 99999");
  EXPECT_EQ(meanwhile("DEL game"), "1");
  EXPECT_EQ(finish(), "[0 []]");

  fill_set("s", 0);
  begin("SSCAN s 0 COUNT 99999");
  for (int i = 0; i < 100; ++i) EXPECT_EQ(meanwhile(fmt::format("SREM s m{}", i)), "1");
  const std::string sliced = finish();
  EXPECT_EQ(words_of(sliced), words_of(at_once("SSCAN s 0 COUNT 99999")));
}

TEST_F(LongLists, ASampleHasNoMemberTwiceAndIsSpreadOverThemAll) {
  fill_set("s", 0);
  const auto picked = words_of(in_slices("SRANDMEMBER s 3000"));
  EXPECT_EQ(std::set(picked.begin(), picked.end()).size(), 3000U);
  const auto is_late = [](const std::string& member) { return std::stoi(member.substr(1)) >= 3000; };
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(picked, is_late)), 1000, 150);
  EXPECT_EQ(words_of(in_slices("SRANDMEMBER s -9000")).size(), 9000U);
}

TEST_F(LongLists, APopTakesWhatItListsAndOnlyInTheEnd) {
  fill("twin", 0, kMany + 100);
  for (const std::string line : {"ZPOPMIN {} 16500", "ZPOPMAX {} 99999", "ZMPOP 2 none {} MAX COUNT 16400"}) {
    run("COPY twin a REPLACE");
    run("COPY twin b REPLACE");
    begin(fmt::format(fmt::runtime(line), "a"));
    EXPECT_EQ(meanwhile("ZCARD a"), "16600");
    EXPECT_EQ(meanwhile("ZREM a m5 m6 m0 m72"), "");
    std::string sliced = finish();
    const std::string removed = client().read();
    if (sliced.starts_with("[a ")) sliced[1] = 'b';
    EXPECT_TRUE(sliced == at_once(fmt::format(fmt::runtime(line), "b"))) << line;
    EXPECT_EQ(run("ZREM b m5 m6 m0 m72"), removed);
    EXPECT_EQ(run("ZRANGE a 0 -1"), run("ZRANGE b 0 -1"));
  }
  run_for_each("SADD s", kMany, {"m{}"});
  const std::string members = run("SMEMBERS s");
  EXPECT_TRUE(in_slices("SPOP s 16500") == members);
  EXPECT_EQ(run("EXISTS s"), "0");
}

TEST_F(LongLists, EventsAreThoseThatThereWereWhileWritesGoOn) {
  for (const std::string key : {"a", "b"}) {
    run("LB.CREATE " + key + " FIELDS n:int EVENTS score 1d");
    fill(key);
  }
  for (const std::string line : {"XRANGE a@events - +", "XREVRANGE a@events + - COUNT 4096",
                                 "XREAD COUNT 4000 STREAMS a@events b@events 0 0"}) {
    const std::string whole = at_once(line);
    begin(line);
    while (slice()) ASSERT_NE(meanwhile("ZINCRBY a 1 m1"), "");
    EXPECT_TRUE(answer(slow_) == whole) << line;
  }
  begin("XRANGE a@events - +");
  EXPECT_EQ(meanwhile("LB.FORGET a m0"), "1");
  EXPECT_EQ(finish().find(" m0 "), std::string::npos);
}

TEST_F(LongLists, EventsFromTheNewestShowOneInstantWhileOldOnesGo) {
  for (const bool with_write : {false, true}) {
    run("DEL a");
    run("LB.CREATE a FIELDS n:int EVENTS score 1h");
    fill("a", 0, 600);
    advance(kHour / kMillisecond / 2);
    fill("a", 600);
    begin("XREVRANGE a@events + -");
    if (with_write) {
      EXPECT_EQ(meanwhile("ZADD a 1 late"), "1");
    }
    move_time(kHour / kMillisecond * 3 / 4);
    Budget unlimited = Budget::unlimited();
    keyspace().work(unlimited);
    const std::string sliced = finish();
    EXPECT_EQ(run("XLEN a@events"), std::to_string(kMembers + (with_write ? 1 : 0)));
    EXPECT_TRUE(sliced == at_once("XREVRANGE a@events + -")) << with_write;
  }
}

TEST_F(LongLists, MatchesAreWhatTheyWouldBeAtOnce) {
  run("LB.CREATE ladder MATCHES elo HISTORY 9d");
  for (int i = 0; i < 2400; ++i) run(fmt::format("LB.MATCH ladder 1 ann 0 m{}", i % 2));
  for (const std::string line : {"LB.MATCHES ladder", "LB.MATCHES ladder MEMBER ann BEFORE 2000 COUNT 1500",
                                 "LB.MATCHES ladder MEMBER ann VERSUS m1"}) {
    EXPECT_TRUE(in_slices(line) == at_once(line)) << line;
  }
  EXPECT_EQ(words_of(run("LB.MATCHES ladder")).count("ann"), 2400U);
  EXPECT_EQ(words_of(run("LB.MATCHES ladder MEMBER ann VERSUS m1")).count("ann"), 1200U);
}

TEST_F(LongLists, HidingInHundredsOfPeriodsIsNeverSeenHalfDone) {
  run("LB.CREATE game PERIODS day EVENTS correction 1d");
  for (int day = 0; day < 300; ++day) {
    fill("game", 0, 20);
    advance(kDay / kMillisecond);
  }
  EXPECT_EQ(meanwhile("LB.HIDE game m0 m1 m2 m3 m4 m5 m6 m7 m8 m9 m9"), "10");
  EXPECT_TRUE(keyspace().anything_due(0));
  EXPECT_EQ(run("ZCARD game@day:-300"), "10");
  EXPECT_EQ(run("XLEN game@events"), "10");

  EXPECT_EQ(meanwhile("LB.UNHIDE game m0 m1 m2 m3 m4 m5 m6 m7 m8"), "9");
  Harness restarted;
  restarted.set_time(to_millis(keyspace().time()));
  ASSERT_TRUE(keyspace().dump([&](std::string_view unit) { return restarted.keyspace().replay(unit); }).ok());
  EXPECT_EQ(restarted.run("ZCARD game@day:-1"), "19");
  EXPECT_EQ(run("LB.HIDDEN game"), "[m9]");
}

}  // namespace
}  // namespace rankd::test
