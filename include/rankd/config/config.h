#pragma once

// The ways to read and change Settings. All of them work from one table, and none of their errors
// shows a password.

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"
#include "rankd/config/settings.h"

namespace rankd::config {

// Reads `[config-file] [--name value ...]`, which is argv without the program's name. Flags override
// `environment_password` (RANKD_PASSWORD, or empty), which overrides the file. The caller handles
// --help and --version first.
Result<Settings> load(std::span<const std::string_view> arguments, std::string_view environment_password);

// Applies a config file's text. An error begins with "<file_name>:<line>: ", and the lines before it
// have been applied.
Status read_text(Settings& settings, std::string_view text, std::string_view file_name);

// The part of --help that lists the settings, with their defaults.
std::string help();

struct NamedValue {
  std::string_view name;
  std::string value;
};

// CONFIG GET: each setting whose name matches any of the globs, once.
std::vector<NamedValue> get(const Settings& settings, std::span<const std::string_view> globs);

// A validator sees the settings as they would become, and may refuse them. It is the last step that can fail,
// so it may also put them into effect.
using Validator = std::function<Status(const Settings&)>;

// CONFIG SET: takes names and values in turn, and applies all or none. Errors are worded as Redis's.
Status set(Settings& settings, std::span<const std::string_view> names_and_values,
           const Validator& validate = {});

// CONFIG REWRITE: brings the config file in line with the settings, keeping its comments, its order and
// its permissions. The file is replaced whole or not at all.
Status rewrite(const Settings& settings);

// Refuses text that is neither a host name nor an address, as the settings do. Empty text is accepted.
Status check_host(std::string_view text);

// Whether the value of the setting with this name must be kept out of logs.
bool is_secret(std::string_view name);

}  // namespace rankd::config
