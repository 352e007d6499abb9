#pragma once

#include <vector>

#include "poller.h"
#include "rankd/commands/engine.h"

namespace rankd::server {

// Moves bytes between the clients' sockets and the engine, and shares the thread with Asio, which
// has everything else: listeners, signals and timers.
//
// An idle server sleeps in Asio. Under load, the loop serves clients round after round, and turns to
// Asio every few milliseconds. A round follows Asio's handlers, so they may use the engine freely.
class Loop {
 public:
  Loop(asio::io_context& io, commands::Engine& engine);
  Loop(const Loop&) = delete;
  ~Loop();

  // Returns once the engine is stopping.
  void run();

  // Takes over a client's socket, peer.descriptor, and serves it or turns it away.
  void adopt(const commands::Peer& peer);
  // Makes events on one of Asio's sockets end the clients' turn at once. Lasts until it is closed.
  void attend(int descriptor);

 private:
  struct Connection {
    commands::Session* session = nullptr;
    uint32_t events = 0;  // what the poller watches for
  };

  void serve_clients();
  bool handle(std::span<const epoll_event> events);
  void read_from(commands::Session& session);
  void write_to(commands::Session& session);
  void watch(const commands::Session& session, bool for_writing);
  void disconnect(commands::Session& session);

  asio::io_context& io_;
  commands::Engine& engine_;
  Poller poller_;
  std::vector<Connection> connections_;  // by descriptor
  std::vector<char> read_buffer_;        // shared, so an idle client holds none
};

// Sends a newcomer the error, if its socket takes it at once, and closes the socket.
void turn_away(int descriptor, const Error& error);

}  // namespace rankd::server
