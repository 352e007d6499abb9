#include "poller.h"

#include <unistd.h>

#include <algorithm>

namespace rankd::server {

Poller::Poller() : set_(epoll_create1(EPOLL_CLOEXEC)) {}

Poller::~Poller() {
  if (set_ >= 0) close(set_);
}

int Poller::control(int operation, int descriptor, uint32_t events) {
  epoll_event event{.events = events, .data = {.fd = descriptor}};
  return epoll_ctl(set_, operation, descriptor, &event);
}

bool Poller::add(int descriptor, uint32_t events) { return control(EPOLL_CTL_ADD, descriptor, events) == 0; }
void Poller::change(int descriptor, uint32_t events) { control(EPOLL_CTL_MOD, descriptor, events); }
void Poller::remove(int descriptor) { control(EPOLL_CTL_DEL, descriptor, 0); }

std::span<const epoll_event> Poller::wait(int timeout_ms, Events& events) {
  const int count = epoll_wait(set_, events.data(), static_cast<int>(events.size()), timeout_ms);
  return std::span(events).first(std::max(count, 0));
}

}  // namespace rankd::server
