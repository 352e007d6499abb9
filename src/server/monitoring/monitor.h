#pragma once

#include "http.h"
#include "rankd/engine/engine.h"

namespace rankd::server {

// What `metrics-port` serves: /metrics in Prometheus's text format, and /healthz. Both are answered
// by the thread that serves clients, so an answer shows that it is running. /healthz fails while the
// log cannot be written.
class Monitor {
 public:
  Monitor(boost::asio::io_context& io, engine::Engine& engine);

  // Listens on every `bind` address, unless `metrics-port` is 0.
  Status open(const config::Settings& settings);

 private:
  HttpServer http_;
};

}  // namespace rankd::server
