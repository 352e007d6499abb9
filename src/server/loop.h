#pragma once

#include <vector>

#include "poller.h"
#include "rankd/engine/engine.h"

namespace rankd::server {

// Moves bytes between the clients' sockets and the engine, and shares the thread with Asio, which
// has everything else: listeners, signals and timers.
//
// An idle server sleeps in Asio. Under load, the loop serves clients round after round, and turns to
// Asio every few milliseconds. A round follows Asio's handlers, so they may use the engine freely.
class Loop final : private engine::Transport {
 public:
  Loop(asio::io_context& io, engine::Engine& engine);
  Loop(const Loop&) = delete;
  ~Loop() override;

  // Returns once the engine is stopping.
  void run();

  // Takes over a client's socket, peer.descriptor, and serves it or turns it away.
  void adopt(const engine::Peer& peer);
  // Makes events on one of Asio's sockets end the clients' turn at once. Lasts until it is closed.
  void attend(int descriptor);
  // Reads from the clients that have news, in the middle of the `running` session's script.
  void receive_from_others(const engine::Session& running);

 private:
  struct Connection {
    engine::Session* session = nullptr;
    uint32_t events = 0;  // what the poller watches for
  };

  // The memory for one pass over the sockets. It is shared, so an idle client holds none.
  struct Scratch {
    Poller::Events events{};
    std::vector<char> bytes = std::vector<char>(64 * config::kKiB);
  };

  void serve_clients();
  bool handle(std::span<const epoll_event> events, Scratch& scratch, const engine::Session* running);
  void read_from(engine::Session& session, Scratch& scratch);
  void deliver(engine::Session& session) override;
  void watch(const engine::Session& session, bool for_writing);
  void disconnect(engine::Session& session);

  asio::io_context& io_;
  engine::Engine& engine_;
  Poller poller_;
  std::vector<Connection> connections_;  // by descriptor
  Scratch scratch_;
  Scratch scratch_during_script_;  // The other one may then hold the script's own request.
};

// Sends a newcomer the error, if its socket takes it at once, and closes the socket.
void turn_away(int descriptor, const Error& error);

}  // namespace rankd::server
