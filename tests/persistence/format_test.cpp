// Every later release must read format-1/, so it is never changed once released. It was made by:
//
//   rankd --dir format-1 --test-clock 1750000000000 &
//   redis-cli < format-1.txt && redis-cli SHUTDOWN

#include "durable.h"
#include "format_1.h"
#include "rankd/keyspace/unit.h"
#include "rankd/storage/recovery.h"

namespace rankd::test {
namespace {

TEST(Format1, UsesEveryKindOfChange) {
  storage::MemoryFileSystem files(format_1());
  std::set<size_t> kinds;
  const auto recovery = storage::recover(files, [&](std::string_view unit) {
    return keyspace::read_unit(unit, [&](keyspace::Key, const keyspace::Change& change) {
      kinds.insert(change.index());
      return Status();
    });
  });
  ASSERT_TRUE(recovery.ok()) << recovery.error().message;
  EXPECT_FALSE(recovery->stop);
  EXPECT_EQ(kinds, std::set<size_t>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}));
}

TEST(Format1, StillHoldsItsData) {
  Durable server(format_1(), "test-clock 1750100000000");
  const auto expect = [&](std::string_view command, std::string_view reply) {
    EXPECT_EQ(server.run(command), reply) << command;
  };
  expect("DBSIZE", "8");
  expect("ZREVRANGE plain 0 -1 WITHSCORES", "[m 1 z 1 a 1 low -inf]");

  expect("LB.SUBMIT race ann 9#1 ID t1", "[2 ann 3#61.500 1000 2]");
  expect("LB.SUBMIT race bob 9#1 ID t2", "[1 bob 3#61.500 1000 1]");
  expect("LB.TOP race 9 EXACTTIME WITHMETA",
         "[[1 bob 3#61.500 1000.000002 replay-2] [2 ann 3#61.500 1000.000001 replay-1]]");
  expect("LB.HIDDEN race", "[cheat]");
  expect("LB.GET race cheat", "[nil cheat 99#0.001 2000]");
  expect("LB.CREATE race FIELDS laps:int,time:dec3:asc TIES LAST MODE BEST CAP 4 DEDUPE 30d", "OK");

  expect("LB.TOP season@day:2025-06-09 9 WITHMETA", "[[1 ann 10 1749500000000 old]]");
  expect("ZREVRANGE season@week:2025-W24 0 -1 WITHSCORES", "[ann 10 bob 7]");
  expect("ZREVRANGE season@week 0 -1 WITHSCORES", "[ann 5]");
  expect("ZREVRANGE season@quarter:2025-Q2 0 -1 WITHSCORES", "[ann 15 bob 7]");
  expect("ZREVRANGE season@last7d 0 -1 WITHSCORES", "[bob 7 ann 5]");
  expect("ZREVRANGE total 0 -1 WITHSCORES", "[bob 7 ann 5 m 2 z 2 a 2 low -inf]");
  expect("ZREVRANGE best 0 1 WITHSCORES", "[ann 15 bob 7]");

  expect("ZRANGE trimmed 0 -1", "[c]");
  expect("PEXPIRETIME trimmed", "1760000000000");
  expect("PEXPIRETIME brief", "1750200000000");
  expect("ZRANGEBYLEX stored - +", "[c]");
  server.run("SELECT 3");
  expect("DBSIZE", "0");
  server.run("SELECT 15");
  expect("KEYS *", "[renamed]");
}

TEST(Replay, RefusesToAlterABoardsPeriods) {
  Harness server;
  server.run("LB.CREATE game MODE ADD PERIODS last7d");
  const auto capped = keyspace::Options::parse(std::vector<std::string_view>{"CAP", "3"});
  keyspace::UnitWriter unit;
  unit.add({0, "game"}, keyspace::change::Declare{capped->encode()});
  EXPECT_FALSE(server.keyspace().replay(unit.take()).ok());
}

}  // namespace
}  // namespace rankd::test
