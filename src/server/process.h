#pragma once

#include <functional>

#include "rankd/base/result.h"
#include "rankd/config/settings.h"

namespace rankd::server {

// The settings that act on the process as a whole: the log's level and the file limit.
class Process {
 public:
  // Sets up the log, and lowers maxclients if the file limit cannot be raised to fit it.
  explicit Process(config::Settings& settings);

  // As Engine::Reconfigure.
  Result<std::function<void()>> prepare(const config::Settings& next) const;

 private:
  const config::Settings& settings_;
};

}  // namespace rankd::server
