#include "monitor.h"

#include <spdlog/spdlog.h>

#include "metrics.h"

namespace rankd::server {

Monitor::Monitor(boost::asio::io_context& io, engine::Engine& engine)
    : http_(io, {{"/metrics", {"text/plain; version=0.0.4", [&engine] { return metrics_text(engine); }}},
                 {"/healthz", {"text/plain", [] { return "ok\n"; }}}}) {}

Status Monitor::open(const config::Settings& settings) {
  if (settings.metrics_port == 0) return {};
  for (const config::BindAddress& address : settings.bind) {
    RANKD_TRY(http_.listen(address, settings.metrics_port));
  }
  spdlog::info("Serving /metrics and /healthz on port {}", settings.metrics_port);
  return {};
}

}  // namespace rankd::server
