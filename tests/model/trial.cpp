#include "trial.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "rankd/base/glob.h"

namespace rankd::model {
namespace {

constexpr const char* kKeys[] = {"a", "b", "game", "cup", "sum", "v1", "v2", "v3"};

// Only ? and * are special.
bool reply_matches(const std::string& expected, const std::string& reply) {
  if (expected == reply) return true;
  std::string pattern;
  for (const char letter : expected) pattern += letter == '[' ? std::string("\\[") : std::string(1, letter);
  return glob_match(pattern, reply);
}

Words contents(const std::optional<Board>& board) {
  Words rows;
  for (const Row* row : board ? board->standings() : Standings()) {
    rows.push_back(row->first + " " + board->schema.text(row->second.score));
  }
  return rows;
}

}  // namespace

std::string join(const Words& words, std::string_view separator) {
  return fmt::to_string(fmt::join(words, separator));
}

std::string array(const Words& elements) { return "[" + join(elements, " ") + "]"; }

std::string exact_time_text(Nanos time) {
  return fmt::format("{}.{:06}", time / kMillisecond, time % kMillisecond);
}

Trial::Trial(uint32_t seed, const Scenario& scenario)
    : scenario_(scenario),
      random_(seed),
      // Just before the clocks change in New York or Lord Howe, or a year, quarter or month ends.
      model_{choose_calendar(),
             pick<Nanos>({1772900000, 1793400000, 1775200000, 1798600000, 1743300000}) * kSecond},
      subject_(model_.wall()),
      usual_fields_(choose_fields()),
      kinds_(choose_kinds()),
      distinct_values_(pick<size_t>({2, 5, 5, 1000})) {}

void Trial::run() {
  for (const char* key : {"a", "b", "game", "cup"}) {
    if (!scenario_.with_periods && key[1] != '\0') continue;
    create(key);
    fill(key);
  }
  for (int i = 0; i < scenario_.steps && !failed_; ++i) step();
  check_everything();
  restart();
}

void Trial::step() {
  if (one_in(10)) subject_.do_some_work();
  const std::string key = choose_key_to_write();
  const Value* value = model_.find(key);
  const size_t roll = below(100);
  if (value == nullptr && !one_in(4)) return create(key);
  if (roll < 25) return submit(key);
  if (roll < 26) return fill(key);
  if (roll < 33) return zadd(key, 1 + below(one_in(8) ? scenario_.members : 3));
  if (roll < 39) return zincrby(key);
  if (roll < 43) return zrem(key);
  if (roll < 47) return hide_or_unhide(key);
  if (roll < 49) return set_meta(key);
  if (roll < 51) return remove_range(key);
  if (roll < 52) return alter(key);
  if (roll < 53) return one_in(2) ? delete_or_expire(key) : copy_or_rename();
  if (roll < 60) return move_clock();
  if (roll < 61) return one_in(2) ? restart() : check_everything();
  if (roll < 62) return one_in(2) ? check_replica() : move_clock();
  if (roll < 66) return check_watch();
  if (roll < 68) return read_periods(key);
  if (scenario_.with_derived) {
    const auto view = pick<std::string>({"v1", "v2", "v3"});
    if (roll < 71) return model_.find(view) == nullptr ? make_view(view) : read_whole(view);
    if (roll < 72) return one_in(2) ? delete_or_expire(view) : store_union();
    if (roll < 84) return read_whole(choose_key_to_read());
  }
  read(choose_key_to_read());
}

void Trial::check(const Words& command, const std::string& expected) {
  if (failed_) return;
  const std::string reply = asks_replica_ ? subject_.run_on_replica(command) : subject_.run(command);
  history_.push_back((asks_replica_ ? "replica: " : "") + join(command, " ") + " => " + reply);
  if (reply_matches(expected, reply)) return;
  failed_ = true;
  ADD_FAILURE() << join(history_, "\n") << "\nexpected " << expected;
}

void Trial::move_clock() {
  const Kind kind = pick(kinds_);
  Nanos time = model_.now() + static_cast<Nanos>(below(60'000)) * kMillisecond;
  if (one_in(8)) {
    for (const char* key : kKeys) {
      check({"EXISTS", key}, integer(model_.keys().count(key)));  // so that no expired key can come back
    }
    time -= pick<Nanos>({kMinute, kHour, 2 * kDay});
  } else if (scenario_.with_periods && kind.unit && (*kind.unit <= calendar::Unit::kDay || one_in(6))) {
    const int64_t period = model_.period_at(kind, model_.now()) + (one_in(5) ? 2 + below(4) : 1);
    time = model_.calendar().start(*kind.unit, period) +
           pick<Nanos>({-kMinute, -kMillisecond, 0, 0, kSecond, 15 * kMinute - kMillisecond, 15 * kMinute});
  }
  model_.set_clock(time);
  check({"CONFIG", "SET", "test-clock", std::to_string(to_millis(time))}, "OK");
}

void Trial::restart() {
  if (model_.wall() < model_.now()) {
    // Only writes and period edges are stored, not every reading of the clock.
    check({"ZADD", "stamped", "1", "m"}, integer(1));
    check({"DEL", "stamped"}, integer(1));
    model_.stamp();
  } else if (one_in(2)) {
    model_.set_clock(model_.now() + pick<Nanos>({kSecond, kHour, 2 * kDay}) + kMillisecond);
  }
  const bool from_dump = one_in(2);
  history_.push_back(
      fmt::format("restart from {} at {}", from_dump ? "a dump" : "the log", to_millis(model_.wall())));
  watched_.reset();
  subject_.restart(from_dump, model_.wall());
  check_everything();
}

void Trial::check_everything() {
  for (const auto& [key, value] : model_.keys()) {
    read_whole(key);
    for (const Kind& kind : value.options.kinds) {
      read_whole(key + "@" + kind.name);
      if (kind.is_dated()) read_whole(key + "@" + kind.name + ":-1");
    }
  }
  for (const char* key : kKeys) {
    const Value* value = model_.find(key);
    check({"PEXPIRETIME", key}, value == nullptr ? ":-2"
                                : value->expiry  ? integer(to_millis(*value->expiry))
                                                 : ":-1");
  }
  check({"DBSIZE"}, integer(model_.keys().size()));
}

void Trial::check_replica() {
  subject_.finish_work();
  asks_replica_ = true;
  check_everything();
  asks_replica_ = false;
}

// A watch must notice a change to what its key reads. It may also fire for less.
void Trial::check_watch() {
  if (watched_) {
    const bool has_changed = contents(model_.read(watched_->first)) != watched_->second;
    check({"MULTI"}, "OK");
    check({"EXEC"}, has_changed ? "nil" : "*");
  }
  const std::string key = choose_key_to_read();
  check({"WATCH", key}, "OK");
  watched_.emplace(key, contents(model_.read(key)));
}

}  // namespace rankd::model
