#include "monitor.h"

#include <spdlog/spdlog.h>

#include "metrics.h"

namespace rankd::server {
namespace {

Result<std::string> health_text(engine::Engine& engine) {
  RANKD_TRY(engine.node().health());
  return std::string("ok\n");
}

}  // namespace

Monitor::Monitor(boost::asio::io_context& io, engine::Engine& engine)
    : http_(io, {{"/metrics", {"text/plain; version=0.0.4", [&engine] { return metrics_text(engine); }}},
                 {"/healthz", {"text/plain", [&engine] { return health_text(engine); }}}}) {}

Status Monitor::open(const config::Settings& settings) {
  if (settings.metrics_port == 0) return {};
  for (const config::BindAddress& address : settings.bind) {
    RANKD_TRY(http_.listen(address, settings.metrics_port));
  }
  spdlog::info("Serving /metrics and /healthz on port {}", settings.metrics_port);
  return {};
}

}  // namespace rankd::server
