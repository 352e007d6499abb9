#pragma once

#include "rankd/engine/engine.h"
#include "rankd/http/message.h"
#include "rankd/push/top_lists.h"

namespace rankd::http {

// Sends a top list to one session as server-sent events, for as long as it may see the board.
class EventStream final : public push::TopLists::Listener {
 public:
  EventStream(engine::Engine& engine, engine::Session& session, Response::Stream stream)
      : Listener(&session), engine_(engine), recipient_(session), stream_(std::move(stream)) {}

  // Ends a stream that is no longer allowed, and shows that a quiet one is alive.
  void sweep(Nanos now);

 private:
  void send(const push::TopList& list) override;
  // Returns whether it may see metadata, or nothing after ending the session.
  std::optional<bool> check_rights();

  engine::Engine& engine_;
  engine::Session& recipient_;
  Response::Stream stream_;
  Nanos last_write_ = engine_.now();
};

}  // namespace rankd::http
