#pragma once

#include <memory>
#include <vector>

#include "handshakes.h"
#include "poller.h"
#include "rankd/engine/engine.h"
#include "socket.h"

namespace rankd::server {

// Moves bytes between the clients' sockets and the engine, and shares the thread with Asio, which
// has everything else: listeners, signals and timers.
//
// An idle server sleeps in Asio. Under load, the loop serves clients round after round, and turns to
// Asio every few milliseconds. A round follows Asio's handlers, so they may use the engine freely.
class Loop final : private engine::Transport {
 public:
  Loop(asio::io_context& io, engine::Engine& engine) : io_(io), engine_(engine), poller_(io) {}
  Loop(const Loop&) = delete;
  ~Loop() override;

  // Returns once the engine is stopping.
  void run();
  void tick(Nanos now) { handshakes_.tick(now); }

  // Serves a newcomer, after its TLS handshake if it has one, or turns it away.
  void adopt(Newcomer newcomer);
  // Makes events on one of Asio's sockets end the clients' turn at once. Lasts until it is closed.
  void attend(int descriptor);
  // Reads from the clients that have news, in the middle of the `running` session's script.
  void receive_from_others(const engine::Session& running);

 private:
  struct Connection {
    engine::Session* session = nullptr;
    std::unique_ptr<Socket> socket;
    uint32_t events = 0;  // What the poller watches it for.
  };
  // The memory for one pass over the sockets.
  struct Scratch {
    Poller::Events events{};
    Socket::Inbox inbox;
  };

  void serve_clients();
  bool handle(std::span<const epoll_event> events, Socket::Inbox& inbox, const engine::Session* running);
  void serve(engine::Session& session, uint32_t events, Socket::Inbox& inbox);
  void pass_on(engine::Session& session, const Socket::Received& received);
  void deliver(engine::Session& session) override;
  void watch(const engine::Session& session, bool for_writing);
  engine::Session* open_session(Newcomer newcomer);
  void disconnect(engine::Session& session);

  asio::io_context& io_;
  engine::Engine& engine_;
  Poller poller_;
  Handshakes handshakes_{poller_};
  std::vector<Connection> connections_;  // The index is the descriptor.
  Scratch scratch_;
  Scratch scratch_during_script_;  // The other one may then hold the script's own request.
};

// Sends a newcomer the error, if its socket takes it at once, and closes the socket.
void turn_away(Newcomer newcomer, const Error& error);

}  // namespace rankd::server
