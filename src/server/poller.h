#pragma once

#include <sys/epoll.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <span>

namespace rankd::server {

namespace asio = boost::asio;

// A level-triggered epoll set for the clients' sockets, itself one descriptor in Asio's reactor.
//
// Asio's own sockets are edge-triggered, so it follows each read with another that finds nothing,
// and it cannot say when a batch of events has ended without polling again. That is five system
// calls for a lone request. With this set it is three: epoll_wait, recv and send.
class Poller {
 public:
  using Events = std::array<epoll_event, 256>;

  explicit Poller(asio::io_context& io);

  // False if the system has no room for it.
  [[nodiscard]] bool add(int descriptor, uint32_t events);
  void change(int descriptor, uint32_t events);
  void remove(int descriptor);

  // Fills `events` with what is ready within the timeout. A signal cuts the wait short.
  std::span<const epoll_event> wait(int timeout_ms, Events& events);
  // Has Asio's next wait end if anything here becomes ready.
  void wake_asio_when_ready();

 private:
  int control(int operation, int descriptor, uint32_t events);

  asio::posix::stream_descriptor set_;
  bool asio_waits_ = false;
};

}  // namespace rankd::server
