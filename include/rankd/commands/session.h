#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rankd/commands/table.h"
#include "rankd/keyspace/watch.h"
#include "rankd/resp/parser.h"
#include "rankd/resp/writer.h"

namespace rankd::commands {

// Copies of commands that must outlive the input they came in.
class StoredCommands {
 public:
  void add(const Invocation& invocation);
  // Good until the next add().
  std::span<const Invocation> list();
  size_t size() const { return shapes_.size(); }
  // About what they take in memory.
  size_t bytes() const { return bytes_; }
  static size_t bytes_for(Request request);

 private:
  struct Shape {
    Row* row;
    size_t words;
  };

  std::vector<char> text_;  // all words, end to end
  std::vector<size_t> word_sizes_;
  std::vector<Shape> shapes_;
  std::vector<std::string_view> words_;
  std::vector<Invocation> invocations_;
  size_t bytes_ = 0;
};

struct Transaction {
  StoredCommands queued;
  unsigned flags = 0;    // of all the queued commands
  bool aborted = false;  // one was refused, so EXEC will be

  // After an error, the transaction must be replaced by an aborted one.
  Status add(const Invocation& invocation, size_t max_bytes);
};

// A database and a key in it.
using StoredKey = std::pair<int, std::string>;

// A command that has not been answered yet.
struct Wait {
  StoredCommands command;
  uint64_t ticket = 0;          // orders waits by arrival
  std::vector<StoredKey> keys;  // that it is blocked on; none if it is parked
  Nanos deadline = 0;           // monotonic; 0 if there is none
  bool expired = false;
  bool renewed = false;  // its latest run chose to go on waiting
};

// The other end of a connection.
struct Peer {
  std::string address;  // "127.0.0.1:50000", "[::1]:50000" or "/run/rankd.sock:0"
  std::string local_address;
  bool on_this_machine = true;
  int descriptor = -1;
};

// All that the server knows of one client, apart from its socket.
struct Session {
  enum class State : uint8_t {
    kOpen,
    kClosing,  // runs nothing more, and ends once its replies are sent
    kDropped,  // ends now
  };

  int64_t id = 0;
  Peer peer;
  State state = State::kOpen;
  std::string close_reason;  // set if an operator would want it logged

  resp::Writer reply;
  resp::Buffer input;  // what has arrived and not been run
  resp::Parser parser;
  bool input_ended = false;
  bool runnable = false;    // has input left over from its turn
  bool noticed = false;     // will be in the next Engine::finish_round()
  bool shows_data = false;  // its unsent replies may show changes that are not committed

  int db = 0;
  bool authenticated = false;
  // Its output is a replication stream: it has the replicas' output limit, and never times out.
  bool replica = false;
  uint64_t muted = 0;  // how many coming replies CLIENT REPLY has turned off
  std::string name;
  std::string library_name;
  std::string library_version;

  std::optional<Transaction> transaction;
  bool in_exec = false;
  std::map<StoredKey, std::unique_ptr<keyspace::Watch>> watches;
  std::unique_ptr<Wait> wait;
  std::set<std::string, std::less<>> channels;
  std::string messages_after_exec;  // published to itself, which must not land inside EXEC's array

  Nanos opened = 0;  // monotonic
  Nanos last_active = 0;
  const Row* last_command = nullptr;

  bool can_run() const { return state == State::kOpen && !wait; }
  bool may_wait() const { return !in_exec && !(wait && wait->expired); }
};

}  // namespace rankd::commands
