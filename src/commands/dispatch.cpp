// The engine's way with one request: admit it, then queue, park or run it.

#include "rankd/base/memory.h"
#include "rankd/commands/engine.h"
#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::commands {
namespace {

// A web page can make a browser send HTTP to a local port, with commands in the body.
bool looks_like_http(std::string_view word) {
  return equals_ignoring_case(word, "post") || equals_ignoring_case(word.substr(0, 5), "host:");
}

Error unknown_command(Request request) {
  constexpr size_t kShownBytes = 128;
  std::string shown;
  for (size_t i = 1; i < request.size() && shown.size() < kShownBytes; ++i) shown += quote(request[i]) + ' ';
  return fail("unknown command {}, with args beginning with: {}", quote(request[0]), shown);
}

}  // namespace

void Engine::dispatch(Session& session, const Invocation& invocation) {
  const bool muted = session.muted > 0;
  const size_t mark = session.reply.mark();
  session.last_command = invocation.row;

  if (const Status admitted = admit(session, invocation); !admitted.ok()) {
    reject(session, invocation, admitted.error());
  } else if (session.transaction && (invocation.row->flags & kNotQueued) == 0) {
    enqueue(session, invocation);
  } else {
    attempt(session, invocation);
    if (session.wait) session.wait->command.add(invocation);
  }

  if (muted && session.muted > 0 && !session.wait) {
    session.reply.rewind(mark);
    --session.muted;
  }
}

Status Engine::admit(const Session& session, const Invocation& invocation) const {
  const Request request = invocation.request;
  if (invocation.row == nullptr) return unknown_command(request);
  const Row& row = *invocation.row;
  if (!row.subcommands.empty() && request.size() > 1) {
    return fail("unknown subcommand {}. Try {} HELP.", quote(request[1]), row.title());
  }
  if (!row.accepts(request.size())) return fail("wrong number of arguments for '{}' command", row.name);
  if (needs_password(session) && (row.flags & kBeforeAuth) == 0) {
    return Error{"Authentication required.", "NOAUTH"};
  }
  if (session.transaction && (row.flags & kNotInMulti) != 0) {
    return fail("Command not allowed inside a transaction");
  }
  if (!session.channels.empty() && !session.reply.resp3() && (row.flags & kWhileSubscribed) == 0) {
    return fail(
        "Can't execute '{}': only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in "
        "this context",
        row.name);
  }
  return {};
}

void Engine::reject(Session& session, const Invocation& invocation, const Error& error) {
  if (looks_like_http(invocation.request[0])) {
    return close_after_reply(session, "it sent HTTP, which may be an attack through a web browser");
  }
  if (invocation.row != nullptr) ++invocation.row->usage.rejected;
  if (session.transaction) session.transaction = Transaction{.aborted = true};
  if (invocation.row == nullptr || invocation.row->name != "exec") return write_error(session, error);

  session.transaction.reset();
  session.watches.clear();
  write_error(session, {"Transaction discarded because of: " + error.message, "EXECABORT"});
}

void Engine::enqueue(Session& session, const Invocation& invocation) {
  Status queued = (invocation.row->flags & kWrite) != 0 ? admit_write(invocation.row->flags, 0) : Status();
  if (queued.ok()) queued = session.transaction->add(invocation, settings_.client_query_buffer_limit);
  if (!queued.ok()) return reject(session, invocation, queued.error());
  session.reply.raw("+QUEUED\r\n");
}

size_t Engine::log_bytes(Request request) {
  // Room for what a change holds besides the request's own text, such as its stamp.
  constexpr size_t kPerWord = 32;
  size_t bytes = 0;
  for (const std::string_view word : request) bytes += word.size() + kPerWord;
  return bytes;
}

Status Engine::admit_write(unsigned flags, size_t bytes) {
  for (Extension* const each : extensions_) RANKD_TRY(each->admit_write());
  if ((flags & kGrows) != 0) RANKD_TRY(admit_growth());
  return keyspace_.reserve(bytes);
}

// Replies have a limit of their own. If they counted here, a client that never reads would stop all writers.
Status Engine::admit_growth() {
  if (settings_.maxmemory == 0 || used_memory() <= settings_.maxmemory + reply_memory_) return {};
  keyspace_.finish_freeing();
  size_t allowed = settings_.maxmemory + reply_memory_;
  for (const Extension* const each : extensions_) allowed += each->buffer_bytes();
  if (used_memory() > allowed) return Error{"command not allowed when used memory > 'maxmemory'.", "OOM"};
  return {};
}

