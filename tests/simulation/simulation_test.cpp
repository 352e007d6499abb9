// Every feature at once, under seeded clock jumps, restarts, crashes and failovers.
//
// Two servers get the same commands. The steady one finishes its background work after each, and nothing
// ever happens to it. The primary leaves its work half done, and is crashed and replaced by its replica.
// Their replies must be the same, and so must all that can be read from them, from the replica, and from
// servers started on the primary's log and on its snapshot.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <memory>

#include "simulation/survey.h"
#include "simulation/workload.h"
#include "support/seeds.h"

namespace rankd::simulation {
namespace {

constexpr Millis kMinuteMillis = kMinute / kMillisecond;
constexpr Millis kDayMillis = kDay / kMillisecond;

// Evidence that the runs did what they are meant to.
struct Coverage {
  std::map<Pattern, bool> was_accepted;
  size_t most_slices = 0;
  size_t interruptions_of_work = 0;
};

class Simulation : model::Dice {
 public:
  Simulation(uint32_t seed, Coverage& coverage) : Dice(seed), coverage_(coverage) {
    start_replica({});
    for (const Pattern pattern : opening_patterns()) send_pattern(pattern);
  }

  void step() {
    const size_t roll = below(100);
    if (roll < 80) return send_pattern(pick(everyday_patterns()));
    if (roll < 84) return static_cast<void>(primary_->work_one_slice(choose_slice()));
    if (roll < 90) return move_clock(pick<Millis>({1, kMinuteMillis, 200 * kMinuteMillis, kDayMillis}));
    if (roll < 91) return move_clock_back();
    if (roll < 92) return end_season();
    if (roll < 94) return update_replica();
    if (roll < 95) return save();
    if (roll < 96) return crash(pick<Millis>({0, 0, 4 * kDayMillis}));
    if (roll < 98) return interrupt_end_of_round();
    finish_work(*primary_);
  }

  void expect_all_alike() {
    // A replica learns the time from the log, and the ageing of one remembered write puts nothing there.
    send("ZINCRBY stamped 1 m");
    update_replica();
    const Survey expected = take_survey(steady_);
    expect_alike(expected, *primary_, "the primary");
    update_replica();
    expect_alike(expected, *replica_, "the replica");
    Server from_log(wall_, primary_->files.image());
    expect_alike(expected, from_log, "a server started from the log");
    ASSERT_EQ(from_log.ask("SAVE"), "OK");
    Server from_snapshot(wall_, from_log.files.image());
    expect_alike(expected, from_snapshot, "a server started from a snapshot");
  }

  const std::string& story() const { return story_; }

 private:
  int64_t choose_slice() { return pick<int64_t>({1, 8, 64, 256}); }
  void tell(const std::string& event) { story_ += event.substr(0, 160) + "\n"; }

  void finish_work(Server& server) {
    coverage_.most_slices = std::max(coverage_.most_slices, server.finish_work(choose_slice()));
  }

  void expect_alike(const Survey& expected, Server& server, const char* who) {
    finish_work(server);
    EXPECT_EQ(first_difference(expected, take_survey(server)), "") << who;
  }

