#include "rankd/node/replication.h"

#include <utility>

#include "rankd/base/text.h"
#include "rankd/keyspace/database.h"
#include "rankd/node/dumps.h"
#include "rankd/node/node.h"
#include "rankd/node/timekeeper.h"

namespace rankd::node {
namespace {

// How long the backlog is kept with no replica: after a restart, and after the last one has left.
constexpr Nanos kBacklogAfterStart = kMinute;
constexpr Nanos kBacklogAfterUse = kHour;

// Applying a slice of records takes about as long as moving this many entries.
constexpr int64_t kStepsPerSlice = 1024;

}  // namespace

Replication::Replication(config::Settings& settings, const Clock& clock, keyspace::Keyspace& keyspace,
                         Persistence& persistence, RoleNote& role_note, const Observer& observer,
                         replication::Reporter reporter)
    : settings_(settings),
      clock_(clock),
      keyspace_(keyspace),
      persistence_(persistence),
      store_(persistence.store()),
      role_note_(role_note),
      observer_(observer),
      reporter_(std::move(reporter)),
      now_(monotonic_now()),
      failover_(settings, store_, reporter_),
      backlog_needed_at_(now_),
      changes_committed_(keyspace.journal().changes()) {
  // Clients may be back before the replicas, which can resume only if those first writes are kept.
  // A cluster needs the units in any case, to move slots.
  if (store_.sequence() > 0 || settings_.in_cluster()) keep_backlog();
  take_role();
  if (replica_ && role_note_.has_followed_primary()) replica_->distrust_empty_primary();
}

Replication::~Replication() = default;

void Replication::note_role() {
  if (settings_.in_cluster()) return;  // etcd remembers it.
  // Until it has started over, a replica may still be following its former primary.
  const bool follows = !role_changed_ && replica_ && settings_.replicaof &&
                       replica_->state() == replication::Replica::State::kFollowing &&
                       store_.directory().holds_data();
  const Status noted = role_note_.update(follows);
  if (std::exchange(role_noted_, noted.ok()) && !noted.ok())
    reporter_.warn(
        fmt::format("The role cannot be noted, so a restart might undo it: {}", noted.error().message));
}

void Replication::take_role() {
  note_role();
  role_changed_ = false;
  if (const auto& target = settings_.replicaof) {
    if (!replica_) step_down();
    replica_->start_over(failover_.state() == Failover::State::kInProgress);
    if (target->port == 0) {
      replica_->stand_by();
    } else {
      reporter_.note(fmt::format("Now a replica of {} port {}", quote(target->host), target->port));
    }
    primary_->close_all("this server now follows another primary");
  } else if (replica_) {
    // The store starts a history with the first write, and the keyspace's time is past every stamp.
    replica_.reset();
    keyspace_.follow(false);
    keyspace_.tick();
    reporter_.note(fmt::format("Now a primary, from record {}", store_.sequence()));
  }
}

void Replication::step_down() {
  keep_backlog();
  backlog_used_ = true;
  keyspace_.follow(true);
  // Its own clock has run on, and the records that it has missed may be from before a period ended.
  keyspace_.database(0).common().time.reset_to(keyspace_.journal().logged_time());
  replica_.emplace(store_, static_cast<Dataset&>(*this), reporter_, now_);
  bookmarked_ = 0;
  observer_.became_replica();
}

bool Replication::break_link() {
  if (!replica_ || replica_->state() < replication::Replica::State::kCopying) return false;
  replica_->disconnect(fail("CLIENT KILL ended it"));
  observer_.work_arrived();
  return true;
}

void Replication::keep_backlog() {
  backlog_needed_at_ = now_;
  if (primary_) return;
  persistence_.keep_units(true);
  const auto start_copy = [this] {
    return replication::copy_in_slices(store_.lineage(), dump_in_slices(keyspace_));
  };
  primary_.emplace(store_, start_copy, limits(), now_);
}

void Replication::review_backlog() {
  if (settings_.in_cluster()) return;
  if (replica_ || !primary_->followers().empty()) backlog_needed_at_ = now_;
  const bool overflowed = primary_->backlog().bytes().begin() > 0;
  const Nanos unneeded_for = now_ - backlog_needed_at_;
  if (backlog_used_ ? unneeded_for < kBacklogAfterUse : unneeded_for < kBacklogAfterStart && !overflowed)
    return;
  primary_.reset();
  persistence_.keep_units(false);
}

replication::Primary::Limits Replication::limits() const {
  return {settings_.repl_backlog_size, settings_.replica_output_limit, settings_.repl_timeout * kSecond};
}

Status Replication::attach(int64_t id, const replication::Greeting& greeting,
                           std::unique_ptr<replication::Outlet> outlet) {
  // This also keeps servers that follow each other, or themselves, from trading stale copies.
  if (replica_ && (replica_->state() != replication::Replica::State::kFollowing || trading_roles())) {
    return Error{"Can't SYNC while not connected with my master", "NOMASTERLINK"};
  }
  keep_backlog();
  backlog_used_ = true;
  const bool resumes = primary_->attach(id, greeting, time(), std::move(outlet));
  ++(resumes ? resumptions_ : full_copies_);
  if (!resumes && greeting.position.sequence > 0) ++refused_resumptions_;
  reporter_.note(fmt::format("The replica at {} port {} has record {}, and {}", greeting.host, greeting.port,
                             greeting.position.sequence, resumes ? "resumes" : "needs a full copy"));
  return {};
}

void Replication::acknowledge(int64_t id, const replication::Ack& ack) {
  if (primary_) primary_->acknowledge(id, ack);
  observer_.replicas_advanced();
}

void Replication::detach(int64_t id) {
  if (!primary_) return;
  if (const auto found = primary_->followers().find(id); found != primary_->followers().end()) {
    reporter_.note(fmt::format("The replica at {} port {} has left", found->second.host, found->second.port));
    primary_->detach(id);
  }
}

Bookmark Replication::bookmark() {
  if (keyspace_.journal().changes() == changes_committed_) {
    bookmarked_ = store_.sequence();
    return std::make_shared<std::optional<uint64_t>>(bookmarked_);
  }
  if (!open_bookmark_) open_bookmark_ = std::make_shared<std::optional<uint64_t>>();
  return open_bookmark_;
}

size_t Replication::good_replicas() const {
  return primary_ ? primary_->count_heard_within(settings_.min_replicas_max_lag) : 0;
}

Status Replication::admit_write() const {
  if (settings_.replicaof) return Error{"You can't write against a read only replica.", "READONLY"};
  if (settings_.min_replicas_to_write > 0 && settings_.min_replicas_max_lag > 0 &&
      good_replicas() < settings_.min_replicas_to_write) {
    return Error{"Not enough good replicas to write.", "NOREPLICAS"};
  }
  return {};
}

void Replication::replicate() {
  changes_committed_ = keyspace_.journal().changes();
  if (open_bookmark_) {
    *std::exchange(open_bookmark_, nullptr) = bookmarked_ = store_.sequence();
    observer_.replicas_advanced();
  }
  const bool replies_wait = settings_.in_cluster() && settings_.replica_ack;
  if (replies_wait || failover_.state() == Failover::State::kWaiting) bookmarked_ = store_.sequence();
  if (!role_changed_ && failover_.advance(primary(), replica(), now_)) {
    role_note_.keep_role();
    role_changed_ = true;
  }
  if (role_changed_ && (settings_.replicaof || !replica_ || !replica_->awaits_handover())) {
    take_role();
    observer_.work_arrived();
  }
  waits_for_room_ = false;
  if (!primary_) return;
  primary_->set_limits(limits());
  primary_->ask(bookmarked_);
  waits_for_room_ = primary_->pump();
}

void Replication::tick(Nanos now) {
  now_ = now;
  if (replica_) replica_->tick(now, limits().timeout);
  if (replica_ || !role_noted_) note_role();
  if (!primary_) return;
  primary_->tick(now);
  review_backlog();
}

bool Replication::work(Budget& budget) {
  while (replica_ && replica_->work()) {
    budget.spend(kStepsPerSlice);
    if (budget.spent()) return true;
  }
  return false;
}

// A copy or a snapshot may have the time of a primary that had been replaced already.
Status Replication::replay(std::string_view unit) {
  RANKD_TRY(keyspace_.replay(unit));
  if (keyspace_.journal().logged_time() < keyspace_.time())
    return fail("this server's time has run ahead of it");
  return {};
}

Nanos Replication::time() const { return keyspace_.time(); }

bool Replication::empty() const {
  for (int db = 0; db < keyspace::kDatabases; ++db) {
    if (keyspace_.statistics(db).keys > 0) return false;
  }
  return true;
}

storage::Sink Replication::begin_copy() {
  copy_ = std::make_unique<keyspace::Keyspace>(clock_, use_of_keyspace(settings_));
  copy_->follow(true);
  return [this](std::string_view unit) { return copy_->replay(unit); };
}

void Replication::adopt_copy() {
  keyspace_.adopt(std::move(*copy_));
  copy_.reset();
  persistence_.timekeeper().heed_primary();
  start_afresh("this server has taken a fresh copy from its own primary");
}

void Replication::start_afresh(const std::string& reason) {
  bookmarked_ = 0;
  if (!primary_) return;
  primary_->close_all(reason);
  primary_.reset();
  keep_backlog();
}

void Replication::discard_copy() { reclaimer_.retire(std::move(copy_)); }

}  // namespace rankd::node
