#include "model/trial.h"

#include <fmt/core.h>

#include <numeric>

#include "model/moves/moves.h"
#include "model/moves/text.h"
#include "model/subject.h"
#include "rankd/base/glob.h"

namespace rankd::model {
namespace {

// Only ? and * are special.
bool reply_matches(const std::string& expected, const std::string& reply) {
  if (expected == reply) return true;
  std::string pattern;
  for (const char letter : expected) pattern += letter == '[' ? std::string("\\[") : std::string(1, letter);
  return glob_match(pattern, reply);
}

std::string as_typed(Words command) {
  for (std::string& word : command) {
    if (word.empty() || word.find(' ') != std::string::npos) word = fmt::format("\"{}\"", word);
  }
  return join(command, " ");
}

}  // namespace

Trial::Trial(uint32_t seed, const Scenario& chosen, Words& unmet)
    : Dice(seed),
      scenario(chosen),
      world(*this, scenario),
      model(world.calendar, world.start),
      seed_(seed),
      unmet_(unmet),
      subject_(std::make_unique<Subject>(world.start)),
      transcript_{fmt::format("start at {}", to_millis(world.start))} {}

Trial::~Trial() = default;

std::optional<std::string> Trial::run(const std::vector<size_t>& steps) {
  for (const size_t step : steps) {
    if (failed_) break;
    reseed(uint64_t{seed_} << 32 | (step + 1));
    if (one_in(10)) subject_->do_some_work();
    make_move(*this, step);
  }
  reseed(seed_);
  check_everything();
  restart_somehow(*this);
  return failed_ ? std::optional(join(transcript_, "\n")) : std::nullopt;
}

std::string Trial::ask(const Words& command) {
  return asks_replica_ ? subject_->run_on_replica(command) : subject_->run(command);
}

void Trial::check(const Words& command, const std::string& expected) {
  if (failed_) return;
  const std::string reply = ask(command);
  transcript_.push_back((asks_replica_ ? "replica: " : "") + as_typed(command) + " => " + reply);
  std::erase_if(unmet_,
                [&](const std::string& pattern) { return reply_matches(pattern, transcript_.back()); });
  failed_ = !reply_matches(expected, reply);
  if (failed_) transcript_.push_back("expected " + expected);
}

void Trial::check_read(const Words& command, const std::string& expected) {
  check(command, expected);
  if (!failed_) transcript_.pop_back();
}

void Trial::set_clock(Nanos time) {
  model.set_clock(time);
  check({"CONFIG", "SET", "test-clock", millis_text(time)}, "OK");
}

void Trial::log_the_time() {
  check({"ZADD", "stamped", "1", "m"}, integer(1));
  check({"DEL", "stamped"}, integer(1));
  model.stamp();
}

void Trial::restart(bool from_dump) {
  if (failed_) return;
  transcript_.push_back(
      fmt::format("restart from {} at {}", from_dump ? "a dump" : "the log", to_millis(model.wall())));
  watched.reset();
  subject_->restart(from_dump, model.wall());
  check_everything();
}

void Trial::check_everything() {
  if (!failed_) read_everything(*this);
}

void Trial::check_replica() {
  // A replica learns the time from the log, and the ageing of one remembered write puts nothing there.
  if (scenario.with_corrections) log_the_time();
  subject_->finish_work();
  asks_replica_ = true;
  check_everything();
  asks_replica_ = false;
}

std::optional<std::string> find_failure(uint32_t seed, const Scenario& scenario, Words& unmet) {
  std::vector<size_t> steps(scenario.steps);
  std::iota(steps.begin(), steps.end(), 0);
  std::optional<std::string> failure = Trial(seed, scenario, unmet).run(steps);
  if (!failure) return std::nullopt;

  // Leaves out ever shorter runs of steps, from the end backwards, for as long as the trial still fails.
  size_t steps_to_spend = 40 * scenario.steps;
  for (size_t length = steps.size() / 2; length > 0; length /= 2) {
    for (size_t end = steps.size(); end > 0 && steps_to_spend > steps.size(); end -= std::min(end, length)) {
      std::vector<size_t> fewer = steps;
      fewer.erase(fewer.begin() + (end - std::min(end, length)), fewer.begin() + end);
      steps_to_spend -= fewer.size();
      if (std::optional<std::string> shorter = Trial(seed, scenario, unmet).run(fewer)) {
        failure = std::move(shorter);
        steps = std::move(fewer);
      }
    }
  }
  return failure;
}

}  // namespace rankd::model
