#pragma once

#include <gtest/gtest.h>

#include "rankd/base/text.h"
#include "rankd/keyspace/edits/declarations.h"
#include "rankd/keyspace/edits/edit.h"
#include "rankd/keyspace/edits/key_edits.h"
#include "rankd/keyspace/edits/removals.h"
#include "rankd/keyspace/edits/scores.h"
#include "rankd/keyspace/keyspace.h"
#include "rankd/leaderboard/tokens/tokens.h"

namespace rankd::keyspace {

// A keyspace whose background work is done only when a test asks for it.
class Rig : public testing::Test {
 protected:
  static constexpr Nanos kNoon = 20'000 * kDay + 12 * kHour;

  Rig() { set_time(kNoon); }

  void set_time(Nanos time) {
    clock_.freeze(time);
    keyspace_.tick();
  }

  void create(std::string_view key, std::string_view options) {
    ASSERT_TRUE(declare(*Edit::open(database_, key), *Options::parse(split(options, ' '))).ok());
  }

  void submit(std::string_view key, std::string_view member, std::string_view score,
              std::string_view token = {}) {
    auto edit = Edit::open(database_, key);
    ASSERT_TRUE(
        keyspace::submit(*edit, {member, *edit->schema().parse_score(score), edit->options().mode}).ok());
    if (!token.empty()) {
      database_.commit(
          key, change::SpendToken{leaderboard::Tokens::id(member, token),
                                  leaderboard::start_of_millisecond(edit->now()), edit->options().dedupe});
    }
    edit->finish();
  }

  void fill(std::string_view key, int members) {
    for (int i = 0; i < members; ++i) submit(key, fmt::format("member:{:020}", i), std::to_string(i % 97));
  }

  void view(std::string_view key, std::string_view sources) { ASSERT_TRUE(try_view(key, sources).ok()); }
  Status try_view(std::string_view key, std::string_view sources) {
    const auto names = split(sources, ' ');
    return declare_view(database_, key, {{names.begin(), names.end()}});
  }

  size_t size(std::string_view key) { return database_.read(key)->board().ranked().size(); }

  std::string score(std::string_view key, std::string_view member) {
    const ranking::Board& board = database_.read(key)->board();
    const ranking::Cursor entry = board.find(member);
    return entry ? board.schema().score_text(board.schema().entry(entry).score) : "nil";
  }

  // Returns how many slices it took.
  int finish_work() {
    int slices = 1;
    for (Budget budget = slice(); keyspace_.work(budget); budget = slice()) ++slices;
    return slices;
  }
  // Gives the key one slice, and returns whether it has caught up.
  bool ready(std::string_view name) {
    Budget budget = slice();
    return keyspace_.catch_up({0, name}, budget);
  }
  static Budget slice() { return Budget::of_steps(256); }

  Clock clock_;
  Keyspace keyspace_{clock_};
  Database& database_ = keyspace_.database(0);
};

}  // namespace rankd::keyspace
