// Users in the config file and in the ACL file.

#include "rankd/config/files.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "with_users.h"

namespace rankd::test {
namespace {

class UserFiles : public ::testing::Test {
 protected:
  ~UserFiles() override { std::filesystem::remove(path); }

  void write(std::string_view text) const { std::ofstream(path, std::ios::binary) << text; }
  std::string text() const { return *config::read_file(path, "the file"); }

  static std::string refusal_of(const std::string& config) {
    try {
      const Harness server(config);
    } catch (const std::invalid_argument& error) {
      return error.what();
    }
    return "it started";
  }

  const std::string path = std::filesystem::temp_directory_path() / fmt::format("rankd-users-{}", getpid());
  const std::string aclfile = "aclfile " + path + "\n";
};

constexpr std::string_view kOddUser =
    R"(ACL SETUSER 'a"n#n' on '>two words' >hunter2 '~a"b' %R~\\* %W~#x &news +@read -zcard +client|id)";

TEST_F(UserFiles, SaveKeepsUsersWhole) {
  write("");
  Harness server(aclfile);
  ASSERT_EQ(server.run(kOddUser), "OK");
  ASSERT_EQ(server.run("ACL SAVE"), "OK");
  EXPECT_FALSE(holds(text(), "hunter2"));
  Harness restarted(aclfile);
  EXPECT_EQ(restarted.run("ACL LIST"), server.run("ACL LIST"));
  EXPECT_EQ(restarted.run({"AUTH", "a\"n#n", "two words"}), "OK");
}

TEST_F(UserFiles, RewriteKeepsUsersWhole) {
  write("# The team's users.\nuser bob on >hunter3 +ping\nuser gone on\n");
  Harness server(text());
  server.settings().config_file = path;
  ASSERT_EQ(server.run(kOddUser), "OK");
  server.run("ACL DELUSER gone");
  server.run("ACL SETUSER default -flushall");
  ASSERT_EQ(server.run("CONFIG REWRITE"), "OK");
  EXPECT_TRUE(text().starts_with("# The team's users.\n"));
  EXPECT_FALSE(holds(text(), "hunter")) << text();
  EXPECT_EQ(Harness(text()).run("ACL LIST"), server.run("ACL LIST"));
}

TEST_F(UserFiles, RewriteAddsNoUserToAConfigWithOnlyRequirepass) {
  write("requirepass secret\n");
  Harness server(text());
  server.settings().config_file = path;
  server.client().send("AUTH secret\nCONFIG SET requirepass other\n");
  ASSERT_EQ(server.run("CONFIG REWRITE"), "OK");
  EXPECT_FALSE(holds(text(), "user ")) << text();
  EXPECT_EQ(Harness(text()).run("AUTH other"), "OK");
}

TEST_F(UserFiles, LoadChangesKeptUsersAndClosesTheRest) {
  write("user ann on >secret +ping\nuser bob on >secret +ping\n");
  Harness server(aclfile);
  Client ann = server.connect();
  Client bob = server.connect();
  ann.run("AUTH ann secret");
  bob.run("AUTH bob secret");
  write("user ann on >secret +echo\n");
  EXPECT_EQ(server.run("ACL LOAD"), "OK");
  EXPECT_EQ(ann.run("ECHO hello"), "hello");
  EXPECT_TRUE(ann.run("PING").starts_with("NOPERM"));
  EXPECT_TRUE(bob.closed());
}

TEST_F(UserFiles, ABadFileIsRefusedWholeByItsLine) {
  write("user ann on >secret +ping\n");
  Harness server(aclfile);
  const std::string before = server.run("ACL LIST");
  for (const std::string line :
       {"user cy on >my hunter2", "user cy +lpush", "cy on >hunter2", "user bob off"}) {
    write("user bob on nopass\n\n" + line + "\n");
    for (const std::string& refusal : {server.run("ACL LOAD"), refusal_of(aclfile)}) {
      EXPECT_TRUE(holds(refusal, path + ":3: ")) << refusal;
      EXPECT_FALSE(holds(refusal, "hunter2")) << refusal;
    }
    EXPECT_EQ(server.run("ACL LIST"), before);
  }
}

TEST_F(UserFiles, AFileFromAnEditorOrFromRedisIsRead) {
  write(
      "\xEF\xBB\xBF# Users\r\n\r\n  user\tann on sanitize-payload >secret resetchannels -@all +ping \r\nuser "
      "bob");
  Harness server(aclfile);
  EXPECT_EQ(server.run("ACL USERS"), "[ann bob default]");
  EXPECT_EQ(server.run("AUTH ann secret"), "OK");
}

TEST_F(UserFiles, RequirepassHoldsBesideAFile) {
  for (const char* const users : {"user ann on\n", "user default on +@all ~*\n"}) {
    write(users);
    Harness server(aclfile + "requirepass secret");
    EXPECT_EQ(server.connect().run("PING"), "NOAUTH Authentication required.");
    EXPECT_EQ(server.run("AUTH secret"), "OK");
    EXPECT_EQ(server.run("ACL LOAD"), "OK");
    EXPECT_EQ(server.connect().run("PING"), "NOAUTH Authentication required.");
  }
}

TEST_F(UserFiles, AMistakenSetUpIsNamed) {
  EXPECT_TRUE(holds(refusal_of(aclfile), "cannot read the ACL file"));
  write("");
  EXPECT_TRUE(holds(refusal_of(aclfile + "user ann on"), "not both"));
  EXPECT_TRUE(holds(refusal_of("\nuser ann on +lpush"), "test.conf:2: "));
  EXPECT_TRUE(holds(Harness().run("ACL SAVE"), "not configured to use an ACL file"));
}

}  // namespace
}  // namespace rankd::test
