#include "simulation/server.h"

#include <stdexcept>

#include "rankd/resp/parser.h"
#include "support/reply.h"

namespace rankd::simulation {

Server::Server(Millis time, const test::Image& image) : Node("test-clock " + std::to_string(time), image) {}

std::string Server::ask(const std::vector<std::string>& command) {
  engine().receive(client().session(), test::encode_request(command));
  node().commit();
  resp::Buffer& output = client().session().reply.buffer();
  const std::string reply(output.bytes());
  output.consume(output.size());
  if (!reply.empty()) return test::reply_text(reply);

  run_rounds_until_idle();
  std::string late_reply = client().read();
  if (late_reply.empty()) throw std::runtime_error(command.front() + " waits, though no work is left");
  return late_reply;
}

std::string Server::ask(std::string_view line) { return ask(resp::split_words(line).value()); }

bool Server::work_one_slice(int64_t steps) {
  Budget budget = Budget::of_steps(steps);
  const bool has_more = keyspace().work(budget);
  node().commit();
  return has_more;
}

size_t Server::finish_work(int64_t steps_per_slice) {
  size_t slices = 1;
  while (work_one_slice(steps_per_slice)) {
    if (++slices > kMostSlices) throw std::runtime_error("background work does not end");
  }
  engine().scheduler().wake();
  run_rounds_until_idle();
  return slices;
}

void Server::run_rounds_until_idle() {
  size_t rounds = 0;
  do {
    if (++rounds > kMostSlices) throw std::runtime_error("the engine does not become idle");
    engine().finish_round();
  } while (engine().busy());
}

}  // namespace rankd::simulation
