#include "rankd/commands/replication.h"

#include "rankd/commands/engine.h"
#include "rankd/commands/persistence.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::commands {
namespace {

// How long the backlog is kept with no replica: after a restart, and after the last one has left.
constexpr Nanos kBacklogAfterStart = kMinute;
constexpr Nanos kBacklogAfterUse = kHour;

constexpr Nanos kShortestApplyTurn = kMillisecond;
constexpr Nanos kLongestApplyTurn = 20 * kMillisecond;

class SessionOutlet final : public replication::Outlet {
 public:
  SessionOutlet(Engine& engine, Session& session) : engine_(engine), session_(session) {}

  size_t unsent() const override { return session_.reply.buffer().size(); }
  void send(std::string_view bytes) override {
    session_.reply.raw(bytes);
    engine_.notice(session_);
  }
  void close(std::string reason) override { engine_.drop(session_, std::move(reason)); }

 private:
  Engine& engine_;
  Session& session_;
};

}  // namespace

Replication::Replication(Engine& engine, Persistence& persistence, StartCopy start_copy,
                         replication::Reporter reporter)
    : engine_(engine),
      persistence_(persistence),
      store_(persistence.store()),
      start_copy_(std::move(start_copy)),
      reporter_(std::move(reporter)),
      now_(monotonic_now()),
      backlog_needed_at_(now_),
      changes_committed_(engine.keyspace().changes()) {
  // Clients may be back before the replicas, which can resume only if those first writes are kept.
  if (store_.sequence() > 0) keep_backlog();
  take_role();
}

Replication::~Replication() = default;

void Replication::follow(std::optional<config::Primary> primary, bool in_exec) {
  engine_.settings().replicaof = std::move(primary);
  role_changed_ = true;
  if (replica_ || !in_exec) engine_.commit();
}

// The store has every change that this server has made.
void Replication::take_role() {
  role_changed_ = false;
  if (const auto& target = engine_.settings().replicaof) {
    reporter_.note(fmt::format("Now a replica of {} port {}", quote(target->host), target->port));
    if (!replica_) step_down();
    replica_->start_over();
    primary_->close_all("this server now follows another primary");
  } else if (replica_) {
    // The store starts a history with the first write, and the keyspace's time is past every stamp.
    replica_.reset();
    engine_.keyspace().follow(false);
    engine_.keyspace().tick();
    reporter_.note(fmt::format("Now a primary, from record {}", store_.sequence()));
  }
}

void Replication::step_down() {
  keep_backlog();
  backlog_used_ = true;
  engine_.keyspace().follow(true);
  replica_.emplace(store_, static_cast<Dataset&>(*this), reporter_, now_);
  for (auto& [id, session] : engine_.sessions()) {
    if (!session.wait || (session.last_command->flags & kBlocking) == 0) continue;
    engine_.interrupt(
        session,
        {"force unblock from blocking operation, instance state changed (master -> replica?)", "UNBLOCKED"});
  }
}

bool Replication::break_link() {
  if (!replica_ || replica_->state() < replication::Replica::State::kCopying) return false;
  replica_->disconnect(fail("CLIENT KILL ended it"));
  engine_.request_work();
  return true;
}

void Replication::keep_backlog() {
  backlog_needed_at_ = now_;
  if (primary_) return;
  persistence_.keep_units(true);
  const auto start_copy = [this] {
    return start_copy_(store_.lineage(),
                       [this](const storage::Sink& sink) { return engine_.keyspace().dump(sink); });
  };
  primary_.emplace(store_, start_copy, limits(), now_);
}

void Replication::review_backlog() {
  if (replica_ || !primary_->followers().empty()) backlog_needed_at_ = now_;
  const bool overflowed = primary_->backlog().bytes().begin() > 0;
  const Nanos unneeded_for = now_ - backlog_needed_at_;
  if (backlog_used_ ? unneeded_for < kBacklogAfterUse : unneeded_for < kBacklogAfterStart && !overflowed)
    return;
  engine_.commit();
  primary_.reset();
  persistence_.keep_units(false);
}

replication::Primary::Limits Replication::limits() const {
  const config::Settings& settings = engine_.settings();
  return {settings.repl_backlog_size, settings.replica_output_limit, settings.repl_timeout * kSecond};
}

