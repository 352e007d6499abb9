#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <vector>

#include "rankd/commands/all_families.h"
#include "rankd/engine/engine.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::test {

// Replies as text that is easy to compare, separated by spaces. Strings and numbers are bare, the
// empty string is "", an error is its code and message, either null is nil, an array is
// [a [1 nil]], and a RESP3 map is {name value}.
std::string reply_text(std::string_view encoded);

class Harness;

// One session of a Harness. It is closed, like a socket, when it goes out of scope.
class Client final : private engine::Transport {
 public:
  Client(Harness& harness, engine::Peer peer);
  Client(const Client&) = delete;
  ~Client() override;

  // Each returns reply_text() of all that the server has sent: nothing if the command is blocked.
  std::string run(std::string_view line);  // words, with redis-cli's quoting
  std::string run(const std::vector<std::string>& words);
  std::string run(std::initializer_list<std::string> words) { return run(std::vector(words)); }
  std::string read() { return reply_text(send("")); }

  // Bytes in, bytes out.
  std::string send(std::string_view bytes);

  bool closed() const { return session_ == nullptr; }
  engine::Session& session() { return *session_; }

 private:
  void deliver(engine::Session& session) override;

  Harness& harness_;
  engine::Session* session_ = nullptr;
  std::string received_;
};

// A whole server but for its sockets and files. Its clock is frozen at kStart.
class Harness {
 public:
  static constexpr Millis kStart = 1'750'000'000'000;  // 2025-06-15T15:06:40Z

  // `config` is the text of a config file. A bad one throws.
  explicit Harness(std::string_view config = "",
                   std::vector<engine::Family> families = commands::all_families());

  // On a client of the harness's own.
  std::string run(std::string_view line) { return client_.run(line); }
  std::string run(const std::vector<std::string>& words) { return client_.run(words); }
  std::string run(std::initializer_list<std::string> words) { return client_.run(words); }
  Client& client() { return client_; }
  Client connect(engine::Peer peer = {"127.0.0.1:50000", "127.0.0.1:6379"}) {
    return {*this, std::move(peer)};
  }

  // Each moves time, ticks, and lets background work finish. advance() also ends the timeouts
  // that are no longer than `duration`.
  void set_time(Millis time) { tick(time, 0); }
  void advance(Millis duration) { tick(to_millis(clock_.now()) + duration, duration * kMillisecond); }

  // Runs rounds until the engine is idle, and delivers the replies.
  void settle();

  config::Settings& settings() { return settings_; }
  keyspace::Keyspace& keyspace() { return keyspace_; }
  engine::Engine& engine() { return engine_; }
  node::Node& node() { return engine_.node(); }

 private:
  friend class Client;

  void tick(Millis time, Nanos waited);

  config::Settings settings_;
  Clock clock_;
  keyspace::Keyspace keyspace_{clock_};
  engine::Engine engine_;
  Client client_;
};

// TEST_F(Commands, ...) { EXPECT_EQ(run("ZADD k 1 a"), "1"); }
class Commands : public ::testing::Test, public Harness {};

}  // namespace rankd::test
