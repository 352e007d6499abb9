#include "rankd/node/node.h"

#include "rankd/base/memory.h"
#include "rankd/base/text.h"

namespace rankd::node {

Result<keyspace::Defaults> defaults_from(const config::Settings& settings) {
  auto defaults = keyspace::Defaults::make(settings.default_ties);
  RANKD_TRY(defaults);
  for (const config::BoardTemplate& board : settings.boards) {
    const Status added = defaults->add_template(board.words);
    if (!added.ok()) {
      return fail("{}: board {}: {}", board.origin, quote(board.words[0]), added.error().message);
    }
  }
  return defaults;
}

Node::OpenUnit::OpenUnit(Node& node, size_t expected_bytes) : node_(node) {
  if (node_.open_units_++ == 0 && node_.persistence_) node_.persistence_->unit_gate().open(expected_bytes);
}

Node::OpenUnit::~OpenUnit() {
  if (--node_.open_units_ == 0 && node_.persistence_) node_.persistence_->unit_gate().close();
}

Status Node::open(storage::FileSystem& files, storage::Options options) {
  role_note_.emplace(files, settings_);
  Status opened = persistence_.emplace(clock_, keyspace_).open(files, settings_, std::move(options));
  if (!opened.ok()) persistence_.reset();
  return opened;
}

Replication& Node::start_replication(replication::Reporter reporter) {
  RANKD_CHECK(persistence_);
  return replication_.emplace(settings_, clock_, keyspace_, *persistence_, *role_note_, observer_,
                              std::move(reporter));
}

void Node::close() {
  replication_.reset();
  persistence_.reset();
  role_note_.reset();
}

Status Node::configure(const config::Settings& next) {
  auto defaults = defaults_from(next);
  RANKD_TRY(defaults);
  if (persistence_) {
    if (next.appendonly != (persistence_->store().log() != nullptr)) {
      if (open_units_ > 0) return fail("appendonly cannot be changed inside a transaction");
      commit_for_snapshot();
    }
    RANKD_TRY(persistence_->configure(next));
  }
  keyspace_.defaults() = std::move(*defaults);
  keyspace_.limit_growth({});
  if (next.maxmemory != 0) keyspace_.limit_growth([this](size_t bytes) { return admit_growth(bytes); });
  if (next.test_clock) clock_.freeze(*next.test_clock * kMillisecond);
  return {};
}

Status Node::admit_write(size_t bytes, bool grows) {
  if (replication_) RANKD_TRY(replication_->admit_write());
  if (time_stopped_) return fail(Code::kUnavailable, "writes are paused; try again");
  if (grows) RANKD_TRY(admit_growth());
  return keyspace_.journal().reserve(bytes);
}

Status Node::admit_growth(size_t more) {
  if (settings_.maxmemory == 0 || used_memory() + more <= settings_.maxmemory + reply_memory_) return {};
  keyspace_.finish_freeing();
  const size_t backlog = replication_ ? replication_->backlog_bytes() : 0;
  if (used_memory() + more <= settings_.maxmemory + reply_memory_ + backlog) return {};
  return Error{"command not allowed when used memory > 'maxmemory'.", "OOM"};
}

bool Node::commit() {
  if (abandoned_) return false;
  RANKD_CHECK(open_units_ == 0);
  const std::string unit = keyspace_.journal().take_unit();
  committed_ = !persistence_ || persistence_->log(unit);
  if (replication_) replication_->replicate();
  review_hold();
  time_stopped_ = hold_ != Hold::kNothing;
  if (time_stopped_) keyspace_.follow(true);
  if (on_unit_ && !unit.empty()) on_unit_(unit);
  return committed_;
}

void Node::review_hold() {
  const bool trading_roles = writes_held_ || (replication_ && replication_->trading_roles());
  const Hold before =
      std::exchange(hold_, std::max(pause_.hold(), trading_roles ? Hold::kWrites : Hold::kNothing));
  if (hold_ >= before) return;
  if (hold_ == Hold::kNothing) {
    time_stopped_ = false;
    keyspace_.follow(replication_ && replication_->replica() != nullptr);
    keyspace_.tick();
  }
  observer_.hold_eased();
}

// The store must have every change by the time that a snapshot starts. That includes the end of a period
// which no board has met yet: the snapshot loads with that period over, so after a restart nothing would
// record it.
void Node::commit_for_snapshot() {
  for (int db = 0; db < keyspace::kDatabases; ++db) {
    if (keyspace_.anything_due(db)) keyspace_.journal().record_time();
  }
  commit();
}

void Node::tick(Nanos now) {
  pause_.tick(now);
  commit_for_snapshot();  // One may start below.
  if (abandoned_) return;
  if (persistence_) persistence_->tick(now);
  if (replication_) replication_->tick(now);
}

Status Node::save() {
  if (!persistence_) return fail(Code::kUnavailable, "this server has no data directory");
  commit_for_snapshot();
  return persistence_->save();
}

Result<bool> Node::save_in_background(Persistence::Asker asker) {
  if (!persistence_) return fail(Code::kUnavailable, "this server has no data directory");
  // A running snapshot lacks the latest writes, and one of an open unit would hold half of it.
  if (open_units_ > 0 || persistence_->store().snapshots().saving()) {
    persistence_->schedule_save(asker);
    return false;
  }
  commit_for_snapshot();
  RANKD_TRY(persistence_->save_in_background(asker));
  observer_.work_arrived();
  return true;
}

void Node::change_role() {
  RANKD_CHECK(replication_);
  replication_->review_role();
  if (open_units_ == 0) {
    commit();
  } else if (replication_->replica() != nullptr) {
    replication_->replicate();  // A replica has no writes of its own to log first.
    review_hold();
  }
}

Status Node::shut_down(const ShutdownOptions& options) {
  const bool mid_unit = open_units_ > 0;
  RANKD_CHECK(!mid_unit || options.save == ShutdownOptions::Save::kNo);
  if (!mid_unit) commit_for_snapshot();
  if (persistence_) {
    Status safe = options.save == ShutdownOptions::Save::kYes ? persistence_->save() : Status();
    if (safe.ok() && !persistence_->store().settle().ok() && options.save != ShutdownOptions::Save::kNo) {
      safe = persistence_->save();  // A snapshot needs nothing of a broken log.
    }
    if (!safe.ok() && !options.force) return safe;
  }
  stopping_ = true;
  abandoned_ = mid_unit;
  return {};
}

Status Node::health() const {
  const std::optional<Error> trouble = persistence_ ? persistence_->trouble() : std::nullopt;
  return trouble ? Status(Error{trouble->message, "MISCONF"}) : Status();
}

void Node::describe(Info& info) {
  if (persistence_) persistence_->describe(info);
  if (replication_) replication_->describe(info);
}

}  // namespace rankd::node
