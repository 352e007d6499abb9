#include "poller.h"

#include <algorithm>

namespace rankd::server {

Poller::Poller(asio::io_context& io) : set_(io, epoll_create1(EPOLL_CLOEXEC)) {}

int Poller::control(int operation, int descriptor, uint32_t events) {
  epoll_event event{.events = events, .data = {.fd = descriptor}};
  return epoll_ctl(set_.native_handle(), operation, descriptor, &event);
}

bool Poller::add(int descriptor, uint32_t events) { return control(EPOLL_CTL_ADD, descriptor, events) == 0; }
void Poller::change(int descriptor, uint32_t events) { control(EPOLL_CTL_MOD, descriptor, events); }
void Poller::remove(int descriptor) { control(EPOLL_CTL_DEL, descriptor, 0); }

std::span<const epoll_event> Poller::wait(int timeout_ms, Events& events) {
  const int count =
      epoll_wait(set_.native_handle(), events.data(), static_cast<int>(events.size()), timeout_ms);
  return std::span(events).first(std::max(count, 0));
}

void Poller::wake_asio_when_ready() {
  if (std::exchange(asio_waits_, true)) return;
  set_.async_wait(asio::posix::descriptor_base::wait_read,
                  [this](const boost::system::error_code&) { asio_waits_ = false; });
}

}  // namespace rankd::server
