#pragma once

#include <algorithm>
#include <any>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "rankd/access/user.h"
#include "rankd/engine/session/pushes.h"
#include "rankd/engine/session/stored_commands.h"
#include "rankd/engine/session/subscriptions.h"
#include "rankd/engine/session/transport.h"
#include "rankd/engine/tracking/tracker.h"
#include "rankd/keyspace/watches/watch.h"
#include "rankd/node/replication.h"
#include "rankd/resp/parser.h"
#include "rankd/resp/writer.h"

namespace rankd::engine {

using node::StoredKey;

// A command that has not been answered yet. waiting.h describes the three ways to wait.
struct Wait {
  StoredCommands command;
  uint64_t ticket = 0;              // Tickets rise in order of arrival.
  std::vector<StoredKey> keys;      // The keys that it is blocked on.
  std::optional<StoredKey> behind;  // The key that must catch up before it runs.
  bool parked = false;
  node::Bookmark bookmark;  // What WAIT needs the replicas to reach.
  Nanos deadline = 0;       // On the monotonic clock, or 0 if there is none.
  bool expired = false;     // Its next run must answer.
  bool renewed = false;     // Its latest run chose to go on waiting.
  std::any notes;           // What its handler keeps from one run to the next.
};

// How near a session is to its end. It only ever moves on.
class Life {
 public:
  enum class State : uint8_t {
    kOpen,
    kClosing,  // It runs nothing more, and ends once its replies are sent.
    kDropped,  // It ends now, and its replies are thrown away.
  };

  const State& state() const { return state_; }
  // It is set if an operator would want the end of the session logged.
  const std::string& close_reason() const { return close_reason_; }
  // False if the session has come as far already.
  bool advance_to(State state, std::string reason) {
    if (state <= state_) return false;
    state_ = state;
    close_reason_ = std::move(reason);
    return true;
  }

 private:
  State state_ = State::kOpen;
  std::string close_reason_;
};

// Whose rights a session has. It is the default user until the client logs in.
class Login {
 public:
  Login() = default;
  Login(access::UserRef user, bool authenticated) : user_(std::move(user)), authenticated_(authenticated) {}

  const access::UserRef& user() const { return user_; }
  bool authenticated() const { return authenticated_; }

 private:
  access::UserRef user_;
  bool authenticated_ = false;
};

// Which of the coming replies CLIENT REPLY has turned off.
class Muting {
 public:
  bool active() const { return replies_ > 0; }
  void mute_all() { replies_ = std::numeric_limits<uint64_t>::max(); }
  // If the reply to the running command is off too, that one is about to be counted.
  void mute_next() { replies_ = std::max<uint64_t>(replies_, active() ? 2 : 1); }
  void unmute() { replies_ = 0; }
  // Counts a reply, and says whether it must be thrown away.
  bool swallow() {
    if (!active()) return false;
    --replies_;
    return true;
  }

 private:
  uint64_t replies_ = 0;
};

// How far the replicas whose word a reply needs have come, in records of the log.
struct Confirmation {
  uint64_t latest = 0;
  uint64_t confirmed = std::numeric_limits<uint64_t>::max();
};

// All that the server knows of one client, apart from how its bytes travel.
struct Session {
  using State = Life::State;
  struct Input {
    resp::Buffer buffer;  // What has arrived and has not been run.
    resp::Parser parser;
    bool ended = false;
  };
  // Which of the queues in Sessions it is in.
  struct Queued {
    bool runnable = false;
    bool noticed = false;
    bool released = false;
  };
  // What the client has said about itself.
  struct Labels {
    std::string name;
    std::string library;
    std::string library_version;
  };
  struct Activity {
    Nanos opened = 0;  // This and the next are on the monotonic clock.
    Nanos latest = 0;
    const InstalledCommand* command = nullptr;  // The latest one.
  };

  struct InCluster {
    bool is_peer = false;         // It is another server of the cluster.
    bool reads_replicas = false;  // It has sent READONLY.
    Nanos held_since = 0;         // When the router began to keep its commands waiting.
  };

  int64_t id = 0;
  Peer peer;
  Transport* transport = nullptr;
  Life life;
  Labels labels;
  Activity activity;
  Queued queued;

  Input input;
  resp::Writer reply;
  bool shows_data = false;  // Its unsent replies may show changes that are not committed.
  // The record that replicas must confirm before its replies leave, or 0. It runs nothing meanwhile, or a
  // client that never stops writing would never be answered.
  uint64_t awaited_record = 0;
  Muting muting;
  Pushes pushes;

  int db = 0;
  Login login;
  // Its output is a replication stream, so it has the replicas' output limit and never times out.
  bool replica = false;
  InCluster cluster;
  std::optional<Transaction> transaction;
  std::map<StoredKey, std::unique_ptr<keyspace::Watch>> watches;
  std::unique_ptr<Wait> wait;
  Subscriptions subscriptions;
  std::unique_ptr<Tracker> tracker;    // Null unless CLIENT TRACKING is on.
  std::unique_ptr<Protocol> protocol;  // Null for RESP. It is last, so that its destructor may use the rest.

  bool can_run() const { return life.state() == State::kOpen && !wait && awaited_record == 0; }
  bool subscribed() const { return !subscriptions.empty(); }
  bool listens() const { return subscribed() || (protocol && protocol->streaming()); }
  // Whether it waits in a command that the client knows may wait, such as BZPOPMIN. One that has found its
  // work, or has yet to look for any, is not blocked.
  bool blocked() const {
    return wait && !protocol && !wait->expired && (activity.command->flags & kBlocking) != 0 &&
           (wait->parked || !wait->keys.empty());
  }
};

}  // namespace rankd::engine
