#pragma once

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "loop.h"

namespace rankd::server {

// A TCP port, and how its clients are served.
struct Port {
  uint16_t number = 0;                                          // With 0, the port is not opened.
  std::optional<Tls::Role> tls;                                 // With none, it is served in the clear.
  std::function<std::unique_ptr<engine::Protocol>()> protocol;  // With none, it speaks RESP.
};

// The listening sockets. They hand each newcomer to the loop.
class Listeners {
 public:
  Listeners(asio::io_context& io, Loop& loop, const Tls& tls, const config::Settings& settings);
  Listeners(const Listeners&) = delete;
  ~Listeners();

  // Listens on each of the ports at every `bind` address, and on `unixsocket`, or says where it cannot.
  Status open(const std::vector<Port>& ports);
  // Accepts the newcomers that are there now, for when Asio cannot be run.
  void accept_waiting();

 private:
  using Stream = asio::generic::stream_protocol;
  using ErrorCode = boost::system::error_code;

  struct Listener {
    asio::basic_socket_acceptor<Stream> acceptor;
    asio::steady_timer pause;
    Port port;
  };

  Status open_tcp(const config::BindAddress& address, const Port& port);
  Status open_unix();
  ErrorCode listen(const Stream::endpoint& endpoint, const Port& port);
  void accept(Listener& listener);
  void welcome(Stream::socket& socket, const Port& port);
  void recover(Listener& listener, const ErrorCode& error);
  void hold_spare();

  asio::io_context& io_;
  Loop& loop_;
  const Tls& tls_;
  const config::Settings& settings_;
  std::list<Listener> listeners_;
  // Given up for a moment when descriptors run out, so that a newcomer can be told.
  Stream::socket spare_;
  bool made_socket_file_ = false;
};

}  // namespace rankd::server
