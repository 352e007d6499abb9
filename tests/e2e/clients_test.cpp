#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "support/process.h"

namespace rankd::test {
namespace {

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

bool reports(Connection& client, const std::string& line) {
  return eventually([&] { return client.run("INFO").find("\n" + line + "\r") != std::string::npos; });
}

TEST(Clients, MayWriteEverythingBeforeReading) {
  const ServerProcess server;
  Connection client = server.connect();
  // Far more, each way, than the kernel's buffers hold.
  const std::string word(1000, 'x');
  constexpr int kCount = 40'000;
  ASSERT_TRUE(client.send(repeated("*2\r\n$4\r\nECHO\r\n$1000\r\n" + word + "\r\n", kCount)));
  shutdown(client.descriptor(), SHUT_WR);
  for (int i = 0; i < kCount; ++i) ASSERT_EQ(client.read(), word) << i;
  EXPECT_EQ(client.read(), Connection::kClosed);
}

TEST(Clients, MaySendTheLargestArgument) {
  const ServerProcess server;
  const std::string largest(16 << 20, '\n');
  EXPECT_TRUE(server.connect().run({"ECHO", largest}) == largest);
  Connection client = server.connect();
  client.send("*2\r\n$4\r\nECHO\r\n$16777217\r\n");
  EXPECT_EQ(client.read(), "ERR Protocol error: invalid bulk length");
  EXPECT_EQ(client.read(), Connection::kClosed);
}

TEST(Clients, ThatNeverReadAreDropped) {
  const ServerProcess server({"--client-output-buffer-limit", "normal", "1mb", "0", "0"});
  Connection deaf = server.connect();
  const std::string request = "*2\r\n$4\r\nECHO\r\n$100000\r\n" + std::string(100'000, 'x') + "\r\n";
  int sent = 0;
  while (sent < 2000 && deaf.send(request)) ++sent;
  EXPECT_LT(sent, 2000);
  Connection other = server.connect();
  EXPECT_TRUE(reports(other, "client_output_buffer_limit_disconnections:1"));
}

TEST(Clients, AreServedInTheMiddleOfAnothersPipeline) {
  const ServerProcess server;
  Connection heavy = server.connect();
  Connection light = server.connect();
  // One read brings it all, so only the limit on a turn lets another client in.
  heavy.send("PING\n" + repeated("COMMAND DOCS\n", 4000) + "ZADD done 1 a\n");
  EXPECT_EQ(heavy.read(), "PONG");
  EXPECT_EQ(light.run("EXISTS done"), "0");
}

TEST(Clients, AreWokenTimedOutAndForgotten) {
  const ServerProcess server;
  Connection writer = server.connect();
  {
    Connection blocked = server.connect();
    EXPECT_EQ(blocked.run("BZPOPMIN k 0.01"), "nil");
    blocked.send("BZPOPMIN k 0\nBZPOPMIN k 0\n");
    ASSERT_TRUE(reports(writer, "blocked_clients:1"));
    writer.run("ZADD k 1 a");
    EXPECT_EQ(blocked.read(), "[k a 1]");
  }
  ASSERT_TRUE(reports(writer, "connected_clients:1"));
  writer.run("ZADD k 2 b");
  EXPECT_EQ(writer.run("ZCARD k"), "1");
}

TEST(Clients, AreClosedWhenIdle) {
  const ServerProcess server({"--timeout", "1"});
  EXPECT_EQ(server.connect().read(), Connection::kClosed);
}

TEST(Clients, BeyondTheFileLimitAreTold) {
  const ServerProcess server({"--io-threads", "1"}, {"prlimit", "--nofile=34", rankd_program()});
  Connection first = server.connect();
  Connection second = server.connect();
  EXPECT_EQ(first.run("CONFIG GET maxclients"), "[maxclients 2]");
  EXPECT_NE(first.run("CONFIG SET maxclients 3").find("file limit"), std::string::npos);
  EXPECT_EQ(server.connect().read(), "ERR max number of clients reached");
  EXPECT_EQ(second.run("PING"), "PONG");
}

TEST(Clients, AreToldWhenDescriptorsRunOutUnforeseen) {
  const ServerProcess server;
  const rlimit few{40, 40};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, &few, nullptr), 0);
  std::vector<Connection> crowd;
  while (crowd.size() < 40) crowd.push_back(server.connect());
  EXPECT_TRUE(crowd.back().read().starts_with("ERR max number of clients reached"));
  EXPECT_EQ(crowd.front().run("PING"), "PONG");
  crowd.clear();
  EXPECT_TRUE(eventually([&] { return server.connect().run("PING") == "PONG"; }));
}

}  // namespace
}  // namespace rankd::test
