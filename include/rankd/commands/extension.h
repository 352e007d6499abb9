#pragma once

#include <string_view>

#include "rankd/commands/command.h"

namespace rankd::commands {

class Info;
struct Invocation;

struct ShutdownOptions {
  enum class Save : uint8_t { kDefault, kYes, kNo };
  Save save = Save::kDefault;
  bool force = false;  // stop even if something refuses
};

// How storage, replication and the like take part in the engine's work. Each is called in the order
// of Engine::add(), and its commands find it with Engine::extension<T>().
class Extension {
 public:
  virtual ~Extension() = default;

  // Asked before each command that may write, and once for a transaction. An error is the reply.
  virtual Status admit_write() { return {}; }
  // Called after each round, before any of its replies is sent, with what the round changed, which
  // is often nothing. While one returns false, replies that may show data are held back.
  virtual bool commit(std::string_view /*unit*/) { return true; }
  // Asked about each later command while commit() returns false. If all say no, it is not held back.
  virtual bool shows_uncommitted(int /*db*/, const Invocation& /*invocation*/) { return false; }

  // Called every few milliseconds, with the monotonic time.
  virtual void tick(Nanos /*now*/) {}
  // Does a slice of background work, after a tick or Engine::request_work(), and then between rounds
  // for as long as it returns true.
  virtual bool work() { return false; }

  // CONFIG SET shows every extension the settings to come, which it may refuse; if none does, it
  // has them put into effect.
  virtual Status check(const config::Settings& /*next*/) { return {}; }
  virtual void configure(const config::Settings& /*next*/) {}

  // Memory that it holds for the time being, which does not count against maxmemory.
  virtual size_t buffer_bytes() const { return 0; }

  virtual void describe(Info& /*info*/) {}
  virtual void session_closed(Session& /*session*/) {}
  // All changes have been offered to commit(). An error keeps the server running, unless forced.
  virtual Status prepare_shutdown(const ShutdownOptions& /*options*/) { return {}; }
};

}  // namespace rankd::commands
