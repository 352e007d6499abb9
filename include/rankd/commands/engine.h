#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "rankd/commands/channels.h"
#include "rankd/commands/extension.h"
#include "rankd/commands/session.h"
#include "rankd/commands/statistics.h"
#include "rankd/commands/table.h"
#include "rankd/commands/waiting.h"
#include "rankd/config/settings.h"

namespace rankd::commands {

// The server without its sockets: bytes go in for a session, and replies come out in its buffer.
// Whoever has the sockets drives it in rounds:
//
//   receive() for each client with news  ->  finish_round()  ->  send what those sessions hold
//
// So a round's changes reach the log together, and before any reply shows them.
class Engine {
 public:
  // Call configure(settings) before anything else.
  Engine(config::Settings& settings, Clock& clock, keyspace::Keyspace& keyspace,
         std::vector<Family> families = all_families());
  Engine(const Engine&) = delete;

  // Puts settings into effect, or refuses them and changes nothing.
  Status configure(const config::Settings& next);
  // `extension` must last until it is removed, or as long as the engine is used.
  void add(Extension& extension) { extensions_.push_back(&extension); }
  void remove(Extension& extension) { std::erase(extensions_, &extension); }

  // --- For whoever has the sockets.

  // A newcomer's session, or the error to turn it away with.
  Result<Session*> open(Peer peer);
  // Runs the requests that `bytes` complete, for one turn at most, and keeps the rest. Reading more
  // for a session that is `runnable` only piles it up.
  void receive(Session& session, std::string_view bytes);
  void end_input(Session& session);
  // Destroys the session.
  void close(Session& session);

  // Gives left-over input and background work their turns, and commits. Returns the sessions that
  // have replies to send or have left State::kOpen.
  std::span<Session* const> finish_round();
  // Whether the next round has work even if no client sends anything.
  bool busy() const { return work_waits_ || parked_woken_ || !runnable_.empty() || waiting_.any_changed(); }
  // Drives timeouts and expiry. Call it every few milliseconds.
  void tick(Nanos now);
  bool stopping() const { return stopping_; }

  // --- For handlers and extensions.

  // Call after writing to a session's `reply` from outside its own command.
  void notice(Session& session);
  void close_after_reply(Session& session, std::string reason = {});
  void drop(Session& session, std::string reason = {});

  // Has every parked command run again, before the round ends.
  void wake_parked() { parked_woken_ = true; }
  // Ends another session's wait, as its timeout would or with an error.
  void time_out(Session& session);
  void interrupt(Session& session, const Error& error);
  void request_work() { work_waits_ = true; }

  // Offers what has changed to the extensions now. Within EXEC, that would split the transaction.
  bool commit();
  Status shut_down(const ShutdownOptions& options);

  // The steps of running a command, for EXEC. `bytes` is what log_bytes() gives.
  Status admit_write(unsigned flags, size_t bytes);
  static size_t log_bytes(Request request);
  bool ready(int db, const Invocation& invocation);
  void invoke_queued(Session& session, const Invocation& invocation);

  template <typename Kind>
  Kind* extension() const {
    for (Extension* const each : extensions_) {
      if (auto* const found = dynamic_cast<Kind*>(each)) return found;
    }
    return nullptr;
  }
  std::span<Extension* const> extensions() const { return extensions_; }

  config::Settings& settings() { return settings_; }
  const Clock& clock() const { return clock_; }
  keyspace::Keyspace& keyspace() { return keyspace_; }
  Table& table() { return table_; }
  std::map<int64_t, Session>& sessions() { return sessions_; }
  Waiting& waiting() { return waiting_; }
  Channels& channels() { return channels_; }
  Counters& counters() { return counters_; }
  SlowLog& slow_log() { return slow_log_; }
  const std::string& run_id() const { return run_id_; }
  Nanos started() const { return started_; }
  // The monotonic time at the latest command or tick.
  Nanos now() const { return now_; }
  bool needs_password(const Session& session) const {
    return !session.authenticated && !settings_.requirepass.empty();
  }

 private:
  // engine.cpp: sessions and rounds
  size_t output_limit(const Session& session) const;
  void make_runnable(Session& session);
  void settle(Session& session);
  void give_turns();
  void work();
  void sweep();

  // input.cpp: from bytes to batches of requests
  void run_input(Session& session);
  size_t run_requests(Session& session, std::string_view input);
  Status parse_batch(Session& session, std::string_view input, size_t& parsed);

  // dispatch.cpp: one request
  void dispatch(Session& session, const Invocation& invocation);
  Status admit(const Session& session, const Invocation& invocation) const;
  void reject(Session& session, const Invocation& invocation, const Error& error);
  void enqueue(Session& session, const Invocation& invocation);
  void attempt(Session& session, const Invocation& invocation);
  Status admit_growth();
  void invoke(Session& session, const Invocation& invocation);
  bool may_show_uncommitted(int db, const Invocation& invocation) const;
  bool retry(Session& session);
  void serve_blocked();
  void write_error(Session& session, const Error& error);
  void log_slow(const Session& session, const Invocation& invocation, Nanos elapsed);

  config::Settings& settings_;
  Clock& clock_;
  keyspace::Keyspace& keyspace_;
  Table table_;
  std::vector<Extension*> extensions_;

  size_t reply_memory_ = 0;  // what the sessions' reply buffers take
  std::map<int64_t, Session> sessions_;
  int64_t next_session_id_ = 1;
  std::vector<Session*> runnable_;
  std::vector<Session*> noticed_;
  std::vector<Session*> finished_;
  Waiting waiting_;
  Channels channels_;

  // The batch being run, kept between batches for its memory.
  resp::Words words_;
  std::vector<Invocation> batch_;
  struct Extent {
    size_t words_end;
    size_t input_end;
  };
  std::vector<Extent> extents_;

  Counters counters_;
  SlowLog slow_log_;
  std::string run_id_;
  Nanos started_;
  Nanos now_;
  Nanos last_sweep_;
  bool committed_ = true;
  bool work_waits_ = false;
  bool parked_woken_ = false;
  bool stopping_ = false;
};

}  // namespace rankd::commands
