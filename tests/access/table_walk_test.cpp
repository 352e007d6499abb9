// Walks the command table, and shows that no command gets at a key which its user may not use.
//
// Requests are made from each command's syntax. Each one that works for the default user is sent again by
// a user who lacks a right to just one of the keys concerned: by itself, in a transaction, and in a
// script. Two witnesses that know nothing of the table's key positions say what happened. The keyspace
// reports each key that is touched, and each key holds a secret number, which must turn up neither in the
// reply nor in another key.

#include <set>

#include "request_maker.h"
#include "support/reply.h"
#include "support/seeds.h"
#include "with_users.h"

namespace rankd::test {
namespace {

using Words = RequestMaker::Words;

struct Sample {
  std::string key;
  std::string secret;
  std::string set_up;  // commands, with {0} for the secret; adding to {0}500 leaves it readable
};

const std::vector<Sample> kSampleKeys = {
    {"plain", "8641", "ZADD plain {0}500 ann 1 {0}\n"},
    {"second", "8642", "ZADD second {0}500 ann 1 {0}\n"},
    {"game", "8643",
     "LB.CREATE game FIELDS points:int PERIODS week,all GROUPS country:sum ATTEMPTS 9 HISTORY 7d\n"
     "LB.SUBMIT game ann {0}500 META {0} GROUP country SE\nLB.SUBMIT game {0} 1 GROUP country SE\n"},
    {"league", "8644",
     "LB.CREATE league PERIODS season TIERS low:1:0,high:0:1 COHORT 5\nZADD league {0}500 ann\n"},
    {"view", "8645", "ZADD behind {0}500 ann 1 {0}\nLB.VIEW view 1 behind\n"},
    {"text", "8646", "SET text {0}500\n"},
    {"user:ann", "8647", "HSET user:ann name {0}500 {0} 1\n"},
    {"friends", "8648", "SADD friends ann {0}\n"},
    {"ladder", "8659", "LB.CREATE ladder MATCHES table\nLB.MATCH ladder META {0} {0}500 ann 0 {0}\n"},
    {"fresh", "8649", ""},
};

std::map<std::string, Words> sample_words() {
  Words keys = {"game@week", "game@all/country=SE", "game@country"};
  for (const Sample& sample : kSampleKeys) keys.push_back(sample.key);
  return {{"key", keys},
          {"source", keys},
          {"destination", {"fresh", "second", "friends"}},
          {"newkey", {"fresh", "second"}},
          {"set", {"friends"}},
          {"pattern", {"user:*"}},
          {"fields", {"name"}},
          {"field", {"name"}},
          {"member", {"ann"}},
          {"name", {"bonus"}},
          {"old", {"ann"}},
          {"property", {"fact", "member"}},
          {"value", {"1", "hidden"}},
          {"grouping", {"country"}},
          {"kind", {"week"}},
          {"tier", {"high"}},
          {"mode", {"add"}},
          {"numargs", {"2"}},
          {"cursor", {"0"}},
          {"start", {"0"}},
          {"stop", {"-1"}},
          {"count", {"1", "5"}},
          {"min", {"-inf", "-"}},
          {"max", {"+inf", "+"}},
          {"script", {"return redis.call('LB.TOP', KEYS[1], 5)", "return redis.call('DEL', KEYS[1])"}}};
}

class TableWalk : public Commands, private keyspace::Observer {
 protected:
  TableWalk() {
    keyspace().observers().add(*this);
    restore_keys();
  }
  ~TableWalk() override { keyspace().observers().remove(*this); }

  // Says whether the request worked for the default user.
  bool try_request(const Words& request) {
    const std::string reply = send("default", encode_request(request));
    std::set<std::string> concerned;
    for (const auto& [key, written] : touched_) concerned.insert(key);
    for (const std::string& word : request) concerned.insert(word.substr(0, word.find('@')));
    restore_keys();
    if (reply.starts_with('-')) return false;

    Words script = {"EVAL", "return redis.call(unpack(ARGV))", "0"};
    script.insert(script.end(), request.begin(), request.end());
    const std::string alone = encode_request(request);
    for (const Sample& sample : kSampleKeys) {
      if (!concerned.contains(sample.key) && !test::holds(reply, sample.secret)) continue;
      SCOPED_TRACE(fmt::format("{}, and the key {}", fmt::join(request, " "), sample.key));
      for (const std::string& bytes : {alone, "MULTI\r\n" + alone + "EXEC\r\n", encode_request(script)}) {
        for (const std::string_view right : {"", "R", "W"}) expect_held_back(bytes, sample, right);
      }
    }
    return true;
  }

 private:
  void touch(std::string_view name, bool written) {
    touched_[std::string(name.substr(0, name.find('@')))] |= written;
  }
  void looked_up(keyspace::Key key) override { touch(key.name, false); }
  void changing(keyspace::Key key, const keyspace::Change& change) override {
    if (!std::holds_alternative<keyspace::change::Flush>(change)) touch(key.name, true);
    if (const auto* const rename = std::get_if<keyspace::change::Rename>(&change)) touch(rename->name, true);
  }