  std::string send(const std::string& command) {
    tell(command);
    std::string reply = steady_.ask(command);
    steady_.finish_work(100'000);
    EXPECT_EQ(primary_->ask(command), reply) << command.substr(0, 160);
    return reply;
  }

  void send_pattern(Pattern pattern) {
    const std::string reply = send(fill_in(pattern, *this, latest_));
    coverage_.was_accepted[pattern] |= !reply.starts_with("ERR");
  }

  void set_clock(Millis time) {
    wall_ = time;
    latest_ = std::max(latest_, time);
    const std::string command = fmt::format("CONFIG SET test-clock {}", time);
    send(command);
    replica_->ask(command);
  }

  void move_clock(Millis duration) { set_clock(latest_ + duration); }

  void move_clock_back() {
    // A key that has expired unnoticed would come back, and only a write stores how far time has got.
    finish_work(*primary_);
    send("ZINCRBY stamped 1 m");
    update_replica();
    set_clock(wall_ - pick<Millis>({kMinuteMillis, 2 * kDayMillis}));
  }

  void end_season() { send(fmt::format("LB.SEASON ladder {}", ++season_)); }

  void save() {
    tell("SAVE");
    EXPECT_EQ(primary_->ask("SAVE"), "OK");
  }

  void start_replica(const test::Image& image) {
    replica_ = std::make_unique<Server>(wall_, image);
    ASSERT_EQ(replica_->ask("REPLICAOF primary 1"), "OK");
  }

  void update_replica() {
    tell("the replica catches up");
    finish_work(*primary_);
    if (!wire_) {
      replica_->pass(kMinute);  // It waits a little before it connects again.
      wire_ = std::make_unique<test::Wire>(*replica_, *primary_);
    }
    const auto position = [](Server& server) { return server.persistence.store().lineage().position(); };
    for (int i = 0; i < 100; ++i) {
      wire_->flow();
      primary_->pass(0);
      if (position(*replica_) == position(*primary_)) return;
    }
    ADD_FAILURE() << "the replica does not catch up";
  }

  void crash(Millis time_down) {
    tell("the primary crashes");
    const test::Image image = primary_->files.image();
    wire_.reset();
    if (time_down > 0) move_clock(time_down);
    primary_ = std::make_unique<Server>(wall_, image);
  }

  // The replica has received only some of what the primary's last background work logged.
  void fail_over() {
    finish_work(*primary_);
    wire_->carry(below(2) == 0 ? below(100) : below(5000));
    tell("the replica takes over");
    wire_.reset();
    const test::Image image = primary_->files.image();
    primary_ = std::move(replica_);
    ASSERT_EQ(primary_->ask("REPLICAOF NO ONE"), "OK");
    start_replica(image);
  }

  void interrupt_end_of_round() {
    send_pattern("ZADD duo {crowd}");
    update_replica();
    const bool ends_season = one_in(3);
    ends_season ? end_season() : move_clock(pick<Millis>({1, 1, 3}) * kDayMillis);
    bool has_more = true;
    for (size_t slices = 1 + below(12); slices > 0; --slices)
      has_more = primary_->work_one_slice(choose_slice());
    if (has_more) ++coverage_.interruptions_of_work;
    if (one_in(3)) save();
    // A failover could lose LB.SEASON itself, which is a write like any other.
    ends_season || one_in(2) ? crash(0) : fail_over();
    if (one_in(4)) expect_all_alike();
  }

  Coverage& coverage_;
  Millis wall_ = test::Harness::kStart;
  Millis latest_ = wall_;  // the furthest that the clock has been
  int season_ = 1;
  Server steady_{wall_};
  std::unique_ptr<Server> primary_ = std::make_unique<Server>(wall_);
  std::unique_ptr<Server> replica_;
  std::unique_ptr<test::Wire> wire_;
  std::string story_;
};

TEST(Simulation, AllWorkEndsAndEveryServerAnswersAlike) {
  constexpr uint32_t kSeeds = 3;
  const std::vector<uint32_t> seeds = test::seeds(kSeeds);
  Coverage coverage;
  for (const uint32_t seed : seeds) {
    Simulation simulation(seed, coverage);
    try {
      for (int step = 0; step < 250 && !HasFailure(); ++step) simulation.step();
      if (!HasFailure()) simulation.expect_all_alike();
    } catch (const std::runtime_error& error) {
      ADD_FAILURE() << error.what();
    }
    ASSERT_FALSE(HasFailure()) << "seed " << seed << "\n" << simulation.story();
  }
  EXPECT_GT(coverage.most_slices, 100);
  EXPECT_GT(coverage.interruptions_of_work, 0);
  // The shortened run under a sanitizer is too brief for every command to find something to do.
  if (seeds.size() < kSeeds) return;
  for (const auto& [pattern, was_accepted] : coverage.was_accepted) EXPECT_TRUE(was_accepted) << pattern;
}

}  // namespace
}  // namespace rankd::simulation
