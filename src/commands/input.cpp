// The engine's way from a session's bytes to its requests, which are parsed a batch ahead.

#include "prefetch.h"
#include "rankd/commands/engine.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::commands {
namespace {

constexpr size_t kBatchRequests = 32;
// How long one client's pipeline runs before the others get their turn.
constexpr Nanos kClientTurn = kMillisecond;
constexpr size_t kKeptWords = 16'384;
constexpr size_t kKeptInputBytes = 256 * config::kKiB;

resp::Limits request_limits(const config::Settings& settings, bool unauthenticated) {
  return {
      .argument_bytes =
          unauthenticated ? settings.max_argument_size_before_auth : settings.proto_max_bulk_len,
      .arguments = unauthenticated ? settings.max_arguments_before_auth : settings.max_arguments,
      .request_bytes = settings.client_query_buffer_limit,
      .inline_bytes = settings.max_inline_size,
      .unauthenticated = unauthenticated,
  };
}

}  // namespace

void Engine::receive(Session& session, std::string_view bytes) {
  counters_.input_bytes += bytes.size();
  // Usually whole requests arrive, and they run where they lie.
  const bool in_place = session.input.empty();
  if (in_place) bytes.remove_prefix(run_requests(session, bytes));
  if (!bytes.empty() && session.state == Session::State::kOpen && !session.input.append(bytes)) {
    drop(session, "there was no memory for its request");
  }
  if (in_place || session.runnable) {
    settle(session);
  } else {
    run_input(session);
  }
  if (session.wait && session.input.size() > settings_.client_query_buffer_limit) {
    ++counters_.input_limit_disconnections;
    drop(session, "its waiting requests passed client-query-buffer-limit");
  }
}

void Engine::run_input(Session& session) {
  session.input.consume(run_requests(session, session.input.bytes()));
  session.input.shrink(kKeptInputBytes);
  settle(session);
}

// Returns how much of `input` it has dealt with.
size_t Engine::run_requests(Session& session, std::string_view input) {
  size_t parsed = 0;
  Nanos turn_end = 0;
  while (parsed < input.size() && session.can_run() && !stopping_) {
    const Status well_formed = parse_batch(session, input, parsed);
    if (batch_.size() > 1) prefetch(keyspace_, session.db, batch_);
    session.reply.set_limit(output_limit(session));
    keyspace_.tick();
    now_ = monotonic_now();
    if (turn_end == 0) turn_end = now_ + kClientTurn;

    for (size_t i = 0; i < batch_.size(); ++i) {
      dispatch(session, batch_[i]);
      if (waiting_.any_changed()) serve_blocked();
      if (session.can_run() && now_ < turn_end && !session.reply.overflowed() && !stopping_) continue;
      // What was parsed ahead will be parsed again.
      session.parser.reset();
      if (session.can_run() && extents_[i].input_end < input.size()) make_runnable(session);
      return extents_[i].input_end;
    }
    if (!well_formed.ok()) {
      write_error(session, well_formed.error());
      close_after_reply(session);
    }
    if (batch_.empty()) break;
  }
  return parsed;
}

// Fills batch_ from input[parsed...], and moves `parsed` on. An error comes after the batch.
Status Engine::parse_batch(Session& session, std::string_view input, size_t& parsed) {
  const bool unauthenticated = needs_password(session);
  const resp::Limits limits = request_limits(settings_, unauthenticated);
  // The limits change with AUTH, so nothing is parsed ahead of it.
  const size_t most = unauthenticated ? 1 : kBatchRequests;
  if (words_.views.capacity() > kKeptWords) words_.views = std::vector<std::string_view>();
  words_.clear();
  extents_.clear();

  Status well_formed;
  while (extents_.size() < most && parsed < input.size()) {
    const size_t words_before = words_.views.size();
    const auto size = session.parser.parse(input.substr(parsed), limits, words_);
    if (!size.ok()) well_formed = size.error();
    if (!size.ok() || *size == 0) break;
    parsed += *size;
    if (words_.views.size() > words_before) extents_.push_back({words_.views.size(), parsed});
  }

  batch_.clear();
  size_t first_word = 0;
  for (const Extent& extent : extents_) {
    const Request request(&words_.views[first_word], extent.words_end - first_word);
    // A pipeline mostly repeats one command.
    const bool repeats = !batch_.empty() && batch_.back().row != nullptr &&
                         !batch_.back().row->is_subcommand() && batch_.back().row->subcommands.empty() &&
                         batch_.back().request[0] == request[0];
    batch_.push_back({repeats ? batch_.back().row : table_.find(request), request});
    first_word = extent.words_end;
  }
  return well_formed;
}

}  // namespace rankd::commands
