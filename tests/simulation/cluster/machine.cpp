#include "simulation/cluster/machine.h"

#include <fmt/format.h>

#include "model/subject.h"
#include "persistence/durable.h"
#include "support/harness.h"

namespace rankd::simulation {
namespace {

using Durability = Machine::Durability;

Durability choose_durability(model::Dice& dice) {
  if (dice.one_in(10)) return Durability::kNoLog;
  return dice.pick<Durability>({Durability::kAlways, Durability::kAlways, Durability::kEverySecond,
                                Durability::kEverySecond, Durability::kLeftToKernel});
}

std::string choose_settings(model::Dice& dice, Durability durability) {
  const std::vector<std::string> policies = {"appendfsync always", "appendfsync everysec", "appendfsync no",
                                             "appendonly no"};
  std::string settings = policies[static_cast<size_t>(durability)];
  if (dice.one_in(2)) settings += "\nauto-aof-rewrite-min-size 8kb";
  if (dice.one_in(4)) settings += "\nrepl-backlog-size 300";
  // The clock moves by hours at a time, which would otherwise end every link.
  if (!dice.one_in(4)) settings += "\nrepl-timeout 1000000000";
  return settings;
}

}  // namespace

Machine::Machine(size_t number, Universe& universe, model::Dice& dice)
    : number_(number),
      universe_(universe),
      dice_(dice),
      durability_(choose_durability(dice)),
      settings_(choose_settings(dice, durability_)),
      disk_(std::make_unique<storage::MemoryFileSystem>(test::Image(), dice.below(SIZE_MAX))) {}

void Machine::start() {
  std::string config = fmt::format("{}\nreplica-announce-ip {}\n", settings_, address());
  if (source != nullptr) config += fmt::format("replicaof {} 6379\n", source->address());
  universe_.show_wall_time(wall);
  process_ = std::make_unique<Process>(universe_, wall, config, *disk_);
}

void Machine::stop(Ending ending) {
  // After a mere crash, what was not synced is still at the mercy of a later power cut. But a call that
  // failed also stands for one that the crash cut short, and that loses nothing.
  std::optional<test::Image> image;
  if (ending == Ending::kPowerCut) {
    image = disk_->image_after_power_cut();
  } else if (disk_->failures() > 0) {
    image = disk_->image();
  }
  disk_->fail_from_now();  // A process that is killed does not tidy up.
  process_.reset();
  if (image) disk_ = std::make_unique<storage::MemoryFileSystem>(*image, dice_.below(SIZE_MAX));
  mend_disk();
  // Its operator names the role for each start.
  (void)disk_->remove("rankd.role");
}

std::string Machine::tell(const std::vector<std::string>& command) {
  Connection connection(*process_);
  connection.write(test::encode_request(command));
  return test::reply_text(connection.foresee());
}

void Machine::mend_disk() {
  constexpr int kMostRetries = 30;
  disk_->heal();
  disk_->set_capacity(UINT64_MAX);
  disk_->set_max_file_size(UINT64_MAX);
  for (int retries = 0; process_ && !process_->can_log(); ++retries) {
    if (retries == kMostRetries) throw model::Failure(name() + " refuses writes, though its disk is mended");
    process_->tick_after(5 * kSecond);
  }
}

void Machine::let_disk_catch_up() {
  // The thread that syncs does one job for each tick, and only then does the server learn of a failure.
  constexpr int kTicks = 20;
  for (int ticks = 0; ticks < kTicks; ++ticks) {
    mend_disk();
    process_->tick_after(100 * kMillisecond);
  }
  if (durability_ == Durability::kNoLog) {
    // The snapshot of a large board may still be under way, and SAVE is refused until it is done.
    constexpr int kMostWaits = 1000;
    for (int waits = 0; tell({"SAVE"}) != "OK"; ++waits) {
      if (waits == kMostWaits) throw model::Failure("SAVE => " + tell({"SAVE"}));
      process_->tick_after(100 * kMillisecond);
    }
  }
  // The note of the time is left to the kernel under every setting.
  const auto names = disk_->list();
  for (const std::string& name : *names) {
    if (durability_ == Durability::kLeftToKernel || name == "rankd.clock")
      RANKD_CHECK_OK((*disk_->open(name, storage::FileSystem::Mode::kWrite))->sync());
  }
}

bool Machine::keeps_all_through(Ending ending) const {
  return durability_ == Durability::kAlways ||
         (ending == Ending::kCrash && durability_ != Durability::kNoLog);
}

}  // namespace rankd::simulation
