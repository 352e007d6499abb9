#pragma once

// One seeded run. Each move makes up a command, works out the reply from the naive keyspace, and checks
// the real one against it.
//
// The exact nanosecond of a stamp is not specified, only the order of stamps. So the clock stands on
// whole milliseconds, stamps fall just behind them, and event times stay clear of that stretch.

#include <random>

#include "naive_keyspace.h"
#include "subject.h"

namespace rankd::model {

struct Scenario {
  int steps;
  size_t members;
  bool with_periods = false;
  bool with_derived = false;  // windows and views; without them, there are scores that overflow
};

class Trial {
 public:
  Trial(uint32_t seed, const Scenario& scenario);

  // Stops at the first wrong reply, and fails the test with the commands that led to it.
  void run();

 private:
  struct RowOptions {
    std::string style = "STRICT";
    bool exact_time = false;
    bool with_meta = false;
  };

  struct Cursor {
    Row row;
    std::string time;  // as the server gave it
    std::vector<Field> fields;
  };

  struct Write {
    std::string member;
    Score score;
    Mode mode;
    Nanos time;
    std::optional<std::string> meta;
    std::string condition;  // NX, XX, GT, LT or none
  };

  // trial.cpp
  void step();
  // In `expected`, ? is any character and * any text. An error is matched by "ERR*word*".
  void check(const Words& command, const std::string& expected);
  void move_clock();
  void restart();
  void check_everything();
  void check_replica();
  void check_watch();

  // choices.cpp
  size_t below(size_t limit) { return random_() % limit; }
  bool one_in(size_t odds) { return below(odds) == 0; }
  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }
  calendar::Calendar choose_calendar();
  std::vector<Field> choose_fields();
  std::vector<Kind> choose_kinds();
  Mode choose_mode(const Schema& schema);
  Options choose_options(bool with_periods);
  Score choose_score(const Schema& schema);
  std::string choose_member();
  Nanos choose_event_time(const Value& value);
  std::string choose_key_to_write();
  std::string choose_key_to_read();
  RowOptions choose_row_options(Words& command);
  Union choose_union(Words& command);

  // writes.cpp
  Value& value_to_write(const std::string& key);
  bool passes(const Value& value, size_t kind, const Write& write) const;
  bool apply(Value& value, const Write& write) const;
  void fill(const std::string& key);
  void submit(const std::string& key);
  void zadd(const std::string& key, size_t count);
  void zincrby(const std::string& key);
  void zrem(const std::string& key);
  void hide_or_unhide(const std::string& key);
  void set_meta(const std::string& key);
  void remove_range(const std::string& key);

  // keys.cpp
  void create(const std::string& key);
  void alter(const std::string& key);
  void make_view(const std::string& key);
  void store_union();
  void delete_or_expire(const std::string& key);
  void copy_or_rename();

  // reads.cpp
  static std::string row_text(const Schema& schema, const Row& row, const std::string& rank,
                              const RowOptions& options, const std::string& fifth = "");
  static std::string rank_text(const Board& board, const std::string& member, const std::string& style);
  void check_rows(Words command, const Board& board, const Standings& all, const std::vector<size_t>& places);
  void read(const std::string& key);
  void read_whole(const std::string& key);
  void read_member(const std::string& key, const Board& board);
  void read_top(const std::string& key, const Board& board);
  void read_around(const std::string& key, const Board& board);
  void read_among(const std::string& key, const Board& board);
  void read_between(const std::string& key, const Board& board);
  void read_rank_of(const std::string& key, const Board& board);
  void read_by_score(const std::string& key, const Board& board);
  void read_periods(const std::string& key);

  Scenario scenario_;
  std::mt19937_64 random_;
  Words calendar_options_;
  NaiveKeyspace model_;
  Subject subject_;
  // Most boards share these, so that they can stand in for each other as a view's sources.
  std::vector<Field> usual_fields_;
  std::vector<Kind> kinds_;
  size_t distinct_values_;
  std::optional<Cursor> cursor_;
  std::optional<std::pair<std::string, Words>> watched_;  // a key, and what it held
  bool asks_replica_ = false;
  Words history_;
  bool failed_ = false;
};

// The forms in which Subject gives replies.
inline std::string integer(size_t value) { return ":" + std::to_string(value); }
std::string array(const Words& elements);

std::string join(const Words& words, std::string_view separator);
std::string exact_time_text(Nanos time);

}  // namespace rankd::model
