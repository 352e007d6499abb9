#include "rankd/rankctl/client/endpoint.h"

#include "helpers.h"

namespace rankd::rankctl {
namespace {

std::string url_parts(std::string_view url) {
  const auto endpoint = parse_url(url);
  if (!endpoint.ok()) return endpoint.error().message;
  return fmt::format("{}|{}|{}|{}", endpoint->user, endpoint->password, endpoint->address(), endpoint->db);
}

TEST(Urls, AreTakenApart) {
  EXPECT_EQ(url_parts("redis://localhost"), "||localhost:6379|0");
  EXPECT_EQ(url_parts("redis://ann:p%40ss%2f@localhost:7000/3"), "ann|p@ss/|localhost:7000|3");
  EXPECT_EQ(url_parts("redis://:a@b/c:100%@[::1]:7000/"), "|a@b/c:100%|[::1]:7000|0");
  EXPECT_EQ(url_parts("valkey://secret@[::1]"), "|secret|[::1]:6379|0");
  EXPECT_EQ(url_parts("REDIS://:a%40 b%@[fe80::1%lo]:1"), "|a@ b%|[fe80::1%lo]:1|0");
  EXPECT_TRUE(parse_url("rediss://my_host")->tls);
  EXPECT_FALSE(parse_url("redis://my_host")->tls);
}

TEST(Urls, ErrorsNeverShowThePassword) {
  for (const std::string_view url :
       {"http://u:secret@h", "redis://u:secret@h:65536", "redis://u:secret@h/0?a", "redis://u:secret",
        "redis://u:secret@h:0", "redis://u:secret@h/x", "redis://u:secret@"}) {
    EXPECT_THAT(url_parts(url), AllOf(HasSubstr("--from"), testing::Not(HasSubstr("secret")))) << url;
  }
  EXPECT_EQ(hide_credentials("unexpected: redis://u:se@cret@h:1"), "unexpected: redis://***@h:1");
}

}  // namespace
}  // namespace rankd::rankctl
