#pragma once

#include <optional>

#include "event_stream.h"
#include "rankd/http/service.h"
#include "request_reader.h"

namespace rankd::http {

// HTTP/1.1 on one session: it answers requests in order, and holds the client to its deadlines.
class Connection final : public engine::Protocol {
 public:
  explicit Connection(Service& service) : service_(service), engine_(service.engine_) {}

  size_t receive(engine::Session& session, std::string_view input) override;
  void refuse(resp::Writer& reply, const Error& error) override;
  bool streaming() const override { return stream_ != nullptr; }
  void sweep(engine::Session& session, Nanos now) override;

 private:
  enum class Phase : uint8_t {
    kNew,       // No request has begun yet.
    kReading,   // A request has begun, and has no response yet.
    kIdle,      // It is between requests.
    kDraining,  // The last response is written, and whatever else arrives is thrown away.
  };

  void enter(Phase phase);
  void reject(engine::Session& session, const Error& error);
  void finish(engine::Session& session, Response response);

  Service& service_;
  engine::Engine& engine_;
  Phase phase_ = Phase::kNew;
  Nanos phase_began_ = 0;
  std::optional<RequestReader> reader_;
  int waits_ = 0;  // How often the present request has waited for a key.
  std::unique_ptr<EventStream> stream_;
};

}  // namespace rankd::http
