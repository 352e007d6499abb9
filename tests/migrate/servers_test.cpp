#include "rankd/rankctl/migrate/servers.h"

#include "rankctl/helpers.h"

namespace rankd::rankctl {
namespace {

constexpr const char* kTwoNodes =
    "a 127.0.0.1:7000@17000 myself,master - 0 0 1 connected 0-99 101\n"
    "b 127.0.0.1:7001@17001 slave a 0 0 1 connected\n";

TEST(ClusterNodes, GiveThePrimariesWithTheLoginOfTheAskedNode) {
  const std::string nodes =
      kTwoNodes + std::string("c ::1:7002@17002,localhost master - 0 0 2 connected 100 102-16383\n");
  const auto plain = parse_cluster_primaries(nodes, {.port = 9000, .password = "secret"});
  ASSERT_EQ(error_of(plain), "no error");
  ASSERT_EQ(plain->size(), 2);
  EXPECT_EQ((*plain)[0].port, 9000);
  EXPECT_EQ((*plain)[1].host, "::1");
  EXPECT_EQ((*plain)[1].port, 7002);
  EXPECT_EQ((*plain)[1].password, "secret");
  EXPECT_EQ(parse_cluster_primaries(nodes, {.tls = true})->back().host, "localhost");
}

TEST(ClusterNodes, AreRefusedIfAKeyCouldBeMissed) {
  EXPECT_THAT(error_of(parse_cluster_primaries(kTwoNodes, {})), HasSubstr("only 101 of its 16384 slots"));
  EXPECT_THAT(
      error_of(parse_cluster_primaries("a :7000@1 myself,master - 0 0 1 connected 0-16383 [5->-b]", {})),
      HasSubstr("moving slots"));
}

}  // namespace
}  // namespace rankd::rankctl
