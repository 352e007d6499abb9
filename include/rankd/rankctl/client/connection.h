#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"
#include "rankd/rankctl/client/endpoint.h"

struct redisContext;
struct redisReply;

namespace rankd::rankctl {

// A RESP2 reply. Asking for a part that it lacks gives nil, 0 or the empty text.
class Reply {
 public:
  Reply() = default;
  explicit Reply(std::shared_ptr<const redisReply> reply) : reply_(std::move(reply)) {}

  bool is_nil() const;
  bool is_error() const;
  std::string_view text() const;
  int64_t integer() const;
  size_t size() const;
  Reply operator[](size_t index) const;

 private:
  std::shared_ptr<const redisReply> reply_;
};

using Request = std::vector<std::string_view>;

// A blocking connection that pipelines. Once it has failed, it sends nothing more and `drain` and
// `call` report that failure.
class Connection {
 public:
  // Gets error replies too, and must not use the connection.
  using Handler = std::function<void(const Reply&)>;

  // Connects, logs in and selects the database.
  static Result<Connection> open(const Endpoint& endpoint);

  // Queues a command. Only so many are in flight, so this may run the handlers of earlier ones.
  void send(const Request& command, Handler handler = {});
  // Waits for every reply. No handler runs after it returns.
  Status drain();
  // Sends a command and waits for its reply; an error reply is an Error.
  Result<Reply> call(const Request& command);

  bool failed() const { return failure_.has_value(); }
  const Endpoint& endpoint() const { return endpoint_; }

 private:
  using Context = std::unique_ptr<redisContext, void (*)(redisContext*)>;

  Connection(Context context, Endpoint endpoint);
  Status log_in();
  void exchange(size_t leave_in_flight);
  void note_failure();

  Context context_;
  Endpoint endpoint_;
  std::deque<Handler> in_flight_;
  size_t unsent_commands_ = 0;
  size_t unsent_bytes_ = 0;
  std::vector<const char*> starts_;
  std::vector<size_t> lengths_;
  std::optional<Error> failure_;
};

}  // namespace rankd::rankctl
