#include <fstream>

#include "support/harness.h"

namespace rankd::test {
namespace {

bool has_line(const std::string& text, const std::string& start) {
  return text.find("\n" + start) != std::string::npos;
}

TEST_F(Commands, InfoHasWhatClientsRead) {
  client().send("SELECT 3\nZADD k 1 a\nEXPIRE k 100\nECHO\nSELECT 99\n");
  const std::string info = run("INFO");
  for (const char* line :
       {"redis_version:7.2.4\r", "rankd_version:", "loading:0\r", "role:master\r",
        "used_memory:", "connected_clients:1\r", "blocked_clients:0\r", "total_commands_processed:4\r",
        "db3:keys=1,expires=1,", "errorstat_ERR:count=2\r"}) {
    EXPECT_TRUE(has_line(info, line)) << line;
  }
  EXPECT_FALSE(has_line(info, "cmdstat_"));
  const std::string all = run("INFO ALL");
  EXPECT_TRUE(has_line(all, "cmdstat_select:calls=2,"));
  EXPECT_TRUE(
      has_line(all, "cmdstat_echo:calls=0,usec=0,usec_per_call=0.00,rejected_calls=1,failed_calls=0\r"));
  EXPECT_EQ(run("INFO cluster nothing"), "# Cluster\r\ncluster_enabled:0\r\n");
  run("CONFIG RESETSTAT");
  EXPECT_FALSE(has_line(run("INFO commandstats"), "cmdstat_select"));
}

TEST_F(Commands, InfoCountsTheHitsAndMissesOfReads) {
  client().send("ZADD k 1 a\nZSCORE k a\nZSCORE k nobody\nZCARD k\nZSCORE missing a\nSELECT 1\nZCARD k\n");
  EXPECT_TRUE(has_line(run("INFO stats"), "keyspace_hits:3\r"));
  EXPECT_TRUE(has_line(run("INFO stats"), "keyspace_misses:2\r"));
  client().send("CONFIG RESETSTAT\nZCARD k\n");
  EXPECT_TRUE(has_line(run("INFO stats"), "keyspace_hits:0\r"));
  EXPECT_TRUE(has_line(run("INFO stats"), "keyspace_misses:1\r"));
}

TEST_F(Commands, InfoGivesTheMachinesMemory) {
  std::string label;
  size_t kibibytes = 0;
  std::ifstream("/proc/meminfo") >> label >> kibibytes;
  EXPECT_TRUE(has_line(run("INFO memory"), fmt::format("total_system_memory:{}\r", kibibytes * 1024)));
}

TEST_F(Commands, ConfigSetTakesEffectAtOnceOrNotAtAll) {
  EXPECT_EQ(run("TIME"), "[1750000000 0]");
  client().send("ZADD k 1 a\nEXPIRE k 1\n");
  EXPECT_EQ(reply_text(client().send("CONFIG SET test-clock 1750000002500\nEXISTS k\nTIME\n")),
            "OK 0 [1750000002 500000]");
  EXPECT_TRUE(run("CONFIG SET timeout 5 board '* FIELDS a:nothing'").starts_with("ERR"));
  EXPECT_TRUE(run("CONFIG SET timeout 5 dir /tmp").starts_with("ERR"));
  EXPECT_EQ(run("CONFIG GET timeout"), "[timeout 0]");
}

TEST_F(Commands, SlowLogHidesPasswordsAndCutsLongCommands) {
  run("CONFIG SET slowlog-log-slower-than 0");
  client().send("CONFIG SET requirepass hunter2\nAUTH hunter2\nHELLO 2 AUTH default hunter2\n");
  client().send("MULTI\nCONFIG SET masterauth hunter2\nEXEC\n");
  run({"ECHO", std::string(130, 'x')});
  run(std::vector<std::string>(40, "INFO"));
  const std::string log = run("SLOWLOG GET -1");
  EXPECT_EQ(log.find("hunter2"), std::string::npos);
  for (const char* part :
       {"[CONFIG SET slowlog-log-slower-than 0]", "[CONFIG SET requirepass (redacted)]",
        "[AUTH (redacted)] 127.0.0.1:50000", "x... (2 more bytes)]", "INFO ... (9 more arguments)]"}) {
    EXPECT_NE(log.find(part), std::string::npos) << part;
  }
  run("CONFIG SET slowlog-max-len 2 slowlog-log-slower-than -1");
  EXPECT_EQ(reply_text(client().send("SLOWLOG LEN\nSLOWLOG RESET\nSLOWLOG GET\n")), "2 OK []");
}

TEST(Usage, CountsCallsByPowersOfTwo) {
  engine::Usage usage;
  for (int i = 0; i < 99; ++i) usage.count(3000);
  usage.count(kSecond);
  EXPECT_EQ(usage.percentile(99), 4U);
  EXPECT_EQ(usage.percentile(99.9), 1U << 20);
}

TEST_F(Commands, CommandFindsKeys) {
  EXPECT_EQ(run("COMMAND GETKEYS ZUNIONSTORE out 2 a b WEIGHTS 1 2"), "[out a b]");
  EXPECT_EQ(run("COMMAND GETKEYS BZPOPMIN a b 0"), "[a b]");
  EXPECT_EQ(run("COMMAND GETKEYS ZUNION 9223372036854775807 a"),
            "ERR Invalid arguments specified for command");
  EXPECT_EQ(run("COMMAND GETKEYS PING"), "ERR The command has no key arguments");
}

TEST_F(Commands, CommandDescribesTheTable) {
  EXPECT_EQ(run("COMMAND INFO echo nothing"), "[[echo 2 [fast] 0 0 0 [@fast @connection] [] [] []] nil]");
  EXPECT_EQ(run("COMMAND LIST FILTERBY PATTERN *WATCH"), "[watch unwatch]");
  EXPECT_NE(run("SLOWLOG HELP").find("GET [count]"), std::string::npos);
  // A miscounted map or array would swallow the PONG, or leave something before it.
  EXPECT_TRUE(reply_text(client().send("HELLO 3\nCOMMAND\nCOMMAND DOCS\nPING\n")).ends_with("}} PONG"));
}

TEST(CommandDocs, ComeFromTheSyntax) {
  const commands::Command rows[] = {{"x", -1, 0, commands::kOneKey, nullptr,
                                     "key a b [a b ...] [OFFSET n | REV] [W w [w ...]] [F name[:asc|desc]]",
                                     "Sum."}};
  auto families = commands::all_families();
  families.push_back({"Test", "test", rows});
  Harness harness("", families);
  harness.run("HELLO 3");
  EXPECT_EQ(harness.run("COMMAND DOCS x"),
            "{x {summary Sum. since 0.1.0 group test arguments [{name key type key} "
            "{name a type block flags [multiple] arguments [{name a type string} {name b type string}]} "
            "{name n type oneof flags [optional] arguments "
            "[{name n type string token OFFSET} {name rev type pure-token token REV}]} "
            "{name w type string token W flags [optional multiple]} "
            "{name name[:asc|desc] type string token F flags [optional]}]}}");
}

}  // namespace
}  // namespace rankd::test
