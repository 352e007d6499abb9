// The dispatcher's way with commands that wait: when they run again, and how their waits end.

#include "rankd/engine/engine.h"
#include "rankd/keyspace/database.h"

namespace rankd::engine {
namespace {

// Each answered command costs a system call once the round ends, which no budget sees.
constexpr int kMostRetriesPerTurn = 32;

// A mark is readied only for those who read it.
bool names_mark(Request request) {
  return request.size() > 1 && request[1].find('@') != std::string_view::npos && KeyName(request[1]).mark();
}

}  // namespace

bool Dispatcher::wait_for_keys(Session& session, int db, const Invocation& invocation) {
  const unsigned flags = invocation.command->flags;
  const Tasks& tasks = engine_.waiting().tasks();
  const bool may_be_behind =
      engine_.keyspace().database(db).upkeep().anything_due() || names_mark(invocation.request);
  const bool catches_up = may_be_behind && (flags & kNoCatchUp) == 0;
  if ((!catches_up && tasks.empty()) || !may_wait(session) || runs_task(session)) return false;
  bool waits = false;
  for_each_key(invocation.command->keys, invocation.request, [&](std::string_view key) {
    if (!waits && tasks.reserves({db, key}, (flags & (kWrite | kMayWrite | kLendsKeys)) != 0)) {
      engine_.waiting().wait_for_catch_up(session, {db, std::string(key)});
      waits = true;
    }
    waits = waits || (catches_up && wait_for_key(session, {db, key}));
  });
  return waits;
}

bool Dispatcher::wait_for_key(Session& session, keyspace::Key key) {
  if (!may_wait(session) || engine_.keyspace().catch_up(key, engine_.scheduler().command_budget()))
    return false;
  engine_.waiting().wait_for_catch_up(session, {key.db, std::string(key.name)});
  engine_.scheduler().wake();
  return true;
}

void Dispatcher::serve_blocked() {
  Waiting& waiting = engine_.waiting();
  while (scope_ == nullptr && waiting.any_changed()) {
    const StoredKey key = waiting.take_changed();
    for (uint64_t ticket = 0; Session* const session = waiting.first_blocked_on(key, ticket);) {
      ticket = session->wait->ticket + 1;
      // Once one has found nothing to pop, so would all those behind it. But each reader has its own place.
      const bool is_still_blocked = !retry(*session) && !session->wait->keys.empty();
      if (is_still_blocked && (session->wait->command.list()[0].command->flags & kRead) == 0) break;
    }
  }
}

bool Dispatcher::serve_waiting(Budget& budget) {
  Waiting& waiting = engine_.waiting();
  int retries = 0;
  const auto may_go_on = [&] {
    return !budget.spent() && retries < kMostRetriesPerTurn && !engine_.stopping();
  };
  const auto run_again = [&](Session& session) {
    retry(session);
    serve_blocked();
    ++retries;
    budget.spend(Scheduler::kLongStep);
  };

  // The parked sessions leave half of the turn to the others.
  while (may_go_on() && retries < kMostRetriesPerTurn / 2) {
    Session* const session = waiting.next_parked();
    if (session == nullptr) break;
    run_again(*session);
  }
  for (size_t turns = waiting.count_keys_behind();
       turns > 0 && waiting.count_keys_behind() > 0 && may_go_on(); --turns) {
    const StoredKey key = waiting.next_key_behind();
    const bool caught_up = engine_.keyspace().catch_up({key.first, key.second}, budget);
    budget.spend();
    // The first in line runs even if catching up took the whole budget, or the key could fall behind again.
    for (Session* session = waiting.first_behind(key); caught_up && session != nullptr;) {
      run_again(*session);
      Session* const next = waiting.first_behind(key);
      session = next != session && may_go_on() ? next : nullptr;
    }
  }
  return waiting.any_woken() || waiting.count_keys_behind() > 0;
}

bool Dispatcher::serve_tasks(Budget& budget) {
  Tasks& tasks = engine_.waiting().tasks();
  for (size_t turns = tasks.size(); turns > 0 && !tasks.empty() && !budget.spent() && !engine_.stopping();
       --turns) {
    task_budget_ = &budget;
    retry(tasks.next_turn());
    task_budget_ = nullptr;
    serve_blocked();
    budget.spend();
  }
  // A task that a pause holds back does not keep the loop awake.
  return !tasks.empty() && engine_.node().hold() == node::Hold::kNothing;
}

bool Dispatcher::runs_task(const Session& session) const {
  return scope_ == nullptr && engine_.waiting().tasks().is_running(session);
}

Status Dispatcher::go_on_with_task(Call& call) {
  Budget& budget = task_budget_ != nullptr ? *task_budget_ : engine_.scheduler().command_budget();
  const auto answered = engine_.waiting().tasks().advance(call, budget);
  RANKD_TRY(answered);
  if (!*answered) engine_.waiting().wait_for_turn(call.session);
  return {};
}

// Runs a waiting command again, and says whether its wait is over.
bool Dispatcher::retry(Session& session) {
  const size_t mark = session.reply.mark();
  if (session.life.state() == Session::State::kOpen && !session.protocol && !engine_.stopping()) {
    session.wait->renewed = false;
    session.pushes.hold();
    engine_.rounds().read_clock();
    const Invocation& invocation = session.wait->command.list()[0];
    if (const Status allowed = engine_.rights().check(session, invocation); allowed.ok()) {
      attempt(session, invocation);
    } else {
      reject(session, invocation, allowed.error());
    }
    if (session.wait->renewed) {
      follow_reply(session);
      // It may have hung up before it came to block, and must not be given a pop later.
      if (session.input.ended && session.blocked()) {
        engine_.sessions().close_after_reply(session);
        engine_.sessions().notice(session);
      }
      return false;
    }
  }
  resume(session, mark);
  return true;
}

// Ends a wait whose reply begins at `reply_mark`, and lets the session's later requests run.
void Dispatcher::resume(Session& session, size_t reply_mark) {
  if (session.muting.swallow()) session.reply.rewind(reply_mark);
  engine_.waiting().end(session);
  follow_reply(session);
  engine_.sessions().make_runnable(session);
  engine_.sessions().notice(session);
}

void Dispatcher::time_out(Session& session) {
  if (session.wait->parked) {
    // Only the handler knows what to answer, so it runs once more in the scheduler's next slice.
    engine_.waiting().expire(session);
    return engine_.scheduler().wake();
  }
  const size_t mark = session.reply.mark();
  session.reply.null_array();
  record(session, session.wait->command.list()[0], 0, false);
  resume(session, mark);
}

void Dispatcher::interrupt(Session& session, const Error& error) {
  const size_t mark = session.reply.mark();
  write_error(session, error);
  resume(session, mark);
}

}  // namespace rankd::engine
