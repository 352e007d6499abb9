#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "fuzz.h"
#include "rankd/commands/all_families.h"
#include "rankd/engine/engine.h"
#include "rankd/keyspace/keyspace.h"
#include "storage/memory_file_system.h"

namespace rankd::fuzz {

using Image = storage::MemoryFileSystem::Image;

// A whole server with no sockets, threads or processes, on a directory in memory.
class Server final : private engine::Transport {
 public:
  static constexpr Millis kStart = 1'750'000'000'000;

  explicit Server(const Image& image, Millis time = kStart) : files_(image) {
    settings_.test_clock = time;
    reset_limits();
    require(engine_.configure(settings_));
  }

  Status open() { return engine_.node().open(files_, storage::options_without_concurrency()); }

  // Runs the bytes on a new connection, and returns its replies.
  std::string send(std::string_view bytes) {
    auto opened = engine_.open({"127.0.0.1:50000", "127.0.0.1:6379"}, *this);
    require(opened.ok(), "a connection was refused");
    engine::Session& session = **opened;
    engine_.receive(session, bytes);
    settle();
    std::string replies(session.reply.buffer().bytes());
    engine_.close(session);
    return replies;
  }

  // All that clients can see of the keys, in an order that does not depend on hashing.
  std::vector<std::string> contents() {
    reset_limits();
    engine_.tick(monotonic_now());
    settle();
    std::vector<std::string> found;
    for (int db = 0; db < keyspace::kDatabases; ++db) {
      if (engine_.keyspace().statistics(db).keys == 0) continue;
      const std::string select = fmt::format("SELECT {}\r\n", db);
      const std::string listed = send(select + "KEYS *\r\n").substr(std::string_view("+OK\r\n").size());
      resp::ArgumentList keys;
      require(resp::Parser().parse(listed, {}, keys).ok(), "KEYS failed");
      for (const std::string_view key : keys.views)
        found.push_back(select + std::string(key) + send(select + reads_of(db, key)));
    }
    std::sort(found.begin(), found.end());
    return found;
  }

  bool stopped() const { return engine_.stopping(); }
  const config::Settings& settings() const { return settings_; }
  Image image() const { return files_.image(); }

 private:
  // The replies stay in the session until send() takes them.
  void deliver(engine::Session& /*session*/) override {}

  std::string reads_of(int db, std::string_view key) {
    resp::Writer requests;
    const auto add = [&](std::initializer_list<std::string_view> words) {
      requests.array(words.size());
      for (const std::string_view word : words) requests.bulk(word);
    };
    add({"PEXPIRETIME", key});
    const std::string day = fmt::format("{}@day", key);
    const bool has_periods = keyspace_.owner_name({db, day}) != day;
    for (const std::string_view period : {"", "@day", "@day:-1", "@week", "@all", "@last7d"}) {
      add({"LB.TOP", fmt::format("{}{}", key, period), "100", "RANKS", "DENSE", "EXACTTIME", "WITHMETA"});
      if (!has_periods) break;
    }
    return std::string(requests.buffer().bytes());
  }

  // Also undoes any CONFIG SET that would keep a new connection from reading.
  void reset_limits() {
    settings_ = {.test_clock = settings_.test_clock,
                 .appendonly = settings_.appendonly,
                 .client_output_limit = config::kMiB};
  }

  void settle() {
    do {
      engine_.finish_round();
    } while (engine_.busy() && !engine_.stopping());
  }

  config::Settings settings_;
  Clock clock_;
  keyspace::Keyspace keyspace_{clock_};
  storage::MemoryFileSystem files_;
  engine::Engine engine_{settings_, clock_, keyspace_, commands::all_families()};
};

}  // namespace rankd::fuzz
