#include <gtest/gtest.h>

#include <filesystem>

#include "support/process.h"

namespace rankd::test {
namespace {

void expect_refused_start(std::vector<std::string> flags, const std::string& cause) {
  flags.insert(flags.begin(), rankd_program());
  const Finished finished = run_program(flags);
  EXPECT_EQ(finished.status, 1);
  EXPECT_NE(finished.output.find(cause), std::string::npos) << finished.output;
}

TEST(Program, ExplainsItself) {
  EXPECT_EQ(run_program({rankd_program(), "--version"}).output, "rankd " RANKD_VERSION "\n");
  const Finished help = run_program({rankd_program(), "--help"});
  EXPECT_EQ(help.status, 0);
  EXPECT_NE(help.output.find("default-ties"), std::string::npos);
}

TEST(Program, NamesWhatStopsItsStart) {
  const ServerProcess server;
  const std::string taken = std::to_string(server.port());
  expect_refused_start({"--port", taken}, "port " + taken);
  expect_refused_start({"--port", taken, "--nonsense", "1"}, "nonsense");
  expect_refused_start({"--port", taken, "--board", "lap:*", "FIELDS", "ms:nothing"}, "'lap:*'");
  expect_refused_start({"--port", "0"}, "nowhere to listen");
}

TEST(Program, StopsCleanly) {
  ServerProcess server;
  for (const int signal : {SIGTERM, SIGINT}) {
    Connection client = server.connect();
    EXPECT_EQ(client.run("PING"), "PONG");
    EXPECT_EQ(server.stop(signal), 0);
    EXPECT_EQ(client.read(), Connection::kClosed);
    server.start();
  }
  EXPECT_EQ(server.connect().run("SHUTDOWN"), Connection::kClosed);
  EXPECT_EQ(server.wait(), 0);
}

TEST(Program, ServesAUnixSocketAndReplacesOnlyADeadOne) {
  ServerProcess server({"--unixsocket", "rankd.sock", "--unixsocketperm", "700"});
  const std::string path = server.directory() + "/rankd.sock";
  EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms::owner_all);
  expect_refused_start({"--port", "0", "--unixsocket", path}, "rankd.sock");
  EXPECT_EQ(Connection(path).run("PING"), "PONG");
  server.stop(SIGKILL);
  server.start();
  EXPECT_EQ(Connection(path).run("PING"), "PONG");
  server.stop();
  EXPECT_FALSE(std::filesystem::exists(path));
}

TEST(Program, TakesItsPasswordFromTheEnvironmentAndNeverLogsIt) {
  ServerProcess server({"--loglevel", "debug"}, {"env", "RANKD_PASSWORD=hunter2", rankd_program()});
  Connection client = server.connect();
  EXPECT_EQ(client.run("PING"), "NOAUTH Authentication required.");
  EXPECT_EQ(client.run("AUTH hunter2"), "OK");
  server.stop();
  EXPECT_EQ(server.log().find("hunter2"), std::string::npos);
}

TEST(RedisCli, PipesScansAndSpeaksResp3) {
  const ServerProcess server;
  const auto cli = [&](std::vector<std::string> words, std::string_view input = "") {
    words.insert(words.begin(), {"redis-cli", "-p", std::to_string(server.port())});
    return run_program(words, input).output;
  };
  EXPECT_NE(
      cli({"--pipe"}, "ZADD lb 10 m\r\nZADD lb 10 z\nZADD lb 10 \"a b\"\n").find("errors: 0, replies: 3"),
      std::string::npos);
  EXPECT_EQ(cli({"ZREVRANGE", "lb", "0", "-1"}), "m\nz\na b\n");
  EXPECT_EQ(cli({"-3", "--no-raw", "ZSCORE", "lb", "m"}), "(double) 10\n");
  EXPECT_EQ(cli({"--scan"}), "lb\n");
  EXPECT_NE(cli({}, "help zadd\n").find("score member [score member ...]"), std::string::npos);
}

}  // namespace
}  // namespace rankd::test
