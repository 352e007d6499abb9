#pragma once

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <list>

#include "loop.h"

namespace rankd::server {

// The listening sockets. They hand each newcomer to the loop.
class Listeners {
 public:
  Listeners(asio::io_context& io, Loop& loop, const config::Settings& settings);
  Listeners(const Listeners&) = delete;
  ~Listeners();

  // Listens on every `bind` address and on `unixsocket`, or says which one it cannot.
  Status open();
  // Accepts the newcomers that are there now, for when Asio cannot be run.
  void accept_waiting();

 private:
  using Protocol = asio::generic::stream_protocol;
  using ErrorCode = boost::system::error_code;

  struct Listener {
    asio::basic_socket_acceptor<Protocol> acceptor;
    asio::steady_timer pause;
  };

  Status open_tcp(const config::BindAddress& address);
  Status open_unix();
  ErrorCode listen(const Protocol::endpoint& endpoint);
  void accept(Listener& listener);
  void welcome(Protocol::socket& socket);
  void recover(Listener& listener, const ErrorCode& error);
  void hold_spare();

  asio::io_context& io_;
  Loop& loop_;
  const config::Settings& settings_;
  std::list<Listener> listeners_;
  // Given up for a moment when descriptors run out, so that a newcomer can be told.
  Protocol::socket spare_;
  bool made_socket_file_ = false;
};

}  // namespace rankd::server
