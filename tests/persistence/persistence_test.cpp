#include "durable.h"

namespace rankd::test {
namespace {

std::string after_kill(const Durable& server, std::string_view command) {
  return Durable(server.files.image()).run(command);
}

TEST(Persistence, OnlyChangesAreLogged) {
  Durable server;
  server.run("ZADD k 1 a");
  const uint64_t calls = server.files.calls();
  server.client().send("ZADD k 2 b\r\nMULTI\r\nZADD k 3 c\r\nZREM k a\r\nEXEC\r\n");
  const uint64_t after_writes = server.files.calls();
  EXPECT_GT(after_writes, calls);
  server.run("ZRANGE k 0 -1");
  server.run("ZADD k 2 b");
  EXPECT_EQ(server.files.calls(), after_writes);
  EXPECT_EQ(after_kill(server, "ZRANGE k 0 -1"), "[b c]");
}

TEST(Persistence, AFullDiskRefusesWritesServesReadsAndRecovers) {
  Durable server;
  server.files.set_capacity(100'000);
  int accepted = 0;
  std::string reply;
  while ((reply = server.run({"ZADD", "k", "1", std::to_string(accepted) + std::string(1000, 'x')})) == "1")
    ++accepted;
  EXPECT_TRUE(reply.starts_with("MISCONF")) << reply;
  EXPECT_TRUE(reply.ends_with("No space left on device")) << reply;
  EXPECT_EQ(server.run("ZCARD k"), std::to_string(accepted));
  EXPECT_EQ(after_kill(server, "ZCARD k"), std::to_string(accepted));
  server.wait();
  EXPECT_EQ(server.info("aof_last_write_status"), "err");

  server.files.set_capacity(10'000'000);
  server.wait();
  EXPECT_EQ(server.info("aof_last_write_status"), "ok");
  EXPECT_EQ(server.run("ZADD k 1 more"), "1");
}

TEST(Persistence, AFailedWriteHoldsOnlyTheRepliesThatWouldShowIt) {
  Durable server;
  server.run("LB.CREATE game PERIODS day,all");
  server.run("LB.VIEW view 1 game@all");
  server.run("ZADD other 1 a");
  server.files.fail_from_now();
  EXPECT_EQ(server.run("ZADD game 7 a"), "");

  Client by_period = server.connect();
  Client by_view = server.connect();
  Client bystander = server.connect();
  EXPECT_EQ(by_period.run("ZSCORE game@day a"), "");
  EXPECT_EQ(by_view.run("ZSCORE view a"), "");
  EXPECT_EQ(bystander.run("ZSCORE other a"), "1");
  EXPECT_EQ(bystander.run("DBSIZE"), "3");
  EXPECT_TRUE(bystander.run("ZADD other 2 b").starts_with("MISCONF"));
  server.wait();
  EXPECT_EQ(server.client().read(), "");

  server.files.heal();
  server.wait();
  EXPECT_EQ(server.client().read(), "1");
  EXPECT_EQ(by_period.read(), "7");
  EXPECT_EQ(by_view.read(), "7");
  EXPECT_EQ(after_kill(server, "ZSCORE game a"), "7");
}

TEST(Persistence, AnUnloggedNewKeyIsNotListed) {
  Durable server;
  server.run("ZADD old 1 a");
  server.files.fail_from_now();
  server.run("RENAME old new");
  for (const std::string_view command : {"KEYS *", "EXISTS old", "EXISTS new"}) {
    EXPECT_EQ(server.connect().run(command), "") << command;
  }
}

TEST(Persistence, ExpiryOnAFailingDiskHoldsNoReply) {
  Durable server;
  server.run("ZADD k 1 a");
  server.run("PEXPIRE k 10");
  server.files.fail_from_now();
  server.advance(20);
  EXPECT_EQ(server.run("EXISTS k"), "0");
  EXPECT_EQ(server.run("DBSIZE"), "0");
}

TEST(Persistence, UnderAlwaysAFailedSyncIsMendedByASnapshot) {
  Durable server({}, "appendfsync always");
  server.run("ZADD k 1 a");
  server.files.fail_calls(server.files.calls() + 1, server.files.calls() + 2);
  EXPECT_EQ(server.run("ZADD k 2 b"), "");
  server.wait();
  EXPECT_EQ(server.client().read(), "1");
  EXPECT_EQ(server.info("rdb_saves"), "1");
  EXPECT_EQ(Durable(server.files.image_after_power_cut()).run("ZCARD k"), "2");
}

TEST(Persistence, BackgroundSnapshotsQueueAndReport) {
  Durable server;
  server.run("ZADD k 1 a");
  EXPECT_EQ(server.run("LASTSAVE"), "1750000000");
  server.advance(5000);
  EXPECT_EQ(server.run("BGREWRITEAOF"), "Background append only file rewriting started");
  EXPECT_EQ(server.run("BGREWRITEAOF"), "ERR Background append only file rewriting already in progress");
  server.run("ZADD k 2 b");
  EXPECT_EQ(server.run("BGSAVE"), "Background saving scheduled");
  EXPECT_EQ(server.info("rdb_bgsave_in_progress"), "1");
  server.wait();
  EXPECT_EQ(server.info("rdb_bgsave_in_progress"), "0");
  EXPECT_EQ(server.info("rdb_saves"), "2");
  EXPECT_EQ(server.info("rdb_changes_since_last_save"), "0");
  EXPECT_EQ(server.run("LASTSAVE"), "1750000005");

  EXPECT_EQ(server.run("BGSAVE SCHEDULE"), "Background saving started");
  EXPECT_EQ(server.run("BGSAVE"), "ERR Background save already in progress");
  EXPECT_EQ(server.run("SAVE"), "ERR Background save already in progress");
  EXPECT_EQ(server.run("BGSAVE NOW"), "ERR syntax error");
  server.files.fail_from_now();
  server.wait();
  EXPECT_EQ(server.info("rdb_last_bgsave_status"), "err");
}

TEST(Persistence, NoSnapshotHoldsHalfATransaction) {
  Durable server({}, "appendonly no");
  const std::string replies = reply_text(server.client().send(
      "MULTI\r\nZADD k 1 a\r\nBGSAVE\r\nCONFIG SET appendonly yes\r\nZADD k 2 b\r\nEXEC\r\n"));
  EXPECT_NE(replies.find("cannot be changed inside a transaction"), std::string::npos) << replies;
  EXPECT_TRUE(server.files.image().empty());
  server.wait();
  EXPECT_EQ(after_kill(server, "ZCARD k"), "2");
}

TEST(Persistence, TheLogCanBeTurnedOnAndOff) {
  Durable server({}, "appendonly no");
  server.run("ZADD k 1 a");
  server.files.fail_from_now();
  EXPECT_TRUE(server.run("CONFIG SET appendonly yes").starts_with("ERR"));
  EXPECT_EQ(server.run("CONFIG GET appendonly"), "[appendonly no]");
  server.files.heal();
  EXPECT_EQ(server.run("CONFIG SET appendonly yes appendfsync always"), "OK");
  server.run("ZADD k 2 b");
  EXPECT_EQ(Durable(server.files.image_after_power_cut()).run("ZRANGE k 0 -1"), "[a b]");

  server.client().send("ZADD k 3 c\r\nCONFIG SET appendonly no\r\nZADD k 4 d\r\n");
  EXPECT_EQ(server.info("aof_enabled"), "0");
  EXPECT_EQ(after_kill(server, "ZRANGE k 0 -1"), "[a b c]");
}

TEST(Persistence, ThePositionMovesWithoutALog) {
  Durable server({}, "appendonly no");
  server.run("ZADD k 1 a");
  const uint64_t sequence = server.persistence.store().sequence();
  server.run("ZCARD k");
  EXPECT_EQ(server.persistence.store().sequence(), sequence);
  server.run("ZADD k 2 a");
  EXPECT_GT(server.persistence.store().sequence(), sequence);
}

TEST(Persistence, ShutdownSyncsTheLogAndSavesOnlyWhenAsked) {
  const auto cardinality_after = [](std::string_view config, std::string_view shutdown) {
    Durable server({}, config);
    server.run("ZADD k 1 a");
    server.run(shutdown);
    EXPECT_TRUE(server.engine().stopping());
    return Durable(server.files.image_after_power_cut()).run("ZCARD k");
  };
  EXPECT_EQ(cardinality_after("appendfsync no", "SHUTDOWN"), "1");
  EXPECT_EQ(cardinality_after("appendfsync no", "SHUTDOWN NOSAVE"), "1");
  EXPECT_EQ(cardinality_after("appendonly no", "SHUTDOWN"), "0");
  EXPECT_EQ(cardinality_after("appendonly no", "SHUTDOWN SAVE"), "1");

  Durable server;
  server.run("ZADD k 1 a");
  server.files.fail_from_now();
  EXPECT_TRUE(server.run("SHUTDOWN").starts_with("ERR Errors trying to SHUTDOWN"));
  server.run("SHUTDOWN NOSAVE");
  EXPECT_TRUE(server.engine().stopping());
}

}  // namespace
}  // namespace rankd::test
