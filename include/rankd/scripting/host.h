#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "rankd/base/result.h"

namespace rankd::scripting {

using Texts = std::span<const std::string_view>;

// The levels of redis.log, which have these values in scripts.
enum class Severity : uint8_t { kDebug, kVerbose, kNotice, kWarning };

// The server, as one run of a script sees it. No method may throw or use the interpreter.
class Host {
 public:
  virtual ~Host() = default;

  // Runs a command, and returns its encoded reply, which must last until the next call.
  virtual std::string_view call(Texts request, bool resp3) = 0;
  // Whether the caller's rights allow the command. It is an error if there is no such command.
  virtual Result<bool> may_call(Texts request) = 0;
  // Asked again and again for as long as the script runs, whatever it does. False kills the script.
  virtual bool keep_running() = 0;
  virtual void log(Severity severity, std::string_view text) = 0;
};

}  // namespace rankd::scripting
