#include "rankd/commands/engine.h"

#include <random>

#include "rankd/base/memory.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::commands {
namespace {

std::string make_run_id() {
  std::random_device random;
  std::string id;
  while (id.size() < 40) id += fmt::format("{:08x}", random());
  return id;
}

Result<keyspace::Defaults> defaults_from(const config::Settings& settings) {
  auto defaults = keyspace::Defaults::make(settings.default_ties);
  RANKD_TRY(defaults);
  for (const config::BoardTemplate& board : settings.boards) {
    const Status added = defaults->add_template(board.words);
    if (!added.ok())
      return fail("{}: board {}: {}", board.origin, quote(board.words[0]), added.error().message);
  }
  return defaults;
}

}  // namespace

Engine::Engine(config::Settings& settings, Clock& clock, keyspace::Keyspace& keyspace,
               std::vector<Family> families)
    : settings_(settings),
      clock_(clock),
      keyspace_(keyspace),
      table_(std::move(families)),
      waiting_(keyspace),
      run_id_(make_run_id()),
      started_(monotonic_now()),
      now_(started_),
      last_sweep_(started_) {}

Status Engine::configure(const config::Settings& next) {
  auto defaults = defaults_from(next);
  RANKD_TRY(defaults);
  for (Extension* const each : extensions_) RANKD_TRY(each->check(next));

  keyspace_.defaults() = std::move(*defaults);
  if (next.test_clock) clock_.freeze(*next.test_clock * kMillisecond);
  slow_log_.trim(next.slowlog_max_len);
  for (Extension* const each : extensions_) each->configure(next);
  return {};
}

Result<Session*> Engine::open(Peer peer) {
  if (sessions_.size() >= settings_.maxclients) {
    ++counters_.rejected_connections;
    return fail("max number of clients reached");
  }
  if (settings_.protected_mode && settings_.requirepass.empty() && !peer.on_this_machine) {
    ++counters_.rejected_connections;
    return Error{
        "rankd is running in protected mode: it has no password, so it serves only loopback and unixsocket "
        "clients. Set a password with the RANKD_PASSWORD environment variable or the requirepass setting. "
        "Or, if everyone who can reach this port is trusted, start it with --protected-mode no.",
        "DENIED"};
  }
  ++counters_.connections;
  Session& session = sessions_[next_session_id_];
  session.id = next_session_id_++;
  session.peer = std::move(peer);
  session.reply.buffer().count_in(reply_memory_);
  session.authenticated = settings_.requirepass.empty();
  session.opened = session.last_active = now_;
  return &session;
}

void Engine::end_input(Session& session) {
  session.input_ended = true;
  settle(session);
}

void Engine::close(Session& session) {
  for (Extension* const each : extensions_) each->session_closed(session);
  waiting_.end(session);
  channels_.unsubscribe_all(session);
  if (session.runnable) std::erase(runnable_, &session);
  if (session.noticed) std::erase(noticed_, &session);
  sessions_.erase(session.id);
}

size_t Engine::output_limit(const Session& session) const {
  if (needs_password(session)) return std::min(settings_.client_output_limit, config::kMiB);
  if (session.replica) return settings_.replica_output_limit;
  return session.channels.empty() ? settings_.client_output_limit : settings_.pubsub_output_limit;
}

void Engine::notice(Session& session) {
  if (!std::exchange(session.noticed, true)) noticed_.push_back(&session);
  session.reply.set_limit(output_limit(session));
  if (session.reply.overflowed() && session.state != Session::State::kDropped) {
    ++counters_.output_limit_disconnections;
    drop(session, "its unread replies passed client-output-buffer-limit, or memory ran out");
  }
}

void Engine::close_after_reply(Session& session, std::string reason) {
  if (session.state != Session::State::kOpen) return;
  session.state = Session::State::kClosing;
  session.close_reason = std::move(reason);
  notice(session);
}

void Engine::drop(Session& session, std::string reason) {
  if (session.state == Session::State::kDropped) return;
  session.state = Session::State::kDropped;
  session.close_reason = std::move(reason);
  notice(session);
}

void Engine::make_runnable(Session& session) {
  if (!std::exchange(session.runnable, true)) runnable_.push_back(&session);
}

// Follows each stretch of a session's commands.
void Engine::settle(Session& session) {
  session.last_active = now_;
  // A client that has hung up still has the commands that it sent run, but must not be given a pop.
  if (session.input_ended && !session.runnable &&
      (!session.wait || (session.last_command->flags & kBlocking) != 0)) {
    close_after_reply(session);
  }
  notice(session);
}

void Engine::give_turns() {
  const size_t count = runnable_.size();
  for (size_t i = 0; i < count; ++i) {
    Session& session = *runnable_[i];
    session.runnable = false;
    run_input(session);
  }
  runnable_.erase(runnable_.begin(), runnable_.begin() + static_cast<ptrdiff_t>(count));
}

void Engine::work() {
  work_waits_ = false;
  Budget budget = Budget::of_time(kMillisecond / 3);
  bool more = keyspace_.work(budget);
  for (Extension* const each : extensions_) more = each->work() || more;
  if (more) work_waits_ = true;
  wake_parked();
}

std::span<Session* const> Engine::finish_round() {
  if (!stopping_) {
    if (work_waits_) work();
    if (std::exchange(parked_woken_, false)) {
      for (Session* const session : waiting_.parked()) {
        // One that ran before it may have ended its wait.
        if (session->wait) retry(*session);
      }
    }
    serve_blocked();
    give_turns();
  }
  const bool committed = commit();

  finished_.clear();
  std::erase_if(noticed_, [&](Session* session) {
    if (!committed && session->shows_data && session->state != Session::State::kDropped) return false;
    session->noticed = session->shows_data = false;
    finished_.push_back(session);
    return true;
  });
  return finished_;
}

bool Engine::commit() {
  const std::string unit = keyspace_.take_unit();
  committed_ = true;
  for (Extension* const each : extensions_) committed_ = each->commit(unit) && committed_;
  return committed_;
}

void Engine::tick(Nanos now) {
  now_ = now;
  keyspace_.tick();
  request_work();
  if (now - last_sweep_ >= kSecond) sweep();
  while (Session* const session = waiting_.first_overdue(now)) time_out(*session);
  for (Extension* const each : extensions_) each->tick(now);
  counters_.peak_memory = std::max(counters_.peak_memory, used_memory());
}

// Once a second: samples the rate of commands, and deals with idle clients.
void Engine::sweep() {
  const uint64_t commands =
      counters_.commands - std::exchange(counters_.commands_at_sample, counters_.commands);
  counters_.commands_per_second = commands * kSecond / (now_ - std::exchange(last_sweep_, now_));

  for (auto& [id, session] : sessions_) {
    const int64_t idle_seconds = (now_ - session.last_active) / kSecond;
    if (idle_seconds <= 0) continue;
    session.input.shrink(0);
    session.reply.buffer().shrink(0);
    const bool exempt = session.replica || session.wait || !session.channels.empty();
    if (settings_.timeout > 0 && idle_seconds >= settings_.timeout && !exempt) drop(session);
  }
}

Status Engine::shut_down(const ShutdownOptions& options) {
  commit();
  for (Extension* const each : extensions_) {
    Status prepared = each->prepare_shutdown(options);
    if (!prepared.ok() && !options.force) return prepared;
  }
  stopping_ = true;
  return {};
}

}  // namespace rankd::commands
