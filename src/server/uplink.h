#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <vector>

#include "loop.h"
#include "rankd/node/replication.h"

namespace rankd::server {

// A replica's connection to its primary. The state machine decides when to connect and when to give
// up; this only moves the bytes, as part of the engine's background work.
class Uplink {
 public:
  // Adds itself to the engine's scheduler.
  Uplink(asio::io_context& io, Loop& loop, const Tls& tls, engine::Engine& engine,
         node::Replication& replication);
  Uplink(const Uplink&) = delete;

 private:
  using ErrorCode = boost::system::error_code;

  bool work();
  // The replica, if the connection that was opened as `attempt` is still wanted.
  replication::Replica* replica_for(uint64_t attempt);
  void resolve();
  void connect(const asio::ip::tcp::resolver::results_type& addresses);
  void greet(replication::Replica& replica);
  void write(replication::Replica& replica);
  bool read(replication::Replica& replica);
  Status accept(replication::Replica& replica, std::string_view arrived);
  void close();

  Loop& loop_;
  const Tls& tls_;
  engine::Engine& engine_;
  node::Replication& replication_;
  asio::ip::tcp::resolver resolver_;
  asio::ip::tcp::socket socket_;
  uint64_t attempt_ = 0;  // It tells the handlers of a closed connection from those of the next.
  bool open_ = false;
  bool readable_ = false;
  std::vector<char> buffer_;
  std::unique_ptr<TlsStream> stream_;  // Null for a connection in the clear.
  resp::Buffer decrypted_;
  Nanos handshake_deadline_ = 0;
};

}  // namespace rankd::server
