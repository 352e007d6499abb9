#include "model/trial.h"

#include <fmt/core.h>

#include <utility>

#include "model/moves/moves.h"
#include "model/moves/text.h"

namespace rankd::model {

Trial::Trial(uint32_t seed, const Scenario& chosen, Subject& subject, Record& record)
    : Dice(seed),
      scenario(chosen),
      world(*this, scenario),
      model(world.calendar, world.start),
      seed_(seed),
      subject_(subject),
      record_(record) {
  subject_.start(world.start);
  connection_ = subject_.connection();
}

void Trial::take_step(size_t step) {
  reseed(uint64_t{seed_} << 32 | (step + 1));
  subject_.begin_step(below(SIZE_MAX));
  notice_recovery();
  if (has_recovered_) check_everything();
  make_move(*this, step);
}

void Trial::finish() {
  reseed(seed_);
  check_everything();
  check_replica();
  restart_somehow(*this);
}

test::Reply Trial::send(const Request& request) {
  Words typed;
  for (const Words& command : request.commands) typed.push_back(as_typed(command));
  last_exchange_ = join(typed, "; ");
  test::Reply reply;
  try {
    reply = subject_.send(request);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("during {}\n{}", last_exchange_, failure.what()));
  }
  notice_recovery();

  const std::string text = typed_text(reply);
  last_exchange_ += " => " + text;
  require(matches(request.expected, text), request.expected);
  if (request.kind == Request::Kind::kRead) {
    record_.tell_in_passing(last_exchange_);
  } else {
    record_.tell(last_exchange_);
  }
  if (reply.type != '-') {
    for (const Words& command : request.commands) record_.coverage().accept(command);
  }
  return reply;
}

// A write that was sent again has another stamp, so a cursor no longer names its row.
void Trial::notice_recovery() {
  if (std::exchange(connection_, subject_.connection()) == subject_.connection()) return;
  has_recovered_ = true;
  watched.reset();
  cursor.reset();
}

void Trial::check(const Words& command, const std::string& expected) {
  const bool is_for_connection =
      command.front() == "WATCH" || command.front() == "MULTI" || command.front() == "EXEC";
  send({is_for_connection ? Request::Kind::kUnrepeatable : Request::Kind::kWrite, {command}, expected});
}

void Trial::check_read(const Words& command, const std::string& expected) {
  send({Request::Kind::kRead, {command}, expected});
}

void Trial::check_transaction(const std::vector<Words>& commands, const Words& expected) {
  check_read({"UNWATCH"}, "OK");
  watched.reset();
  Request request{Request::Kind::kWrite, {{"MULTI"}}, array(expected)};
  request.commands.insert(request.commands.end(), commands.begin(), commands.end());
  request.commands.push_back({"EXEC"});
  send(request);
}

test::Reply Trial::ask_for_reply(const Words& command) {
  return send({Request::Kind::kUnrepeatable, {command}});
}

void Trial::require(bool is_right, const std::string& expected) {
  if (!is_right) throw Failure(fmt::format("{}\nexpected {}", last_exchange_, expected));
}

std::string Trial::latest_message(const std::string& channel) {
  std::string message = subject_.latest_message(channel);
  last_exchange_ = fmt::format("on {} => {}", channel, message);
  record_.tell(last_exchange_);
  return message;
}

void Trial::set_clock(Nanos time) {
  // Only a write stores how far time has got, and a key that has expired unnoticed would come back with the
  // clock. The write goes first, since a crash during it could lose the removal of such a key.
  if (time < model.wall()) {
    log_the_time();
    subject_.finish_work();
  }
  subject_.set_clock(time);
  move_model_to(time);
}

void Trial::leap_to(Nanos time) {
  subject_.leap_to(time);
  move_model_to(time);
}

// The model does not know how far the server's own time has run, so the clock then goes on beyond that.
void Trial::leap_and_return(Nanos distance) {
  subject_.leap_and_return(distance);
  set_clock(model.now() + kHour / 2);
  check_everything();
}

void Trial::move_model_to(Nanos time) {
  model.set_clock(time);
  // NOLINTNEXTLINE(modernize-loop-convert): one state may make another.
  for (size_t i = 0; i < states.size(); ++i) states[i]->pass_time(*this);
}

void Trial::log_the_time() {
  check({"ZADD", "stamped", "1", "m"}, integer(1));
  check({"DEL", "stamped"}, integer(1));
  model.stamp();
}

void Trial::restart_at(Nanos time) {
  subject_.restart_at(time);
  move_model_to(time);
  notice_recovery();
  check_everything();
}

void Trial::check_everything() {
  has_recovered_ = false;
  read_everything(*this);
  // NOLINTNEXTLINE(modernize-loop-convert): one state may make another.
  for (size_t i = 0; i < states.size(); ++i) states[i]->survey(*this);
}

void Trial::check_replica() {
  // A replica learns the time from the log, and the ageing of one remembered write puts nothing there.
  if (scenario.with_corrections) log_the_time();
  subject_.read_from_replica();
  check_everything();
  subject_.read_from_primary();
}

Words Trial::keys() {
  Words names;
  for (const auto& [key, board] : model.boards()) names.push_back(key);
  for (const auto& [key, hash] : model.hashes()) names.push_back(key);
  if (!model.friends().empty()) names.emplace_back("friends");
  for (const auto& each : states) append(names, each->keys());
  return names;
}

}  // namespace rankd::model
