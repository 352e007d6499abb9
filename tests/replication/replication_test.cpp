#include "node.h"

namespace rankd::test {
namespace {

constexpr std::string_view kReadOnly = "READONLY You can't write against a read only replica.";

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string board_of(Node& node) { return node.run("ZREVRANGE k 0 -1 WITHSCORES"); }

// A primary with one member, and a replica that has copied it.
class Pair : public ::testing::Test {
 protected:
  Pair() {
    primary.run("ZADD k 1 ada");
    reconnect();
  }

  void reconnect() {
    wire.reset();
    replica.pass(kMinute);
    wire.emplace(replica, primary);
    wire->flow();
  }

  Node primary;
  Node replica{"replicaof db 6379"};
  std::optional<Wire> wire;
};

TEST_F(Pair, BothTellTheirRoles) {
  EXPECT_EQ(primary.run("ROLE"), "[master 2 [[127.0.0.1 7000 2]]]");
  EXPECT_EQ(primary.field("slave0"), "ip=127.0.0.1,port=7000,state=online,offset=2,lag=0");
  EXPECT_EQ(replica.run("ROLE"), "[slave db 6379 connected 2]");
  EXPECT_EQ(replica.field("master_replid"), primary.field("master_replid"));
  wire.reset();
  replica.pass(3 * kSecond);
  EXPECT_EQ(replica.run("ROLE"), "[slave db 6379 connect -1]");
  EXPECT_EQ(replica.field("master_link_down_since_seconds"), "3");
  EXPECT_EQ(replica.field("slave_repl_offset"), "2");
}

TEST_F(Pair, AReplicaServesReadsOnly) {
  EXPECT_EQ(board_of(replica), "[ada 1]");
  EXPECT_EQ(replica.run("LB.META k ada"), "nil");
  for (const auto* const write : {"ZADD k 1 b", "LB.META k ada note", "FLUSHALL", "BZPOPMIN k 0"}) {
    EXPECT_EQ(replica.run(write), kReadOnly);
  }
  EXPECT_EQ(replica.run("WAIT 0 0"), "ERR WAIT cannot be used with replica instances.");
}

TEST_F(Pair, WaitCountsTheReplicasThatHoldTheWrite) {
  Client client = primary.connect();
  EXPECT_EQ(client.run("WAIT 1 0"), "1");
  EXPECT_EQ(reply_text(client.send("ZADD k 2 bob\nWAIT 1 0\nPING\n")), "1");
  wire->flow();
  EXPECT_EQ(client.read(), "1 PONG");

  EXPECT_EQ(reply_text(client.send("MULTI\nZADD k 3 cy\nWAIT 1 0\nEXEC\n")), "OK QUEUED QUEUED [1 0]");
  EXPECT_EQ(client.run("WAIT 0 0"), "0");
  EXPECT_EQ(client.run("WAIT 2 5000"), "");
  wire->flow();
  primary.pass(20 * kSecond);
  EXPECT_EQ(client.read(), "1");
  EXPECT_EQ(client.run("WAIT 1 -1"), "ERR timeout is negative");
}

TEST_F(Pair, WritesNeedEnoughGoodReplicas) {
  primary.run("CONFIG SET min-replicas-to-write 1");
  EXPECT_EQ(primary.run("ZADD k 2 bob"), "1");
  primary.pass(12 * kSecond);
  EXPECT_EQ(primary.run("ZADD k 3 cy"), "NOREPLICAS Not enough good replicas to write.");
  replica.pass(kSecond);
  wire->flow();
  EXPECT_EQ(primary.run("ZADD k 3 cy"), "1");
  primary.pass(2 * kMinute);
  EXPECT_EQ(primary.field("connected_slaves"), "0");
}

TEST_F(Pair, OnlyThePrimaryRemovesAnExpiredKey) {
  primary.run("EXPIRE k 10");
  wire->flow();
  replica.set_clock(Harness::kStart + 60'000);
  EXPECT_EQ(board_of(replica), "[]");
  replica.set_clock(Harness::kStart);
  EXPECT_EQ(board_of(replica), "[ada 1]");
  primary.set_clock(Harness::kStart + 60'000);
  wire->flow();
  EXPECT_EQ(replica.run("DBSIZE"), "0");
}

TEST_F(Pair, APromotedReplicaStampsLaterAndKnowsTheTokens) {
  primary.set_clock(Harness::kStart + 60'000);
  primary.run("LB.SUBMIT k mia 5 MODE ADD ID first");
  wire->flow();
  replica.run("REPLICAOF NO ONE");
  replica.run("LB.SUBMIT k mia 5 MODE ADD ID first");
  replica.run("ZADD k 5 zed");
  EXPECT_EQ(board_of(replica), "[mia 5 zed 5 ada 1]");
}

TEST_F(Pair, TheOthersResumeFromAPromotedReplica) {
  Node sibling("replicaof db 6379");
  Wire(sibling, primary).flow();
  primary.run("ZADD k 2 bob");
  wire->flow();
  replica.run("REPLICAOF NO ONE");
  replica.run("ZADD k 3 cy");
  for (Node* const node : {&sibling, &primary}) {
    node->run("REPLICAOF other 6379");
    Wire(*node, replica).flow();
    EXPECT_EQ(board_of(*node), "[cy 3 bob 2 ada 1]");
  }
  EXPECT_EQ(replica.field("sync_partial_ok"), "2");
}

// Its clock has passed the end of a round, of which it knows nothing yet.
TEST_F(Pair, ADeposedPrimaryGoesBackToTheTimeOfItsLog) {
  replica.run("REPLICAOF NO ONE");
  replica.run("LB.CREATE league FIELDS n:int PERIODS day TIERS low:1:0,high:0:0 COHORT 9");
  replica.run("ZADD league 5 ann");
  for (Node* const node : {&primary, &replica}) node->set_clock(Harness::kStart + kDay / kMillisecond);
  primary.run("REPLICAOF other 6379");
  EXPECT_EQ(to_millis(primary.keyspace().time()), Harness::kStart);
  Wire(primary, replica).flow();
  EXPECT_EQ(primary.run("LB.LEAGUE league ann"), "[high nil nil 0 stay]");
  EXPECT_EQ(replica.field("sync_partial_ok"), "1");
}

TEST_F(Pair, ACopyWithTheTimeOfADeposedPrimaryIsReplaced) {
  replica.run("REPLICAOF NO ONE");
  replica.run("ZADD k 2 bob");
  for (Node* const node : {&primary, &replica}) node->set_clock(Harness::kStart + kDay / kMillisecond);
  Node late("replicaof db 6379");
  Wire(late, primary).flow();
  for (int tries = 0; tries < 2; ++tries) {
    late.pass(kMinute);
    Wire(late, replica).flow();
  }
  EXPECT_EQ(board_of(late), "[bob 2 ada 1]");
  EXPECT_EQ(replica.field("sync_full"), "1");
}

TEST_F(Pair, ADeposedPrimaryLosesWhatItAloneHad) {
  replica.run("REPLICAOF NO ONE");
  primary.run("ZADD k 2 lost");
  for (const std::string member : {"x", "y", "z"}) replica.run({"ZADD", "k", "3", member});
  primary.run("REPLICAOF other 6379");
  EXPECT_EQ(primary.field("slave_repl_offset"), "0");
  Wire(primary, replica).flow();
  EXPECT_EQ(board_of(primary), "[x 3 y 3 z 3 ada 1]");
}

TEST_F(Pair, APrimaryThatLostItsTailCopiesAfresh) {
  const Image synced = primary.files.image();
  primary.run("ZADD k 2 lost");
  wire->flow();
  wire.reset();
  Node restarted("", synced);
  restarted.run("ZADD k 3 new");
  replica.pass(kSecond);
  Wire(replica, restarted).flow();
  EXPECT_EQ(board_of(replica), "[new 3 ada 1]");
}

TEST_F(Pair, APrimaryThatLostEverythingIsCopiedOnlyOnRequest) {
  replica.pass(kSecond);
  wire.reset();
  Node emptied;
  Node restarted("replicaof db 6379", replica.files.image());
  for (Node* const each : {&replica, &restarted}) {
    each->pass(kMinute);
    Wire(*each, emptied).flow();
    EXPECT_EQ(board_of(*each), "[ada 1]");
    EXPECT_TRUE(has(each->replication.replica()->failure(), "started again with no data"));
    emptied.run("ZADD k 3 new");
  }
  replica.run("REPLICAOF db 6379");
  Wire(replica, emptied).flow();
  EXPECT_EQ(board_of(replica), "[new 3]");

  Node moved("replicaof other 6379", restarted.files.image());
  Wire(moved, emptied).flow();
  EXPECT_EQ(board_of(moved), "[new 3]");
}

TEST_F(Pair, ACopyThatIsCutAnywhereLeavesTheOldData) {
  wire.reset();
  Node other;
  other.run("ZADD k 7 new");
  replica.run("REPLICAOF other 6379");
  size_t cut = 0;
  for (; board_of(replica) == "[ada 1]" && cut < 1000; ++cut) {
    Node restarted("", replica.files.image());
    ASSERT_EQ(board_of(restarted), "[ada 1]");
    replica.pass(kMinute);
    Wire attempt(replica, other);
    for (size_t carried = 0; carried < cut; ++carried) attempt.carry(1);
  }
  EXPECT_EQ(board_of(replica), "[new 7]");
  EXPECT_GT(cut, 200U);
}

TEST_F(Pair, DamageOnTheWayIsNeverApplied) {
  primary.run("ZADD k 2 bob");
  wire->carry(0);
  wire->on_its_way().back() ^= 1;
  wire->flow();
  EXPECT_EQ(replica.field("master_link_last_error"), "record 3 fails its checksum");
  EXPECT_EQ(board_of(replica), "[ada 1]");
  reconnect();
  EXPECT_EQ(board_of(replica), "[bob 2 ada 1]");
  EXPECT_EQ(primary.field("sync_partial_ok"), "1");
}

TEST_F(Pair, ARecordThatCannotBeAppliedLeadsToAFreshCopy) {
  primary.persistence.store().append("\xff no change");
  wire->flow();
  EXPECT_TRUE(has(replica.field("master_link_last_error"), "record 3 cannot be applied"));
  reconnect();
  EXPECT_EQ(primary.field("sync_full"), "2");
  EXPECT_EQ(replica.field("master_link_status"), "up");
}

TEST_F(Pair, OnlyWhatIsLoggedIsSent) {
  Client client = primary.connect();
  primary.files.fail_from_now();
  EXPECT_EQ(client.run("ZADD k 2 bob"), "");
  Node newcomer("replicaof db 6379");
  Wire second(newcomer, primary);
  wire->flow();
  second.flow();
  EXPECT_EQ(board_of(replica), "[ada 1]");
  EXPECT_EQ(board_of(newcomer), "[]");

  primary.files.heal();
  primary.wait();
  wire->flow();
  second.flow();
  EXPECT_EQ(board_of(replica), "[bob 2 ada 1]");
  EXPECT_EQ(board_of(newcomer), "[bob 2 ada 1]");
}

TEST_F(Pair, OnlyWhatIsLoggedIsConfirmed) {
  primary.run("ZADD k 2 ada");  // has room set aside in the log, so that it is a write that fails
  wire->flow();
  replica.files.fail_from_now();
  primary.run("ZADD k 2 bob");
  Client client = primary.connect();
  client.run("WAIT 1 0");
  wire->flow();
  EXPECT_EQ(client.read(), "");
  replica.files.heal();
  replica.wait();
  wire->flow();
  EXPECT_EQ(client.read(), "1");
}

TEST_F(Pair, AReplicaWithNoRoomResumesOnceItHasSome) {
  replica.files.fail_from_now();
  primary.run("ZADD k 2 bob");
  wire->flow();
  EXPECT_EQ(replica.field("master_link_status"), "down");
  EXPECT_EQ(board_of(replica), "[ada 1]");
  replica.files.heal();
  replica.wait();
  reconnect();
  EXPECT_EQ(board_of(replica), "[bob 2 ada 1]");
  EXPECT_EQ(primary.field("sync_partial_ok"), "1");
}

TEST(Replication, AServerWhoseTimeRanAheadIsCopiedAfresh) {
  Node primary;
  Node replica;
  replica.set_clock(Harness::kStart + 3 * kDay / kMillisecond);
  replica.run("REPLICAOF db 6379");
  Wire wire(replica, primary);
  wire.flow();
  primary.run("LB.CREATE k PERIODS day");
  primary.run("ZADD k 1 ada");
  wire.flow();
  EXPECT_EQ(board_of(replica), "[ada 1]");
}

TEST_F(Pair, SteppingDownEndsWaitsAndComesAfterTheTransaction) {
  Client popper = primary.connect();
  Client waiter = primary.connect();
  popper.run("BZPOPMIN queue 0");
  waiter.run("WAIT 2 0");
  EXPECT_EQ(reply_text(primary.client().send("MULTI\nZADD k 2 bob\nSLAVEOF other 1\nCONFIG GET replicaof\n"
                                             "ZADD k 3 cy\nEXEC\nZADD k 4 di\n")),
            "OK QUEUED QUEUED QUEUED QUEUED [1 OK [replicaof other 1] 1] " + std::string(kReadOnly));
  EXPECT_TRUE(popper.read().starts_with("UNBLOCKED"));
  EXPECT_TRUE(waiter.read().starts_with("UNBLOCKED"));
  EXPECT_EQ(primary.field("master_repl_offset"), "3");
  Node restarted("", primary.files.image());
  EXPECT_EQ(board_of(restarted), "[cy 3 bob 2 ada 1]");
}

TEST_F(Pair, TheBacklogIsGivenUpWhenNoReplicaComes) {
  Node restarted("", primary.files.image());
  EXPECT_EQ(restarted.field("repl_backlog_active"), "1");
  restarted.pass(2 * kMinute);
  EXPECT_EQ(restarted.field("repl_backlog_active"), "0");

  wire.reset();
  primary.pass(2 * kMinute);
  EXPECT_EQ(primary.field("repl_backlog_active"), "1");
  primary.pass(kHour);
  EXPECT_EQ(primary.field("repl_backlog_active"), "0");
}

TEST(Replication, AReplicaLearnsOfAPeriodThatEndedWhileNothingWasLogged) {
  Node primary("appendonly no");
  Node replica("replicaof db 6379");
  primary.run("LB.CREATE k PERIODS day");
  primary.run("ZADD k 1 ada");
  Wire(replica, primary).flow();
  ASSERT_EQ(board_of(replica), "[ada 1]");
  for (int i = 0; i < 2; ++i) primary.pass(kHour);
  ASSERT_EQ(primary.field("repl_backlog_active"), "0");
  primary.set_clock(Harness::kStart + kDay / kMillisecond);
  replica.pass(kMinute);
  Wire(replica, primary).flow();
  EXPECT_EQ(board_of(replica), "[]");
}

TEST(Replication, AReplicaLearnsOfAPeriodThatEndedJustBeforeThePrimaryWasSavedAndRestarted) {
  constexpr Millis kTomorrow = Harness::kStart + kDay / kMillisecond;
  Node primary;
  Node replica("replicaof db 6379");
  primary.run("LB.CREATE k PERIODS day");
  primary.run("ZADD k 1 ada");
  Wire(replica, primary).flow();
  // A command would give the board its turn to notice the new day.
  config::Settings tomorrow = primary.engine().settings();
  tomorrow.test_clock = kTomorrow;
  ASSERT_TRUE(primary.node().configure(tomorrow).ok());
  primary.keyspace().tick();
  ASSERT_TRUE(primary.node().save().ok());
  Node restarted(fmt::format("test-clock {}", kTomorrow), primary.files.image());
  replica.pass(kMinute);
  Wire(replica, restarted).flow();
  EXPECT_EQ(board_of(replica), "[]");
}

TEST(Replication, AServerThatFollowsItselfKeepsItsData) {
  Node node;
  node.run("ZADD k 1 ada");
  node.run("REPLICAOF localhost 6379");
  Wire(node, node).flow();
  EXPECT_TRUE(has(node.field("master_link_last_error"), "NOMASTERLINK"));
  EXPECT_EQ(board_of(node), "[ada 1]");
}

TEST(Replication, APasswordCanBeSetOnTheReplicaFirst) {
  Node primary;
  Node replica("replicaof db 6379\nmasterauth sesame\nreplica-announce-ip db2");
  Wire wire(replica, primary);
  wire.flow();
  EXPECT_EQ(primary.run("ROLE"), "[master 0 [[db2 7000 0]]]");
}

TEST(Replication, RefusesBadArguments) {
  Node node;
  EXPECT_EQ(node.run("REPLICAOF db 65536"), "ERR Invalid master port");
  EXPECT_EQ(node.run("REPLICAOF \"a\\nb\" 1"), "ERR 'a\\x0ab' is not a host name or an IP address [invalid]");
  EXPECT_EQ(node.run("REPLICAOF NO ONE"), "OK");
  EXPECT_EQ(node.run("ROLE"), "[master 0 []]");
  EXPECT_TRUE(node.run("REPL.ACK 1 0").starts_with("ERR"));
  EXPECT_EQ(node.run("REPL.FOLLOW 1 1 xyz 0 0 1 db"), "ERR 'xyz' is not a valid history [invalid]");
  EXPECT_EQ(node.run("REPLICAOF db 1"), "OK");
  EXPECT_EQ(node.run("REPLICAOF db 1"), "OK Already connected to specified master");
}

// These bytes are a promise to later releases.
TEST(Replication, TheHandshakeIsVersioned) {
  const std::string start = std::string(40, '0') + " 0 0 7000 db";
  Node node;
  EXPECT_EQ(node.connect().send("REPL.FOLLOW 1 3 " + start + "\n"), "+RESUME 1\r\n");
  EXPECT_EQ(node.connect().send("REPL.FOLLOW 9 9 " + start + " more words\n"), "+RESUME 1\r\n");
  EXPECT_TRUE(has(node.connect().send("REPL.FOLLOW 1 1 " + start + "\n"), "upgrade the replica"));
  EXPECT_EQ(replication::frame_header(replication::FrameKind::kLog, 258),
            std::string("L\2\1\0\0\0\0\0\0", 9));
}

}  // namespace
}  // namespace rankd::test
