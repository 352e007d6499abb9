#pragma once

#include <sys/epoll.h>

#include <array>
#include <cstdint>
#include <span>

namespace rankd::server {

// An epoll set for clients' sockets, which are level-triggered.
//
// Asio's own sockets are edge-triggered, so it follows each read with another that finds nothing,
// and it cannot say when a batch of events has ended without polling again. That is five system
// calls for a lone request. With this set it is three: epoll_wait, recv and send.
class Poller {
 public:
  using Events = std::array<epoll_event, 256>;

  Poller();
  Poller(const Poller&) = delete;
  ~Poller();

  // The set's own descriptor, which is readable while anything in the set is ready.
  int descriptor() const { return set_; }

  // False if the system has no room for it.
  [[nodiscard]] bool add(int descriptor, uint32_t events);
  void change(int descriptor, uint32_t events);
  void remove(int descriptor);

  // Fills `events` with what is ready within the timeout. A signal cuts the wait short.
  std::span<const epoll_event> wait(int timeout_ms, Events& events);

 private:
  int control(int operation, int descriptor, uint32_t events);

  int set_;
};

}  // namespace rankd::server
