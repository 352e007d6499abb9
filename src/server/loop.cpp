#include "loop.h"

#include <spdlog/spdlog.h>
#include <sys/socket.h>
#include <unistd.h>

namespace rankd::server {
namespace {

using engine::Session;

constexpr size_t kKeptReplyBytes = config::kMiB;
constexpr int kClientsTurnMs = 10;
constexpr int kAsioHandlersPerTurn = 64;

ssize_t send_now(int descriptor, std::string_view bytes) {
  return send(descriptor, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

bool would_block() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

void turn_away(int descriptor, const Error& error) {
  resp::Writer writer;
  writer.error(error);
  send_now(descriptor, writer.buffer().bytes());
  close(descriptor);
}

Loop::Loop(asio::io_context& io, engine::Engine& engine) : io_(io), engine_(engine), poller_(io) {}

Loop::~Loop() {
  for (size_t descriptor = 0; descriptor < connections_.size(); ++descriptor) {
    if (connections_[descriptor].session != nullptr) close(static_cast<int>(descriptor));
  }
}

void Loop::run() {
  for (serve_clients(); !engine_.stopping(); serve_clients()) {
    if (!engine_.busy()) {
      poller_.wake_asio_when_ready();
      io_.run_one();
    }
    for (int handlers = 0; handlers < kAsioHandlersPerTurn; ++handlers) {
      if (io_.poll_one() == 0) break;
    }
  }
}

void Loop::serve_clients() {
  const Nanos turn_end = monotonic_now() + kClientsTurnMs * kMillisecond;
  for (int timeout_ms = 0;; timeout_ms = engine_.busy() ? 0 : kClientsTurnMs) {
    const auto events = poller_.wait(timeout_ms, scratch_.events);
    const bool asio_has_news = handle(events, scratch_, nullptr);
    engine_.finish_round();
    if (asio_has_news || engine_.stopping() || (events.empty() && !engine_.busy())) return;
    if (monotonic_now() >= turn_end) return;
  }
}

void Loop::receive_from_others(const Session& running) {
  handle(poller_.wait(0, scratch_during_script_.events), scratch_during_script_, &running);
}

// Says whether any of the events was for Asio.
bool Loop::handle(std::span<const epoll_event> events, Scratch& scratch, const Session* running) {
  bool for_asio = false;
  for (const epoll_event& event : events) {
    const auto descriptor = static_cast<size_t>(event.data.fd);
    Session* const session = descriptor < connections_.size() ? connections_[descriptor].session : nullptr;
    if (session == nullptr) {
      for_asio = true;
      continue;
    }
    // A BUSY error would corrupt the stream that a replica is reading.
    if (running != nullptr && (session == running || session->replica)) continue;
    if ((event.events & EPOLLOUT) != 0) {
      watch(*session, false);
      engine_.sessions().notice(*session);
    }
    const bool broken = (event.events & (EPOLLERR | EPOLLHUP)) != 0;
    if (broken && session->input_ended) {
      engine_.sessions().drop(*session);
    } else if ((broken || (event.events & EPOLLIN) != 0) && !session->runnable) {
      read_from(*session, scratch);
    }
  }
  return for_asio;
}

void Loop::read_from(Session& session, Scratch& scratch) {
  const int descriptor = session.peer.descriptor;
  const ssize_t count = recv(descriptor, scratch.bytes.data(), scratch.bytes.size(), MSG_DONTWAIT);
  if (count > 0) {
    engine_.receive(session, {scratch.bytes.data(), static_cast<size_t>(count)});
  } else if (count == 0) {
    engine_.end_input(session);
    watch(session, (connections_[descriptor].events & EPOLLOUT) != 0);
  } else if (!would_block()) {
    engine_.sessions().drop(session);
  }
}

void Loop::deliver(Session& session) {
  if (session.state == Session::State::kDropped) return disconnect(session);
  const int descriptor = session.peer.descriptor;
  if ((connections_[descriptor].events & EPOLLOUT) != 0) return;

  resp::Buffer& output = session.reply.buffer();
  if (!output.empty()) {
    const ssize_t count = send_now(descriptor, output.bytes());
    if (count < 0 && !would_block()) return disconnect(session);
    if (count > 0) {
      output.consume(count);
      engine_.statistics().counters.output_bytes += count;
      session.last_active = engine_.now();
    }
  }
  if (!output.empty()) return watch(session, true);
  if (session.state == Session::State::kClosing) return disconnect(session);
  output.shrink(kKeptReplyBytes);
}

// Reading goes on while replies wait: some clients send a whole pipeline before they read.
void Loop::watch(const Session& session, bool for_writing) {
  const uint32_t events = (session.input_ended ? 0U : EPOLLIN) | (for_writing ? EPOLLOUT : 0U);
  connections_[session.peer.descriptor].events = events;
  poller_.change(session.peer.descriptor, events);
}

void Loop::adopt(const engine::Peer& peer) {
  const int descriptor = peer.descriptor;
  const auto session = engine_.open(peer, *this);
  if (!session.ok()) {
    spdlog::debug("Turned away {}: {}", peer.address, session.error().message);
    return turn_away(descriptor, session.error());
  }
  if (!poller_.add(descriptor, EPOLLIN)) {
    engine_.close(**session);
    return turn_away(descriptor, fail("max number of clients reached"));
  }
  if (connections_.size() <= static_cast<size_t>(descriptor)) connections_.resize(descriptor + 1);
  connections_[descriptor] = {*session, EPOLLIN};
  spdlog::debug("Client {} connected from {}", (*session)->id, peer.address);
}

void Loop::attend(int descriptor) {
  if (!poller_.add(descriptor, EPOLLIN | EPOLLOUT | EPOLLET)) {
    spdlog::warn("A socket will be served less promptly: {}", std::strerror(errno));
  }
}

void Loop::disconnect(Session& session) {
  if (session.close_reason.empty()) {
    spdlog::debug("Client {} disconnected", session.id);
  } else {
    spdlog::warn("Disconnected client {} at {}: {}", session.id, session.peer.address, session.close_reason);
  }
  const int descriptor = session.peer.descriptor;
  // Closing alone would leave it in the set while a forked child still has it.
  poller_.remove(descriptor);
  close(descriptor);
  connections_[descriptor] = {};
  engine_.close(session);
}

}  // namespace rankd::server
