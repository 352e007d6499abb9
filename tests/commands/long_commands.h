#pragma once

#include <fmt/format.h>

#include "rankd/keyspace/database.h"
#include "support/harness.h"

namespace rankd::test {

// Runs one client's command a few steps at a time, so that other commands can come in between.
class LongCommands : public Commands {
 protected:
  static constexpr int kMembers = 4500;

  LongCommands() { keyspace().journal().keep(true); }

  void fill(const std::string& key, int first = 0, int members = kMembers) {
    std::vector<std::string> words{"ZADD", key};
    for (int i = first; i < first + members; ++i)
      words.insert(words.end(), {std::to_string(i * 7 % 101), fmt::format("m{}", i)});
    ASSERT_EQ(run(words), std::to_string(members));
  }
  void fill_set(const std::string& key, int first) {
    std::vector<std::string> words{"SADD", key};
    for (int i = first; i < first + kMembers; ++i) words.push_back(fmt::format("m{}", i));
    run(words);
  }

  // Unlike Client::run, these leave all background work undone. The answer is empty if the command waits.
  std::string send(Client& client, const std::string& line) {
    engine().rounds().receive(client.session(), line + "\r\n");
    return answer(client);
  }
  static std::string answer(Client& client) {
    std::string text = reply_text(client.session().reply.buffer().bytes());
    client.session().reply.rewind(0);
    return text;
  }
  std::string meanwhile(const std::string& line) { return send(client(), line); }
  bool slice() {
    Budget budget = Budget::of_steps(256);
    return engine().dispatcher().serve_tasks(budget);
  }
  void begin(const std::string& line) {
    ASSERT_EQ(send(slow_, line), "") << line;
    for (int i = 0; i < 3; ++i) ASSERT_TRUE(slice()) << line;
  }
  std::string finish() {
    while (slice()) {
    }
    return answer(slow_);
  }
  std::string at_once(const std::string& line) {
    run("MULTI");
    run(line);
    const std::string replies = run("EXEC");
    return replies.substr(1, replies.size() - 2);
  }

  // All the facts of an archive, in an order that does not depend on how the board was built.
  std::multiset<std::string> facts(const std::string& key) {
    std::multiset<std::string> all;
    for (std::string cursor = "0"; (cursor = add_page(key, cursor, 5000, all)) != "0";) {
    }
    return all;
  }
  std::string add_page(const std::string& key, const std::string& cursor, int count,
                       std::multiset<std::string>& all) {
    const std::string page = run(fmt::format("LB.EXPORT {} {} COUNT {}", key, cursor, count));
    if (!page.starts_with('[')) throw std::runtime_error(page);
    for (size_t at = page.find("[fact"); at != std::string::npos; at = page.find("[fact", at + 1))
      all.insert(page.substr(at, page.find(']', at) - at));
    return page.substr(1, page.find(' ') - 1);
  }

  // Changes some members of the board, in every way that there is.
  void disturb(const std::string& key, int round) {
    const auto member = [&](int n) { return fmt::format("m{}", (round * 397 + n * 1013) % kMembers); };
    for (const std::string& line :
         {fmt::format("LB.SUBMIT {} {} {} META note ID t{}", key, member(0), round % 50, round),
          fmt::format("ZINCRBY {} 3 newcomer{}", key, round), fmt::format("ZREM {} {}", key, member(1)),
          fmt::format("LB.HIDE {} {}", key, member(2)), fmt::format("LB.UNHIDE {} m{}", key, round % 9),
          fmt::format("LB.GROUP {} {} guild blue", key, member(3)),
          fmt::format("LB.FORGET {} {}", key, member(4)),
          fmt::format("LB.RENAME {} {} renamed{}", key, member(5), round)}) {
      // Or the line might have to wait for a window to catch up with the one before.
      Budget unlimited = Budget::unlimited();
      keyspace().catch_up({0, key}, unlimited);
      ASSERT_NE(meanwhile(line), "") << line;
    }
  }

  void make_rich_board(const std::string& options) {
    ASSERT_EQ(run("LB.CREATE game FIELDS n:int MODE SET GROUPS guild:sum " + options), "OK");
    fill("game", 0, 1500);
    for (int i = 0; i < 1500; i += 7)
      run(fmt::format("LB.SUBMIT game m{} 1 GROUP guild g{} META x ID k", i, i % 5));
    run("LB.HIDE game m1 m2 m3 m4 m5 m6 m7 m8");
    run("EXPIRE game 999999");
  }

  Client slow_ = connect();
};

}  // namespace rankd::test