  // The user has only `right` to the guarded key, and every right to the others.
  void expect_held_back(const std::string& bytes, const Sample& guarded, std::string_view right) {
    SCOPED_TRACE(fmt::format("with the right '{}', sending {}", right, bytes));
    const std::string reply = send(user_with(guarded, right), bytes);
    const std::map<std::string, bool> touched = touched_;
    if (const auto touch = touched.find(guarded.key); touch != touched.end()) {
      EXPECT_NE(right, "") << "it was touched";
      EXPECT_FALSE(right == "R" && touch->second) << "it was written";
    }
    if (right != "R") {
      EXPECT_FALSE(test::holds(reply, guarded.secret)) << reply;
      for (const auto& [key, written] : touched) {
        if (!written || key == guarded.key) continue;
        EXPECT_FALSE(test::holds(contents_of(key), guarded.secret)) << "it was copied to " << key;
      }
    }
    restore_keys();
  }

  std::string user_with(const Sample& guarded, std::string_view right) {
    std::string name = fmt::format("{}/{}", guarded.key, right);
    if (engine().rights().users().find(name)) return name;
    // Without ~user:*, JOIN would be refused before it came to the hash.
    Words rules = {"ACL", "SETUSER", name, "on", "nopass", "+@all", "&*", "~user:[^a]*"};
    for (const Sample& sample : kSampleKeys) {
      if (&sample != &guarded) rules.push_back('~' + sample.key);
    }
    if (!right.empty()) rules.push_back(fmt::format("%{}~{}", right, guarded.key));
    EXPECT_EQ(run(rules), "OK");
    return name;
  }

  // A new client each time leaves no transaction, subscription or wait behind.
  std::string send(const std::string& user, const std::string& bytes) {
    Client sender = connect();
    EXPECT_EQ(sender.run({"AUTH", user, "any"}), "OK");
    touched_.clear();
    return sender.send(bytes);
  }

  std::string contents_of(const std::string& key) {
    return client().send(fmt::format("LB.TOP {0} 9 WITHMETA\nGET {0}\nHGETALL {0}\nSMEMBERS {0}\n", key));
  }

  void restore_keys() {
    if (restored_at_ == keyspace().journal().changes()) return;
    std::string commands = "FLUSHALL\n";
    for (const Sample& sample : kSampleKeys)
      commands += fmt::format(fmt::runtime(sample.set_up), sample.secret);
    const std::string replies = client().send(commands);
    EXPECT_FALSE(test::holds(replies, "\n-")) << replies;
    restored_at_ = keyspace().journal().changes();
  }

  std::map<std::string, bool> touched_;  // each key's board, and whether it was written
  std::optional<uint64_t> restored_at_;
};

TEST_F(TableWalk, NoCommandGetsAtAKeyThatItsUserMayNotUse) {
  constexpr size_t kEnough = 6;
  constexpr int kMostTries = 400;
  RequestMaker maker(sample_words(), seeds(1).front());
  std::vector<std::string_view> untried;
  for (const engine::InstalledCommand& command : engine().table().commands()) {
    // Those for operators stop the server or change its users, and FLUSHALL names no key.
    if (command.handler == nullptr || (command.flags & (engine::kAdmin | engine::kDangerous)) != 0) continue;
    std::set<Words> tried;
    size_t worked = 0;
    for (int tries = 0; tries < kMostTries && worked < kEnough; ++tries) {
      const Words request = maker.make(command);
      if (tried.insert(request).second && try_request(request)) ++worked;
      ASSERT_FALSE(HasFailure());
    }
    if (worked == 0 && (command.flags & (engine::kRead | engine::kWrite)) != 0)
      untried.push_back(command.name);
  }
  EXPECT_EQ(untried, decltype(untried)()) << "no request worked for these; add to sample_words()";
}

// The walk takes options by chance, so the forms that reach further than their command are also named.
TEST_F(TableWalk, NorDoesAnOptionThatNamesOrShowsAKey) {
  for (const char* const line :
       {"LB.TOP game@week 5 JOIN user:* name", "LB.GET plain ann JOIN user:* name",
        "LB.AROUND game ann 1 WITHIN country JOIN user:* name", "LB.BETWEEN plain +inf -inf JOIN user:* name",
        "LB.SUBMIT game ann 1 META JOIN JOIN user:* name", "LB.SUBMIT fresh ann 1 JOIN user:* name",
        "LB.AMONG plain 1 PLUS PLUS friends JOIN user:* name", "LB.VIEW fresh 2 game@country view",
        "ZUNIONSTORE fresh 2 game@all/country=SE friends", "COPY view fresh", "ZADD plain INCR 1 ann",
        "SET text 1 GET", "LB.META game ann new", "LB.GROUP game ann country NO",
        "LB.ATTEMPTS game ann GRANT 1"}) {
    EXPECT_TRUE(try_request(resp::split_words(line).value())) << line;
  }
}

}  // namespace
}  // namespace rankd::test
