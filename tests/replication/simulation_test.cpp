// Three servers with clocks that disagree, under seeded writes, cuts, delays, restarts and promotions.

#include <array>
#include <map>
#include <random>

#include "node.h"
#include "support/seeds.h"

namespace rankd::test {
namespace {

constexpr size_t kNodes = 3;
constexpr Millis kHourMillis = kHour / kMillisecond;

// All that a client could read.
std::string contents(Node& node) {
  std::string text = node.run("DBSIZE") + node.run("LB.PERIODS game day");
  for (const std::string key : {"a", "b", "sum", "game", "game@day:-1", "game@last3h", "game@all"}) {
    text += fmt::format("\n{}: {} {} {}", key, node.run({"LB.TOP", key, "100", "EXACTTIME", "WITHMETA"}),
                        node.run({"LB.HIDDEN", key}), node.run({"PEXPIRETIME", key}));
  }
  return text;
}

class Simulation {
 public:
  explicit Simulation(uint32_t seed) : random_(seed) {
    for (size_t i = 0; i < kNodes; ++i) {
      Machine& machine = machines_[i];
      machine.config = fmt::format("appendonly {}\nrepl-timeout 3\nrepl-backlog-size {}\n",
                                   below(4) == 0 ? "no" : "yes", below(4) == 0 ? 300 : 100'000);
      machine.skew = below(2) == 0 ? 0 : static_cast<Millis>(below(30 * kHourMillis));
      if (i > 0) machine.source = 0;
      boot(machine, {});
    }
  }
  ~Simulation() {
    for (Machine& machine : machines_) machine.wire.reset();
  }

  void step() {
    const size_t index = below(kNodes);
    Machine& machine = machines_[index];
    const size_t choice = below(100);
    if (choice < 35) {
      write(machines_[primary_]);
    } else if (choice < 40) {
      write(machine);  // a replica refuses, and a deposed primary diverges
    } else if (choice < 75) {
      carry(machine, below(2) == 0 ? SIZE_MAX : below(200));
    } else if (choice < 86) {
      pass(static_cast<Nanos>(below(700)) * kMillisecond, static_cast<Millis>(below(2 * kHourMillis)));
    } else if (choice < 89) {
      machine.wire.reset();
    } else if (choice < 91) {
      restart(index);
    } else if (choice < 92) {
      promote(index);
    } else if (choice < 98) {
      if (index != primary_) point(machine, below(5) == 0 ? below(kNodes) : primary_);
    } else {
      machine.node->run(below(2) == 0 ? "SAVE" : "BGSAVE");
    }
    if (below(4) == 0) check_position(machine);
  }

  void expect_convergence() {
    for (size_t i = 0; i < kNodes; ++i) {
      if (i != primary_) point(machines_[i], primary_);
    }
    // Long enough to wait out the delay that follows failed copies.
    for (int second = 0; second < 35; ++second) {
      pass(kSecond, 0);
      for (Machine& machine : machines_) carry(machine, SIZE_MAX);
    }
    Node& primary = *machines_[primary_].node;
    for (Machine& machine : machines_) {
      EXPECT_EQ(contents(*machine.node), contents(primary));
      EXPECT_EQ(machine.node->persistence.store().lineage().position(),
                primary.persistence.store().lineage().position());
    }
    EXPECT_EQ(primary.run("WAIT 2 0"), "2");
  }

  int count(const std::string& field) {
    int total = 0;
    for (Machine& machine : machines_) total += std::stoi(machine.node->field(field));
    return total;
  }

 private:
  struct Machine {
    std::string config;
    Millis skew = 0;
    std::optional<size_t> source;
    std::unique_ptr<Node> node;
    std::unique_ptr<Wire> wire;
  };

  size_t below(size_t limit) { return random_() % limit; }

  void boot(Machine& machine, const Image& image) {
    std::string config = machine.config + fmt::format("test-clock {}\n", time_ + machine.skew);
    config += fmt::format("replica-announce-ip 10.0.0.{}\n", &machine - machines_.data() + 1);
    if (machine.source) config += fmt::format("replicaof node {}\n", *machine.source + 1);
    machine.node = std::make_unique<Node>(config, image);
    machine.node->pass(0);
  }

  void restart(size_t index) {
    Machine& machine = machines_[index];
    const Image image =
        below(2) == 0 ? machine.node->files.image() : machine.node->files.image_after_power_cut();
    for (Machine& each : machines_) {
      if (&each == &machine || each.source == index) each.wire.reset();
    }
    boot(machine, image);
  }

  // The old primary is not told until later.
  void promote(size_t index) {
    Machine& machine = machines_[index];
    ASSERT_EQ(machine.node->run("REPLICAOF NO ONE"), "OK");
    machine.source.reset();
    machine.wire.reset();
    primary_ = index;
  }

  void point(Machine& machine, size_t source) {
    if (machine.source == source) return;
    ASSERT_EQ(machine.node->run({"REPLICAOF", "node", std::to_string(source + 1)}), "OK");
    machine.source = source;
    machine.wire.reset();
  }

  void carry(Machine& machine, size_t most) {
    if (!machine.source) return;
    if (!machine.wire && machine.node->replication.replica()->wants_connection()) {
      machine.wire = std::make_unique<Wire>(*machine.node, *machines_[*machine.source].node);
    }
    if (machine.wire && !machine.wire->carry(most)) machine.wire.reset();
  }

  void pass(Nanos duration, Millis on_the_wall) {
    time_ += on_the_wall;
    for (Machine& machine : machines_) {
      if (on_the_wall > 0) machine.node->set_clock(time_ + machine.skew);
      machine.node->pass(duration);
    }
  }

  void write(Machine& machine) {
    constexpr std::array kCommands = {
        "ZADD {0} {2} {1}",
        "ZINCRBY {0} {2} {1}",
        "ZINCRBY game {2} {1}",
        "LB.SUBMIT {0} {1} {2} MODE ADD ID t{2} META note{2}",
        "LB.SUBMIT game {1} {2} ID t{2}",
        "LB.CREATE game PERIODS day,last3h,all MODE ADD KEEP 1",
        "LB.VIEW sum 2 a game@last3h",
        "LB.HIDE {0} {1}",
        "LB.UNHIDE {0} {1}",
        "ZPOPMAX {0}",
        "ZUNIONSTORE b 2 a game",
        "EXPIRE {0} {2}000",
        "DEL game",
    };
    machine.node->run(fmt::format(fmt::runtime(kCommands[below(kCommands.size())]), "ab"[below(2)],
                                  "vwxyz"[below(5)], 1 + below(9)));
  }

  // A position names one state, on whichever server and whenever it is seen. So histories were never
  // mixed, and no copy was ever shown in part.
  void check_position(Machine& machine) {
    const std::string now = contents(*machine.node);
    const storage::Position position = machine.node->persistence.store().lineage().position();
    const auto [before, added] = seen_.try_emplace({position.history.hex(), position.sequence}, now);
    EXPECT_EQ(now, before->second) << "at record " << position.sequence;
  }

  std::mt19937 random_;
  std::array<Machine, kNodes> machines_;
  size_t primary_ = 0;
  Millis time_ = Harness::kStart;
  std::map<std::pair<std::string, uint64_t>, std::string> seen_;
};

TEST(Simulation, EachReplicaEndsEqualToItsPrimary) {
  int resumed = 0;
  int refused = 0;
  for (const uint32_t seed : seeds(20)) {
    SCOPED_TRACE(seed);
    Simulation simulation(seed);
    for (int step = 0; step < 500 && !HasFailure(); ++step) simulation.step();
    simulation.expect_convergence();
    if (HasFailure()) return;
    resumed += simulation.count("sync_partial_ok");
    refused += simulation.count("sync_partial_err");
  }
  EXPECT_GT(resumed, 0);
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace rankd::test
