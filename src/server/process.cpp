#include "process.h"

#include <fcntl.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "rankd/base/memory.h"
#include "rankd/base/text.h"

namespace rankd::server {
namespace {

// Raises the file limit as far as maxclients needs and the system allows. Returns how many clients fit.
size_t make_room_for(const config::Settings& settings) {
  // Each further thread has an epoll set and a bell.
  const rlim_t own_files = 32 + 2 * (settings.io_threads - 1);
  const size_t clients = settings.maxclients;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{std::min<rlim_t>(clients + own_files, limit.rlim_max), limit.rlim_max};
  if (raised.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return std::min<size_t>(clients, limit.rlim_cur > own_files ? limit.rlim_cur - own_files : 1);
}

void set_log_level(config::LogLevel level) {
  constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::trace, spdlog::level::debug,
                                                   spdlog::level::info, spdlog::level::warn,
                                                   spdlog::level::off};
  spdlog::set_level(kLevels[static_cast<size_t>(level)]);
}

}  // namespace

Status Process::start() {
  use_huge_pages(settings_.huge_pages);
  // A closed pipe should fail the write, not end the server.
  std::signal(SIGPIPE, SIG_IGN);
  spdlog::set_default_logger(
      std::make_shared<spdlog::logger>("rankd", std::make_shared<spdlog::sinks::stdout_sink_mt>()));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
  set_log_level(settings_.loglevel);
  RANKD_TRY(open_logfile());

  if (const size_t fitting = make_room_for(settings_); fitting < settings_.maxclients) {
    spdlog::warn("The file limit (ulimit -n) lowers maxclients from {} to {}", settings_.maxclients, fitting);
    settings_.asked_maxclients = std::exchange(settings_.maxclients, fitting);
  }
  return {};
}

// The file takes the place of standard output in one step, so other threads may write meanwhile.
Status Process::open_logfile() const {
  if (settings_.logfile.empty()) return {};
  const int file = open(settings_.logfile.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0640);
  if (file < 0) return fail("cannot open logfile {}: {}", quote(settings_.logfile), std::strerror(errno));
  if (file != STDOUT_FILENO) {
    dup2(file, STDOUT_FILENO);
    close(file);
  }
  return {};
}

Result<std::function<void()>> Process::prepare(const config::Settings& next) const {
  if (next.maxclients > settings_.maxclients) {
    const size_t fitting = make_room_for(next);
    if (fitting < next.maxclients)
      return fail("the file limit (ulimit -n) allows maxclients {} at most", fitting);
  }
  return std::function<void()>([level = next.loglevel] { set_log_level(level); });
}

}  // namespace rankd::server
