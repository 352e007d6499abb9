// Which changes a watch notices, and which it does not.

#include "rig.h"

namespace rankd::keyspace {

using Watching = Rig;

TEST_F(Watching, APartNoticesTheExpiryAndOptionsOfItsKey) {
  create("game", "PERIODS day,all");
  submit("game", "a", "1");
  const auto expiry = keyspace_.watch({0, "game@day"});
  set_deadline(database_, "game", to_millis(kNoon + kDay));
  EXPECT_TRUE(expiry->changed());

  const auto options = keyspace_.watch({0, "game@day:-1"});
  submit("game", "b", "1");
  EXPECT_FALSE(options->changed());
  auto edit = Edit::open(database_, "game");
  alter(*edit, *edit->options().altered(split("KEEP 9", ' ')));
  EXPECT_TRUE(options->changed());
}

TEST_F(Watching, AKeyOfItsOwnIgnoresTheKeyBeforeItsAtSign) {
  submit("ann", "a", "1");
  const auto watch = keyspace_.watch({0, "ann@example.com"});
  set_deadline(database_, "ann", to_millis(kNoon + kDay));
  EXPECT_FALSE(watch->changed());
}

TEST_F(Watching, ATopListIgnoresWritesBelowIt) {
  for (const std::string_view direction : {"desc", "asc"}) {
    const std::string key(direction);
    const auto score = [&](int better) { return std::to_string(direction == "desc" ? better : -better); };
    create(key, "FIELDS n:int:" + key);
    for (int i = 0; i < 10; ++i) submit(key, std::to_string(i), score(i));
    int fired = 0;
    const auto watch = std::make_unique<TopWatch>(database_, key, 3, [&] { ++fired; });
    submit(key, "0", score(6));
    submit(key, "late", score(7));
    EXPECT_EQ(fired, 0);
    submit(key, "0", score(8));
    EXPECT_EQ(fired, 1);
    watch->rearm();
    submit(key, "9", score(1));
    EXPECT_EQ(fired, 2);
  }
}

TEST_F(Watching, ClosingIsAnnouncedOnceWhenGraceEnds) {
  std::vector<std::string> closed;
  keyspace_.observers().on_final([&](Key, std::string_view key) { closed.emplace_back(key); });
  create("game", "PERIODS day GRACE 1h");
  create("cup", fmt::format("CLOSES {} GRACE 0s", to_millis(kNoon + kHour)));
  for (const Nanos later : {kHour - 1, 12 * kHour}) {
    set_time(kNoon + later);
    finish_work();
  }
  EXPECT_EQ(closed, std::vector<std::string>{"cup"});
  for (const Nanos later : {13 * kHour, 14 * kHour}) {
    set_time(kNoon + later);
    finish_work();
  }
  EXPECT_EQ(closed, (std::vector<std::string>{"cup", "game@day:2024-10-04"}));
  keyspace_.observers().on_final({});
}

}  // namespace rankd::keyspace
