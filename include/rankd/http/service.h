#pragma once

#include <memory>
#include <optional>

#include "rankd/engine/engine.h"
#include "rankd/http/message.h"
#include "rankd/push/top_lists.h"

namespace rankd::http {

// The HTTP API and the console, without their sockets. An HTTP client is a session of the engine like any
// other, so its replies wait for the log, and it counts against the same limits:
//
//   bytes  ->  Connection  ->  Request  ->  answer(): route, admission, handler  ->  commands
class Service {
 public:
  // Both must outlast the service, and the service must outlast its sessions.
  Service(engine::Engine& engine, push::TopLists& lists) : engine_(engine), lists_(lists) {}

  // The protocol for a newcomer's session.
  std::unique_ptr<engine::Protocol> make_protocol();

 private:
  friend class Connection;

  // Returns nothing if the session now waits for a key to catch up, which it does only if `may_wait`.
  std::optional<Response> answer(engine::Session& session, const Request& request, bool may_wait);

  engine::Engine& engine_;
  push::TopLists& lists_;
  resp::Writer replies_;  // The commands of all requests write here, so that its memory is used again.
};

}  // namespace rankd::http
