#include "subject.h"

#include "support/reply.h"

namespace rankd::model {
namespace {

std::string typed_text(const test::Reply& reply) {
  if (reply.null) return "nil";
  if (reply.type != '*') return reply.type == ':' ? ":" + reply.text : reply.text;
  std::string text = "[";
  for (size_t i = 0; i < reply.elements.size(); ++i)
    text += (i > 0 ? " " : "") + typed_text(reply.elements[i]);
  return text + "]";
}

std::string run_without_settling(test::Harness& harness, const Words& command) {
  test::Client& client = harness.client();
  harness.engine().receive(client.session(), test::encode_request(command));
  harness.node().commit();
  resp::Buffer& output = client.session().reply.buffer();
  std::string bytes(output.bytes());
  output.consume(output.size());
  if (bytes.empty()) bytes = client.send("");  // it was parked

  std::string_view rest = bytes;
  const std::optional<test::Reply> reply = test::Reply::take(rest);
  return reply && rest.empty() ? typed_text(*reply) : "not one reply: " + bytes;
}

}  // namespace

Subject::Subject(Nanos time) {
  replica_.keyspace().follow(true);
  start(to_millis(time));
}

std::string Subject::run(const Words& command) {
  const std::string reply = run_without_settling(*harness_, command);
  return fault_.value_or(reply);
}

std::string Subject::run_on_replica(const Words& command) { return run_without_settling(replica_, command); }

void Subject::finish_work() { harness_->advance(0); }

void Subject::restart(bool from_dump, Nanos time) {
  if (from_dump) {
    harness_->node().commit();  // A snapshot never holds what the log and the replica lack.
    log_.clear();
    const Status dumped = harness_->keyspace().dump([this](std::string_view unit) {
      log_.emplace_back(unit);
      return Status();
    });
    ASSERT_TRUE(dumped.ok());
  }
  start(to_millis(time));
}

void Subject::start(Millis time) {
  harness_ = std::make_unique<test::Harness>("test-clock " + std::to_string(time));
  keyspace::Keyspace& keyspace = harness_->keyspace();
  keyspace.follow(true);
  for (const std::string& unit : log_) {
    const Status replayed = keyspace.replay(unit);
    ASSERT_TRUE(replayed.ok()) << replayed.error().message;
  }
  keyspace.keep_journal(true);
  keyspace.follow(false);
  harness_->node().on_unit([this](std::string_view unit) { commit(unit); });
}

void Subject::commit(std::string_view unit) {
  log_.emplace_back(unit);
  if (const Status replayed = replica_.keyspace().replay(unit); !replayed.ok())
    fault_ = "the replica refused a change: " + replayed.error().message;
}

}  // namespace rankd::model
