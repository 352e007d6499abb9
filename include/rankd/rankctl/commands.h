#pragma once

// rankctl's commands. Each prints its result, and returns an Error if it did not do all its work.

#include <string>

#include "rankd/base/result.h"
#include "rankd/rankctl/endpoint.h"
#include "rankd/rankctl/sheet.h"

namespace rankd::rankctl {

struct TopOptions {
  std::string key;
  size_t count = 10;
  std::string ranks = "strict";
  bool watch = false;
  double interval_seconds = 1;
};

struct ImportOptions {
  std::string key;
  std::string file;
  SheetOptions sheet;
  std::string mode;
  bool dry_run = false;
};

struct ExportOptions {
  std::string key;
  std::string ranks = "strict";
  std::string format = "csv";
};

struct MigrateOptions {
  std::string url;
  std::string password;  // for a URL that has none
  std::string glob = "*";
  std::string places;
  std::string time_max;
  std::optional<TimeUnit> time_unit;
  bool replace = false;
  bool dry_run = false;
};

Status run_top(const Endpoint& endpoint, const TopOptions& options);
Status run_import(const Endpoint& endpoint, const ImportOptions& options);
Status run_export(const Endpoint& endpoint, const ExportOptions& options);
Status run_migrate(const Endpoint& endpoint, const MigrateOptions& options);

}  // namespace rankd::rankctl
