// Making users and logging in as them.

#include <random>
#include <set>

#include "rankd/access/passwords.h"
#include "rankd/base/glob.h"
#include "support/seeds.h"
#include "with_users.h"

namespace rankd::test {
namespace {

using Users = WithUsers;

// The SHA-256 of "secret".
const std::string kSecretHash = "2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b";

TEST_F(Users, ANewUserIsOffAndMayDoNothing) {
  EXPECT_EQ(run("ACL SETUSER ann"), "OK");
  EXPECT_EQ(run("ACL LIST"), "[user ann off resetchannels -@all user default on nopass ~* &* +@all]");
  change(">secret");
  EXPECT_EQ(ann.run("AUTH ann secret"), kWrongPassword);
  change("on");
  EXPECT_EQ(ann.run("AUTH ann secret"), "OK");
  EXPECT_EQ(ann.run("PING"), no_command("ping"));
  EXPECT_EQ(ann.run("RESET"), "RESET");
  EXPECT_EQ(ann.run("ACL WHOAMI"), "default");
}

TEST_F(Users, GetUserShowsHashesAndRules) {
  become("~game %R~user:* %W~log &news +@read -zrange +config|get");
  EXPECT_EQ(run("ACL GETUSER ann"), "[flags [on] passwords [" + kSecretHash +
                                        "] commands -@all +@read -zrange +config|get "
                                        "keys ~game %R~user:* %W~log channels &news selectors []]");
  EXPECT_EQ(run("ACL GETUSER nobody"), "nil");
  EXPECT_EQ(run("ACL USERS"), "[ann default]");
}

TEST_F(Users, PasswordsAreAddedAndRemovedOneByOne) {
  change("on +@all >new #" + kSecretHash);
  EXPECT_EQ(ann.run("AUTH ann secret"), "OK");
  EXPECT_EQ(ann.run("AUTH ann new"), "OK");
  change("<secret");
  EXPECT_EQ(ann.run("AUTH ann secret"), kWrongPassword);
  EXPECT_EQ(ann.run("ACL WHOAMI"), "ann");
  change("!" + access::Passwords::hash_of("new"));
  EXPECT_EQ(ann.run("AUTH ann new"), kWrongPassword);
  EXPECT_EQ(ann.run({"AUTH", "ann", ""}), kWrongPassword);
  change("nopass");
  EXPECT_EQ(ann.run("AUTH ann anything"), "OK");
}

TEST_F(Users, HelloLogsIn) {
  change("on >secret +acl|whoami");
  EXPECT_EQ(ann.run("HELLO 3 AUTH ann wrong"), kWrongPassword);
  EXPECT_TRUE(ann.run("HELLO 3 AUTH ann secret").starts_with("{server"));
  EXPECT_EQ(ann.run("ACL WHOAMI"), "ann");
  EXPECT_TRUE(holds(run("CLIENT LIST"), " user=ann "));
  EXPECT_EQ(run("CLIENT KILL USER ann"), "1");
  EXPECT_TRUE(ann.closed());
}

TEST_F(Users, ABadRuleChangesNothing) {
  become("~game +@read");
  const std::string before = run("ACL LIST");
  for (const auto& [rule, cause] :
       std::vector<std::pair<std::string, std::string>>{{"+lpush", "Unknown command"},
                                                        {"+@nothing", "Unknown command or category"},
                                                        {"+zadd|nx", "Unknown command"},
                                                        {"%X~game", "Syntax error"},
                                                        {"~two words", "Syntax error"},
                                                        {"#abc", "64 characters"},
                                                        {"<unknown", "does not exist"},
                                                        {"(~other +zadd)", "Selectors"},
                                                        {"everything", "Syntax error"}}) {
    for (const char* const user : {"ann", "bob"}) {
      const std::string reply = run({"ACL", "SETUSER", user, "off", "+@write", rule});
      EXPECT_TRUE(reply.starts_with("ERR Error in ACL SETUSER modifier") && holds(reply, cause)) << reply;
    }
  }
  EXPECT_TRUE(holds(run({"ACL", "SETUSER", "two words"}), "can't contain spaces"));
  EXPECT_EQ(run("ACL DELUSER ann default"), "ERR The 'default' user cannot be removed");
  EXPECT_EQ(run("ACL LIST"), before);
}

TEST_F(Users, NoReplyOrLogShowsAPassword) {
  run("CONFIG SET slowlog-log-slower-than 0");
  std::string shown;
  for (const char* const line :
       {"ACL SETUSER ann on >hunter2", "ACL SETUSER ann <hunter3", "ACL SETUSER ann #hunter2",
        "ACL SETUSER ann '(>hunter2 +zadd)'", "AUTH ann hunter3", "HELLO 2 AUTH ann hunter3",
        "ACL DRYRUN ann AUTH ann hunter2", "CONFIG SET masterauth hunter2", "CONFIG SET requirepass hunter2",
        "AUTH hunter3", "ACL LIST", "ACL GETUSER ann", "ACL LOG", "SLOWLOG GET -1", "INFO everything"}) {
    shown += run(line);
  }
  EXPECT_TRUE(holds(shown, "[ACL SETUSER (redacted)"));
  EXPECT_FALSE(holds(shown, "hunter")) << shown;
}

TEST_F(Users, RequirepassIsTheDefaultUsersPassword) {
  Harness server("requirepass secret");
  EXPECT_EQ(server.connect().run("PING"), "NOAUTH Authentication required.");
  EXPECT_EQ(server.run("AUTH wrong"), kWrongPassword);
  EXPECT_EQ(server.run("AUTH secret"), "OK");
  EXPECT_EQ(server.run("ACL LIST"), "[user default on #" + kSecretHash + " ~* &* +@all]");
  EXPECT_EQ(server.run("CONFIG GET requirepass"), "[requirepass secret]");

  EXPECT_EQ(server.run("CONFIG SET requirepass other"), "OK");
  EXPECT_EQ(server.run("PING"), "PONG");
  Client late = server.connect();
  EXPECT_EQ(late.run("AUTH secret"), kWrongPassword);
  EXPECT_EQ(server.connect().run("AUTH default other"), "OK");
  EXPECT_EQ(server.run("CONFIG SET requirepass ''"), "OK");
  EXPECT_EQ(late.run("PING"), "PONG");
}

TEST_F(Users, AnotherSettingLeavesTheDefaultUserAlone) {
  run("ACL SETUSER default >secret");
  EXPECT_EQ(run("CONFIG SET timeout 5"), "OK");
  EXPECT_EQ(connect().run("PING"), "NOAUTH Authentication required.");
}

TEST_F(Users, WithTheDefaultUserOffEveryoneLogsIn) {
  Harness server("user default off\nuser ann on >secret +ping");
  const commands::Peer remote{.address = "192.0.2.1:5000", .on_this_machine = false};
  Client client = server.connect(remote);
  EXPECT_EQ(client.run("PING"), "NOAUTH Authentication required.");
  EXPECT_EQ(client.run("AUTH default ''"), kWrongPassword);
  EXPECT_EQ(client.run("AUTH ann secret"), "OK");
  EXPECT_EQ(client.run("PING"), "PONG");
}

TEST_F(Users, TheLogGroupsRefusalsAndSaysWhereTheyCameFrom) {
  become("~game +eval +zadd +multi +exec +publish");
  ann.run("ZADD other 1 a");
  ann.run("ZADD other 2 b");
  ann.run("PUBLISH news hello");
  ann.run({"EVAL", "redis.call('del', 'game')", "0"});
  ann.run("AUTH bob guess");
  ann.send("MULTI\nZREM game a\nEXEC\n");
  const char* const entries =
      "\\[\\[count 1 reason command context multi object zrem username ann *"
      "count 1 reason auth context toplevel object AUTH username bob *"
      "count 1 reason command context lua object del username ann *"
      "count 1 reason channel context toplevel object news username ann *"
      "count 2 reason key context toplevel object other username ann *";
  EXPECT_TRUE(glob_match(entries, run("ACL LOG"))) << run("ACL LOG");
  EXPECT_TRUE(holds(run("INFO stats"), "acl_access_denied_key:2\r"));

  run("CONFIG SET acllog-max-len 1");
  EXPECT_EQ(run("ACL LOG"), run("ACL LOG 1"));
  EXPECT_EQ(run("ACL LOG RESET"), "OK");
  EXPECT_EQ(run("ACL LOG"), "[]");
}

TEST_F(Users, DryRunExplainsAndRunsNothing) {
  become("~game +zadd");
  EXPECT_EQ(run("ACL DRYRUN ann ZADD game 1 a"), "OK");
  EXPECT_EQ(run("ACL DRYRUN ann ZADD other 1 a"), "User ann has no permissions to access the 'other' key");
  EXPECT_EQ(run("ACL DRYRUN ann DEL game"), "User ann has no permissions to run the 'del' command");
  EXPECT_EQ(run("ACL DRYRUN ann ZADD game"), "ERR wrong number of arguments for 'zadd' command");
  EXPECT_EQ(run("ACL DRYRUN bob PING"), "ERR User 'bob' not found");
  EXPECT_EQ(run("EXISTS game"), "0");
  EXPECT_EQ(run("ACL LOG"), "[]");
}

TEST_F(Users, GeneratedPasswordsHaveTheirLengthAndDiffer) {
  EXPECT_EQ(run("ACL GENPASS").size(), 64U);
  EXPECT_EQ(run("ACL GENPASS 5").size(), 2U);
  EXPECT_NE(run("ACL GENPASS"), run("ACL GENPASS"));
  EXPECT_TRUE(run("ACL GENPASS 4097").starts_with("ERR"));
}

// The model is a set of names, and each rule adds or removes those that the server lists for it.
TEST_F(Users, CommandRulesApplyInOrderAndSurviveBeingListed) {
  const std::vector<std::string> probes = {"zadd k 1 a", "zcard k",      "del k",
                                           "ping",       "config get a", "client id",
                                           "flushall",   "client list",  "lb.top k 1"};
  const std::vector<std::string> targets = {"@all",   "@read",        "@write",    "@dangerous",
                                            "@fast",  "@leaderboard", "client",    "zadd",
                                            "config", "client|list",  "config|get"};
  const auto covers = [&](const std::string& target, const std::string& probe) {
    const std::vector<std::string> words = resp::split_words(probe).value();
    const std::string name = words[0].starts_with('c') ? words[0] + '|' + words[1] : words[0];
    if (!target.starts_with('@')) return target == name || target == words[0];
    return target == "@all" || holds(client().send("ACL CAT " + target.substr(1) + "\n"), '\n' + name + '\r');
  };
  std::mt19937_64 random(seeds(1).front());
  std::set<std::string> allowed;
  change("~*");
  for (int step = 0; step < 200 && !HasFailure(); ++step) {
    const bool grants = random() % 2 == 0;
    const std::string& target = targets[random() % targets.size()];
    change((grants ? "+" : "-") + target);
    const std::vector<std::string> rules = engine().rights().users().find("ann")->rules();
    ASSERT_EQ(run(fmt::format("ACL SETUSER copy reset {}", fmt::join(rules, " "))), "OK");
    for (const std::string& probe : probes) {
      if (covers(target, probe) && grants) allowed.insert(probe);
      if (covers(target, probe) && !grants) allowed.erase(probe);
      for (const std::string user : {"ann ", "copy "}) {
        EXPECT_EQ(run(fmt::format("ACL DRYRUN {}{}", user, probe)) == "OK", allowed.contains(probe))
            << user << probe << fmt::format(" after {}", fmt::join(rules, " "));
      }
    }
  }
}

}  // namespace
}  // namespace rankd::test
