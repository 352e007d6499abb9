#include "rankd/rankctl/client/connection.h"

#include <hiredis.h>
#include <sys/time.h>

#include <cerrno>

namespace rankd::rankctl {
namespace {

constexpr timeval kConnectTimeout{.tv_sec = 10};
constexpr timeval kReplyTimeout{.tv_sec = 60};

// Commands leave in batches of this size. The server works on one while the next is made.
constexpr size_t kBatchCommands = 512;
constexpr size_t kBatchBytes = size_t{128} * 1024;

}  // namespace

bool Reply::is_nil() const { return !reply_ || reply_->type == REDIS_REPLY_NIL; }
bool Reply::is_error() const { return reply_ && reply_->type == REDIS_REPLY_ERROR; }
int64_t Reply::integer() const { return reply_ ? reply_->integer : 0; }
size_t Reply::size() const { return reply_ ? reply_->elements : 0; }

std::string_view Reply::text() const {
  return reply_ && reply_->str != nullptr ? std::string_view(reply_->str, reply_->len) : "";
}

Reply Reply::operator[](size_t index) const {
  return index < size() ? Reply({reply_, reply_->element[index]}) : Reply();
}

Connection::Connection(Context context, Endpoint endpoint)
    : context_(std::move(context)), endpoint_(std::move(endpoint)) {}

Result<Connection> Connection::open(const Endpoint& endpoint) {
  Context context(redisConnectWithTimeout(endpoint.host.c_str(), endpoint.port, kConnectTimeout), redisFree);
  if (!context || context->err != 0 || redisSetTimeout(context.get(), kReplyTimeout) != REDIS_OK) {
    return fail("cannot connect to {}: {}", endpoint.address(), context ? context->errstr : "out of memory");
  }
  Connection connection(std::move(context), endpoint);
  RANKD_TRY(connection.log_in());
  if (endpoint.db != 0) RANKD_TRY(connection.call({"SELECT", std::to_string(endpoint.db)}));
  return connection;
}

Status Connection::log_in() {
  if (endpoint_.password.empty() && endpoint_.user.empty()) return {};
  Request command{"AUTH", endpoint_.password};
  if (!endpoint_.user.empty()) command.insert(command.begin() + 1, endpoint_.user);
  bool refused = false;
  bool wrong = false;
  // The server's words are not passed on, since some errors repeat the command's arguments.
  send(command, [&](const Reply& reply) {
    refused = reply.is_error();
    wrong = reply.text().starts_with("WRONGPASS");
  });
  RANKD_TRY(drain());
  if (wrong) return fail("{} refused the login: wrong user or password", endpoint_.address());
  if (refused) return fail("{} refused the login; it may need no password", endpoint_.address());
  return {};
}

void Connection::send(const Request& command, Handler handler) {
  if (failed()) return;
  starts_.clear();
  lengths_.clear();
  for (const std::string_view word : command) {
    starts_.push_back(word.empty() ? "" : word.data());
    lengths_.push_back(word.size());
    unsent_bytes_ += word.size();
  }
  const int count = static_cast<int>(command.size());
  if (redisAppendCommandArgv(context_.get(), count, starts_.data(), lengths_.data()) != REDIS_OK) {
    return note_failure();
  }
  in_flight_.push_back(std::move(handler));
  if (++unsent_commands_ >= kBatchCommands || unsent_bytes_ >= kBatchBytes) exchange(unsent_commands_);
}

Status Connection::drain() {
  if (!failed()) exchange(0);
  if (failure_) return *failure_;
  return {};
}

Result<Reply> Connection::call(const Request& command) {
  Reply answer;
  send(command, [&](const Reply& reply) { answer = reply; });
  RANKD_TRY(drain());
  if (answer.is_error()) return fail("{} refused {}: {}", endpoint_.address(), command[0], answer.text());
  return answer;
}

void Connection::exchange(size_t leave_in_flight) {
  unsent_commands_ = unsent_bytes_ = 0;
  for (int done = 0; done == 0;) {
    if (redisBufferWrite(context_.get(), &done) != REDIS_OK) return note_failure();
  }
  while (in_flight_.size() > leave_in_flight) {
    void* raw = nullptr;
    if (redisGetReply(context_.get(), &raw) != REDIS_OK) return note_failure();
    const Reply reply(std::shared_ptr<redisReply>(static_cast<redisReply*>(raw), freeReplyObject));
    if (in_flight_.front()) in_flight_.front()(reply);
    in_flight_.pop_front();
  }
}

void Connection::note_failure() {
  const bool timed_out = context_->err == REDIS_ERR_IO && errno == EAGAIN;
  failure_ = timed_out ? fail("{} did not answer in {} seconds", endpoint_.address(), kReplyTimeout.tv_sec)
                       : fail("lost the connection to {}: {}", endpoint_.address(), context_->errstr);
  in_flight_.clear();
}

}  // namespace rankd::rankctl
