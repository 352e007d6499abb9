#include "handshakes.h"

#include <spdlog/spdlog.h>

namespace rankd::server {
namespace {

constexpr Nanos kTimeBetweenComplaints = 10 * kSecond;

}  // namespace

void Handshakes::begin(Newcomer newcomer) {
  const int descriptor = newcomer.socket->descriptor();
  if (!poller_.add(descriptor, EPOLLIN)) return;
  pending_[descriptor] = {std::move(newcomer), monotonic_now() + kTlsHandshakeTime};
}

std::optional<Handshakes::Finished> Handshakes::advance(int descriptor, Socket::Inbox& inbox) {
  const auto pending = pending_.find(descriptor);
  Socket& socket = *pending->second.newcomer.socket;
  const auto received = socket.receive(inbox);
  if (!received.ok()) {
    abandon(pending, received.error().message);
  } else if (socket.established()) {
    return Finished{take(pending), *received};
  } else if (received->ended || !socket.send({}).ok()) {
    take(pending);  // Port checks connect and leave, which is no news for the log.
  } else {
    poller_.change(descriptor, EPOLLIN | (socket.has_unsent() ? EPOLLOUT : 0U));
  }
  return std::nullopt;
}

void Handshakes::tick(Nanos now) {
  for (auto next = pending_.begin(); next != pending_.end();) {
    const auto pending = next++;
    if (pending->second.deadline <= now) abandon(pending, "it did not finish in time");
  }
}

Newcomer Handshakes::take(ByDescriptor::iterator pending) {
  poller_.remove(pending->first);
  return std::move(pending_.extract(pending).mapped().newcomer);
}

void Handshakes::abandon(ByDescriptor::iterator pending, std::string_view cause) {
  const Newcomer newcomer = take(pending);
  const Nanos now = monotonic_now();
  if (now < quiet_until_) {
    ++unlogged_;
    return;
  }
  const std::string others =
      unlogged_ > 0 ? fmt::format("; {} others failed since the last such line", unlogged_) : "";
  spdlog::warn("The TLS handshake with {} failed: {}{}", newcomer.peer.address, cause, others);
  quiet_until_ = now + kTimeBetweenComplaints;
  unlogged_ = 0;
}

}  // namespace rankd::server