Status Replication::attach(Session& session, const replication::Greeting& greeting) {
  if (session.replica) return fail("this connection is a replica's already");
  engine_.commit();
  // This also keeps servers that follow each other, or themselves, from trading stale copies.
  if (replica_ && replica_->state() != replication::Replica::State::kFollowing) {
    return Error{"Can't SYNC while not connected with my master", "NOMASTERLINK"};
  }
  keep_backlog();
  backlog_used_ = true;
  session.replica = true;
  const bool resumes =
      primary_->attach(session.id, greeting, time(), std::make_unique<SessionOutlet>(engine_, session));
  ++(resumes ? resumptions_ : full_copies_);
  if (!resumes && greeting.position.sequence > 0) ++refused_resumptions_;
  reporter_.note(fmt::format("The replica at {} port {} has record {}, and {}", greeting.host, greeting.port,
                             greeting.position.sequence, resumes ? "resumes" : "needs a full copy"));
  return {};
}

void Replication::acknowledge(const Session& session, const replication::Ack& ack) {
  if (primary_) primary_->acknowledge(session.id, ack);
  if (!waits_.empty()) engine_.wake_parked();
}

void Replication::session_closed(Session& session) {
  waits_.erase(session.id);
  if (!session.replica || !primary_) return;
  if (const auto found = primary_->followers().find(session.id); found != primary_->followers().end()) {
    reporter_.note(fmt::format("The replica at {} port {} has left", found->second.host, found->second.port));
    primary_->detach(session.id);
  }
}

std::optional<size_t> Replication::count_confirming(const Session& session) {
  std::optional<uint64_t>& record = waits_[session.id];
  if (!session.wait || session.in_exec) {
    const bool committed = engine_.keyspace().changes() == changes_committed_;
    record = committed ? std::optional(store_.sequence()) : std::nullopt;
  }
  if (!record) return std::nullopt;
  return primary_ ? primary_->count_holding(*record) : 0;
}

void Replication::place_waits() {
  std::erase_if(waits_, [&](const auto& wait) { return !engine_.sessions().at(wait.first).wait; });
  for (auto& [id, record] : waits_) {
    if (!record) {
      record = store_.sequence();
      engine_.wake_parked();
    }
    if (primary_) primary_->ask(*record);
  }
}

size_t Replication::good_replicas() const {
  return primary_ ? primary_->count_heard_within(engine_.settings().min_replicas_max_lag) : 0;
}

Status Replication::admit_write() {
  const config::Settings& settings = engine_.settings();
  if (settings.replicaof) return Error{"You can't write against a read only replica.", "READONLY"};
  if (settings.min_replicas_to_write > 0 && settings.min_replicas_max_lag > 0 &&
      good_replicas() < settings.min_replicas_to_write) {
    return Error{"Not enough good replicas to write.", "NOREPLICAS"};
  }
  return {};
}

bool Replication::commit(std::string_view /*unit*/) {
  changes_committed_ = engine_.keyspace().changes();
  if (role_changed_) {
    take_role();
    engine_.request_work();
  }
  if (!waits_.empty()) place_waits();
  if (!primary_) return true;
  primary_->set_limits(limits());
  if (!primary_->pump()) return true;
  // A socket that is about to be written to may take everything, and then no event would follow.
  for (const auto& [id, follower] : primary_->followers()) {
    if (engine_.sessions().at(id).noticed) engine_.request_work();
  }
  return true;
}

void Replication::tick(Nanos now) {
  now_ = now;
  if (replica_) replica_->tick(now, limits().timeout);
  if (!primary_) return;
  primary_->tick(now);
  review_backlog();
}

// A replica that is behind takes as long as its clients just did, so that reads cannot starve it.
bool Replication::work() {
  if (!replica_) return false;
  const Nanos start = monotonic_now();
  const Nanos turn = std::clamp(start - behind_since_.value_or(start), kShortestApplyTurn, kLongestApplyTurn);
  behind_since_.reset();
  while (replica_->work()) {
    if (const Nanos now = monotonic_now(); now - start >= turn) {
      behind_since_ = now;
      return true;
    }
  }
  return false;
}

// What waits for a replica is among its session's replies, which the engine leaves out itself.
size_t Replication::buffer_bytes() const { return primary_ ? primary_->backlog().bytes().size() : 0; }

Status Replication::replay(std::string_view unit) { return engine_.keyspace().replay(unit); }

Nanos Replication::time() const { return engine_.keyspace().time(); }

storage::Sink Replication::begin_copy() {
  copy_ = std::make_unique<keyspace::Keyspace>(engine_.clock());
  copy_->follow(true);
  return [this](std::string_view unit) { return copy_->replay(unit); };
}

void Replication::adopt_copy() {
  engine_.keyspace().adopt(std::move(*copy_));
  copy_.reset();
  primary_->close_all("this server has taken a fresh copy from its own primary");
  primary_.reset();
  keep_backlog();
}

void Replication::discard_copy() { reclaimer_.retire(std::move(copy_)); }

}  // namespace rankd::commands
