#include "rig.h"

namespace rankd::keyspace {

class Journalling : public Rig {
 protected:
  Journalling() { keyspace_.journal().keep(true); }

  // Puts what the journal rebuilds in place of the data.
  void restart() {
    Keyspace replayed(clock_);
    const Status status = replayed.replay(keyspace_.journal().take_unit());
    ASSERT_TRUE(status.ok()) << status.error().message;
    keyspace_.adopt(std::move(replayed));
    keyspace_.tick();
  }
};

TEST_F(Journalling, AWriteThatChangesNothingLeavesNoTrace) {
  submit("board", "a", "1");
  EXPECT_FALSE(keyspace_.journal().take_unit().empty());
  const auto watch = keyspace_.watch({0, "board"});
  submit("board", "a", "1");
  EXPECT_TRUE(keyspace_.journal().take_unit().empty());
  EXPECT_FALSE(watch->changed());
}

TEST_F(Journalling, APeriodThatClosedStaysClosedOnReplay) {
  create("game", "PERIODS day");
  set_time(kNoon + 12 * kHour + 20 * kMinute);
  finish_work();

  set_time(kNoon);
  restart();
  auto edit = Edit::open(database_, "game");
  const auto outcome =
      keyspace::submit(*edit, {"a", *edit->schema().parse_score("1"), edit->options().mode, {}, kNoon});
  ASSERT_FALSE(outcome.ok());
  EXPECT_NE(outcome.error().message.find("closed"), std::string::npos);
}

TEST_F(Journalling, ARenameOntoTokensThatWereSweptReplays) {
  submit("live", "a", "1", "token");
  auto edit = Edit::open(database_, "live");
  edit->commit(change::Erase{"a"});
  edit->finish();
  set_time(kNoon + kHour);
  finish_work();
  submit("next", "b", "2");
  ASSERT_TRUE(transfer(Transfer::kMove, database_, "next", database_, "live", true).ok());
  restart();
  EXPECT_EQ(score("live", "b"), "2");
}

TEST_F(Journalling, ALongerDedupeRevivesNoTokenOnReplay) {
  create("board", "DEDUPE 1m");
  submit("board", "a", "1", "token");
  set_time(kNoon + 2 * kMinute);
  finish_work();
  auto edit = Edit::open(database_, "board");
  alter(*edit, *edit->options().altered(split("DEDUPE 1h", ' ')));
  restart();
  EXPECT_FALSE(database_.annexes().knows("board", "a", keyspace_.time()));
}

TEST_F(Journalling, AMemberThatLeftAWindowLeavesItsMetadataOnReplay) {
  create("game", "MODE ADD PERIODS last2m");
  submit("game", "a", "1");
  ASSERT_TRUE(set_meta(*Edit::open(database_, "game"), "a", "old").ok());
  set_time(kNoon + 3 * kMinute);
  submit("game", "a", "2");
  restart();
  EXPECT_EQ(score("game", "a"), "2");
  EXPECT_EQ(database_.read("game")->board().meta("a"), nullptr);
}

TEST_F(Journalling, AFollowerLeavesExpiryToItsPrimary) {
  submit("board", "a", "1");
  set_deadline(database_, "board", to_millis(kNoon + kMinute));
  keyspace_.follow(true);
  set_time(kNoon + kHour);
  finish_work();
  EXPECT_EQ(size("board"), 0);
  EXPECT_EQ(database_.keys().index().size(), 1U);
  keyspace_.follow(false);
  finish_work();
  EXPECT_EQ(database_.keys().index().size(), 0U);
}

TEST_F(Journalling, AChangeThatIsCutShortIsRefused) {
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
