// A dump in slices shows the keys as they were when it began. The simulation tries that with every feature.

#include "rankd/keyspace/walk/dump.h"

#include <random>

#include "dump_comparison.h"
#include "rig.h"

namespace rankd::keyspace {
namespace {

constexpr int kLarge = 3000;

class Dumping : public Rig {
 protected:
  void begin(Dump::Selection selection = {}) {
    expected_ = test::dump_at_once(keyspace_);
    units_.clear();
    const auto take = [this](std::string_view unit) {
      units_.emplace_back(unit);
      bytes_ += unit.size();
    };
    dump_.emplace(keyspace_, Dump::Receiver{take, [this] { return is_full_; }}, std::move(selection));
  }
  bool advance(int64_t steps) {
    Budget budget = Budget::of_steps(steps);
    return dump_->advance(budget);
  }
  void expect_as_at_start() {
    is_full_ = false;
    while (advance(100)) {
    }
    dump_.reset();
    EXPECT_EQ(test::first_difference(expected_, units_), "");
  }
  static std::string member(int number) { return fmt::format("member:{:020}", number); }

  test::Units expected_;
  test::Units units_;
  size_t bytes_ = 0;
  bool is_full_ = false;
  std::optional<Dump> dump_;
};

TEST_F(Dumping, InheritsWhatIsRemovedAndReadsNoneOfItOnTheSpot) {
  const std::vector<Change> removals = {change::Drop{}, change::Flush{}, change::Clear{},
                                        change::Rename{3, "other"}, change::EraseRange{{}, 10, kLarge}};
  for (const Change& removal : removals) {
    for (const int64_t steps_before : {0, 500}) {
      fill("board", kLarge);
      submit("board", "ann", "1", "token");
      begin();
      advance(steps_before);
      is_full_ = true;
      const size_t before = bytes_;
      database_.commit("board", removal);
      finish_work();
      submit("board", member(kLarge / 2), "1000", "another");
      keyspace_.database(3).commit("other", change::Drop{});
      EXPECT_EQ(bytes_, before) << removal.index();
      expect_as_at_start();
      database_.commit("board", change::Drop{});
    }
  }
}

TEST_F(Dumping, HasAKeyWaitWhileKeepWouldDropAPeriodOfIt) {
  create("daily", "PERIODS day KEEP 1");
  create("weekly", "PERIODS day,all");
  for (const char* const key : {"daily", "weekly"}) fill(key, kLarge);
  begin();
  set_time(kNoon + 3 * kDay);
  EXPECT_TRUE(ready("weekly"));
  EXPECT_FALSE(ready("daily"));
  finish_work();
  EXPECT_EQ(size("daily@day:-3"), 0);
  expect_as_at_start();
}

// An import gives every seat as decided, and then opens the round by giving one of them again.
TEST_F(Dumping, ShowsARoundAsDecidedIfItIsOpenedLater) {
  create("league", "PERIODS season TIERS low:1:0,high:0:1 COHORT 3");
  for (uint64_t seat = 0; seat < kLarge; ++seat)
    database_.commit("league", change::Seat{1, member(static_cast<int>(seat)), 0, seat, change::Move::kStay});
  begin();
  database_.commit("league", change::Seat{1, member(0), 0, 0, change::Move::kUndecided});
  expect_as_at_start();
}

TEST_F(Dumping, IsDrivenOnByWriters) {
  fill("board", kLarge);
  begin();
  for (int i = 0; i < kLarge / 20; ++i) submit("board", member(i * 20), "5000");
  is_full_ = true;
  EXPECT_FALSE(advance(0));
  expect_as_at_start();
}

TEST_F(Dumping, GivesOnlyTheChosenKeysAndTheTokensOfVanishedOnes) {
  const auto make = [this](const std::string& prefix) {
    fill(prefix + "large", kLarge);
    submit(prefix + "gone", "ann", "1", "token");
    database_.commit(prefix + "gone", change::Drop{.keep_annex = true});
  };
  make("in:");
  const test::Units chosen = test::dump_at_once(keyspace_);
  make("out:");
  keyspace_.database(1).commit("in:elsewhere", change::SetString{"text"});
  Dump::Selection selection{[](Key key) { return key.db == 0 && key.name.starts_with("in:"); }};
  for (const ranking::Index* const names : {&database_.keys().index(), &database_.annexes().names()}) {
    for (ranking::Cursor name = names->first(); name; name.advance()) {
      if (selection.has({0, name.member()})) selection.names.emplace_back(name.member());
    }
  }
  begin(std::move(selection));
  expected_ = chosen;
  UnitWriter time;
  time.add({}, change::Advance{keyspace_.time()});
  expected_.push_back(time.take());

  database_.commit("in:large", change::Rename{0, "out:moved"});
  database_.commit("out:large", change::Rename{0, "in:large"});
  submit("out:moved", member(7), "5000");
  expect_as_at_start();
}

TEST_F(Dumping, ShowsManyKeysAsTheyWereThroughRandomChanges) {
  std::mt19937 random(7);
  const auto change_something = [&] {
    const std::string key = fmt::format("key:{}", random() % 60);
    const std::string other = fmt::format("key:{}", random() % 60);
    const std::string field = fmt::format("{:0300}", random() % 40);
    const Value* const value = database_.keys().peek(key);
    const bool is_hash = value != nullptr ? value->as<HashValue>() != nullptr : random() % 2 == 0;
    const auto choice = random() % 100;
    if (choice < 1) {
      database_.commit(key, change::Drop{});
    } else if (choice < 4 && value != nullptr && !database_.keys().find(other)) {
      database_.commit(key, change::Rename{0, other});
    } else if (choice < 10 && value != nullptr) {
      database_.commit(key, change::Expire{to_millis(kNoon + kDay) + static_cast<Millis>(random() % 100)});
    } else if (is_hash && choice < 30 && value != nullptr) {
      database_.commit(key, change::EraseField{field});
    } else if (is_hash) {
      database_.commit(key, change::SetField{field, other});
    } else {
      submit(key, field, std::to_string(random() % 50), choice < 50 ? std::to_string(random()) : "");
    }
  };
  database_.common().dump_pace = {.most_bytes_at_once = 2000, .steps_per_kept = 1};
  for (int round = 0; round < 10; ++round) {
    for (int i = 0; i < 500; ++i) change_something();
    begin();
    while (advance(5)) {
      for (int i = 0; i < 5; ++i) change_something();
    }
    expect_as_at_start();
  }
}

}  // namespace
}  // namespace rankd::keyspace
