#include "process.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <csignal>
#include <utility>

#include "rankd/base/memory.h"

namespace rankd::server {
namespace {

// Raises the file limit as far as `clients` need and the system allows. Returns how many of them fit.
size_t make_room_for(size_t clients) {
  constexpr rlim_t kOwnFiles = 32;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{std::min<rlim_t>(clients + kOwnFiles, limit.rlim_max), limit.rlim_max};
  if (raised.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return std::min<size_t>(clients, limit.rlim_cur > kOwnFiles ? limit.rlim_cur - kOwnFiles : 1);
}

void set_log_level(config::LogLevel level) {
  constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::trace, spdlog::level::debug,
                                                   spdlog::level::info, spdlog::level::warn,
                                                   spdlog::level::off};
  spdlog::set_level(kLevels[static_cast<size_t>(level)]);
}

}  // namespace

Process::Process(config::Settings& settings) : settings_(settings) {
  use_huge_pages(settings.huge_pages);
  // A closed pipe should fail the write, not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("rankd", std::make_shared<spdlog::sinks::stdout_sink_mt>()));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
  set_log_level(settings.loglevel);

  if (const size_t fitting = make_room_for(settings.maxclients); fitting < settings.maxclients) {
    spdlog::warn("The file limit (ulimit -n) lowers maxclients from {} to {}", settings.maxclients, fitting);
    settings.asked_maxclients = std::exchange(settings.maxclients, fitting);
  }
}

Result<std::function<void()>> Process::prepare(const config::Settings& next) const {
  if (next.maxclients > settings_.maxclients) {
    const size_t fitting = make_room_for(next.maxclients);
    if (fitting < next.maxclients)
      return fail("the file limit (ulimit -n) allows maxclients {} at most", fitting);
  }
  return std::function<void()>([level = next.loglevel] { set_log_level(level); });
}

}  // namespace rankd::server
