#pragma once

#include "rankd/commands/extension.h"
#include "rankd/config/settings.h"

namespace rankd::server {

// The settings that act on the process as a whole: the log's level and the file limit.
class Process : public commands::Extension {
 public:
  // Sets up the log, and lowers maxclients if the file limit cannot be raised to fit it.
  explicit Process(config::Settings& settings);

  Status check(const config::Settings& next) override;
  void configure(const config::Settings& next) override;

 private:
  const config::Settings& settings_;
};

}  // namespace rankd::server
