#include "rig.h"

namespace rankd::keyspace {

using Journal = Rig;

TEST_F(Journal, AWriteThatChangesNothingLeavesNoTrace) {
  keyspace_.keep_journal(true);
  submit("board", "a", "1");
  EXPECT_FALSE(keyspace_.take_unit().empty());
  const auto watch = keyspace_.watch({0, "board"});
  submit("board", "a", "1");
  EXPECT_TRUE(keyspace_.take_unit().empty());
  EXPECT_FALSE(watch->changed());
}

TEST_F(Journal, APeriodThatClosedStaysClosedOnReplay) {
  keyspace_.keep_journal(true);
  create("game", "PERIODS day");
  set_time(kNoon + 12 * kHour + 20 * kMinute);
  finish_work();

  set_time(kNoon);
  Keyspace restarted(clock_);
  ASSERT_TRUE(restarted.replay(keyspace_.take_unit()).ok());
  restarted.tick();
  auto edit = Edit::open(restarted.database(0), "game");
  const auto outcome = edit->submit({"a", *edit->schema().parse_score("1"), edit->options().mode, {}, kNoon});
  ASSERT_FALSE(outcome.ok());
  EXPECT_NE(outcome.error().message.find("closed"), std::string::npos);
}

TEST_F(Journal, AFollowerLeavesExpiryToItsPrimary) {
  submit("board", "a", "1");
  set_deadline(database_, "board", to_millis(kNoon + kMinute));
  keyspace_.follow(true);
  set_time(kNoon + kHour);
  finish_work();
  EXPECT_EQ(size("board"), 1);
  keyspace_.follow(false);
  EXPECT_EQ(size("board"), 0);
}

TEST_F(Journal, AChangeThatIsCutShortIsRefused) {
  UnitWriter writer;
  writer.add({3, "board"}, change::SetHidden{"member", true});
  const std::string unit = writer.take();
  EXPECT_EQ(unit,
            "\xff\x03\x05"
            "board\x0e\x06member\x01");
  for (size_t size = unit.find('\x0e') + 1; size < unit.size(); ++size) {
    EXPECT_FALSE(read_unit(unit.substr(0, size), [](Key, const Change&) { return Status(); }).ok()) << size;
  }
}

}  // namespace rankd::keyspace