bool Engine::ready(int db, const Invocation& invocation) {
  if (!keyspace_.anything_due(db)) [[likely]]
    return true;
  bool ready = true;
  Budget budget = Budget::of_time(kMillisecond / 3);
  for_each_key(invocation.row->keys, invocation.request, [&](std::string_view key) {
    ready = ready && keyspace_.catch_up({db, key}, budget);
  });
  if (!ready) request_work();
  return ready;
}

// Leaves the session with a reply or a wait.
void Engine::attempt(Session& session, const Invocation& invocation) {
  if (!ready(session.db, invocation) && session.may_wait()) return waiting_.park(session, 0);
  if (const unsigned flags = invocation.row->flags; (flags & kWrite) != 0) {
    const Status admitted = admit_write(flags, log_bytes(invocation.request));
    if (!admitted.ok()) return reject(session, invocation, admitted.error());
  }
  invoke(session, invocation);
}

// EXEC was admitted as a whole, which does for writes that add about as much as their own text. A
// command that copies boards could add any amount, so it is asked about again.
void Engine::invoke_queued(Session& session, const Invocation& invocation) {
  const bool unbounded = (invocation.row->flags & (kGrows | kFast)) == kGrows;
  const Status admitted = unbounded ? admit_growth() : Status();
  if (admitted.ok()) return invoke(session, invocation);
  ++invocation.row->usage.rejected;
  write_error(session, admitted.error());
}

void Engine::invoke(Session& session, const Invocation& invocation) {
  Row& row = *invocation.row;
  const Nanos start = now_;
  const size_t mark = session.reply.mark();
  Call call{{invocation.request, row.first_argument, settings_.max_key_size, settings_.max_member_size},
            session.reply,
            keyspace_,
            settings_,
            session.db,
            session,
            *this};
  const Status status = row.handler(call);
  // One command's end is the next one's start, so each costs one reading of the clock.
  now_ = monotonic_now();
  if (session.wait && session.wait->renewed) return;

  if (!status.ok()) {
    session.reply.rewind(mark);
    write_error(session, status.error());
    ++row.usage.failed;
  }
  if ((row.flags & (kRead | kWrite)) != 0 && may_show_uncommitted(session.db, invocation)) {
    session.shows_data = true;
  }
  ++counters_.commands;
  const Nanos elapsed = now_ - start;
  row.usage.count(elapsed);
  const int64_t slow = settings_.slowlog_log_slower_than;
  if (slow >= 0 && elapsed / kMicrosecond >= slow) log_slow(session, invocation, elapsed);
}

bool Engine::may_show_uncommitted(int db, const Invocation& invocation) const {
  if (committed_) return true;  // until this round's commit, nobody knows
  return std::any_of(extensions_.begin(), extensions_.end(),
                     [&](Extension* each) { return each->shows_uncommitted(db, invocation); });
}

void Engine::write_error(Session& session, const Error& error) {
  session.reply.error(error);
  ++counters_.errors[error.code];
}

void Engine::log_slow(const Session& session, const Invocation& invocation, Nanos elapsed) {
  const Row& row = *invocation.row;
  if ((row.flags & kNotLogged) != 0) return;
  slow_log_.add({.when = clock_.now(),
                 .elapsed = elapsed,
                 .address = session.peer.address,
                 .client_name = session.name},
                invocation.request, row);
  slow_log_.trim(settings_.slowlog_max_len);
}

// Runs a waiting command again, and says whether its wait is over.
bool Engine::retry(Session& session) {
  if (session.state == Session::State::kOpen) {
    const size_t mark = session.reply.mark();
    session.wait->renewed = false;
    now_ = monotonic_now();
    attempt(session, session.wait->command.list()[0]);
    if (session.wait->renewed) return false;
    if (session.muted > 0) {
      session.reply.rewind(mark);
      --session.muted;
    }
  }
  waiting_.end(session);
  make_runnable(session);
  notice(session);
  return true;
}

void Engine::serve_blocked() {
  while (waiting_.any_changed()) {
    const StoredKey key = waiting_.take_changed();
    // Once one has found nothing to pop, so would all those behind it.
    Session* session = waiting_.first_in_line(key);
    while (session != nullptr && retry(*session)) session = waiting_.first_in_line(key);
  }
}

void Engine::time_out(Session& session) {
  session.wait->expired = true;
  retry(session);
}

void Engine::interrupt(Session& session, const Error& error) {
  write_error(session, error);
  waiting_.end(session);
  make_runnable(session);
  notice(session);
}

}  // namespace rankd::commands
