#include "uplink.h"

#include <boost/asio/connect.hpp>

namespace rankd::server {
namespace {

using LinkState = replication::Replica::State;

constexpr size_t kUplinkReadBytes = 256 * config::kKiB;
constexpr int kUplinkReadsPerRound = 16;

}  // namespace

Uplink::Uplink(asio::io_context& io, Loop& loop, engine::Engine& engine, node::Replication& replication)
    : loop_(loop), engine_(engine), replication_(replication), resolver_(io), socket_(io) {
  engine.scheduler().add([this](Budget&) { return work(); });
}

bool Uplink::work() {
  if (open_ && replica_for(attempt_) == nullptr) close();
  replication::Replica* const replica = replication_.replica();
  if (replica == nullptr) return false;
  if (replica->wants_connection()) {
    replica->connecting();
    resolve();
  }
  write(*replica);
  return read(*replica);
}

replication::Replica* Uplink::replica_for(uint64_t attempt) {
  replication::Replica* const replica = replication_.replica();
  return attempt == attempt_ && replica != nullptr && replica->state() != LinkState::kDown ? replica
                                                                                           : nullptr;
}

void Uplink::resolve() {
  open_ = true;
  const auto& primary = *engine_.settings().replicaof;
  resolver_.async_resolve(primary.host, std::to_string(primary.port),
                          asio::ip::tcp::resolver::numeric_service,
                          [this, attempt = attempt_](const ErrorCode& error, const auto& addresses) {
                            replication::Replica* const replica = replica_for(attempt);
                            if (replica == nullptr) return;
                            if (!error) return connect(addresses);
                            replica->disconnect(fail("cannot resolve its name: {}", error.message()));
                          });
}

void Uplink::connect(const asio::ip::tcp::resolver::results_type& addresses) {
  asio::async_connect(socket_, addresses, [this, attempt = attempt_](const ErrorCode& error, const auto&) {
    replication::Replica* const replica = replica_for(attempt);
    if (replica == nullptr) return;
    if (!error) return greet(*replica);
    replica->disconnect(fail("cannot connect: {}", error.message()));
  });
}

void Uplink::greet(replication::Replica& replica) {
  ErrorCode error;
  socket_.non_blocking(true, error);
  if (!error) socket_.set_option(asio::ip::tcp::no_delay(true), error);
  if (error) return replica.disconnect(fail("cannot connect: {}", error.message()));
  loop_.attend(socket_.native_handle());
  buffer_.resize(kUplinkReadBytes);
  readable_ = true;

  const config::Settings& settings = engine_.settings();
  replica.connected(settings.masterauth, settings.replica_announce_ip,
                    settings.replica_announce_port != 0 ? settings.replica_announce_port : settings.port,
                    settings.masteruser);
  engine_.scheduler().wake();
}

// What the socket does not take now is offered again at the next tick.
void Uplink::write(replication::Replica& replica) {
  std::string& output = replica.output();
  if (output.empty()) return;
  ErrorCode error;
  output.erase(0, socket_.write_some(asio::buffer(output), error));
  // A broken connection is left to read(), which first takes what the primary had sent.
}

// Returns whether anything happened.
bool Uplink::read(replication::Replica& replica) {
  int reads = 0;
  while (readable_ && replica.state() != LinkState::kDown && replica.wants_input() &&
         reads < kUplinkReadsPerRound) {
    ErrorCode error;
    const size_t count = socket_.read_some(asio::buffer(buffer_), error);
    if (error == asio::error::would_block) {
      readable_ = false;
      socket_.async_wait(asio::socket_base::wait_read, [this, attempt = attempt_](const ErrorCode&) {
        if (attempt != attempt_) return;
        readable_ = true;
        engine_.scheduler().wake();
      });
      break;
    }
    ++reads;
    if (error == asio::error::eof) {
      replica.disconnect(fail("the primary closed the connection"));
    } else if (error) {
      replica.disconnect(fail("the connection broke: {}", error.message()));
    } else {
      replica.receive({buffer_.data(), count});
    }
  }
  return reads > 0;
}

void Uplink::close() {
  ++attempt_;
  open_ = readable_ = false;
  resolver_.cancel();
  ErrorCode ignored;
  socket_.close(ignored);
}

}  // namespace rankd::server
