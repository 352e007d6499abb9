#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "rankd/base/reclaimer.h"
#include "rankd/commands/extension.h"
#include "rankd/config/settings.h"
#include "rankd/replication/primary.h"
#include "rankd/replication/replica.h"

namespace rankd::commands {

class Persistence;

// Joins the engine to the two state machines, and keeps its role in line with the `replicaof` setting.
// A server that has no replicas and is none has neither machine, and pays for neither.
class Replication final : public Extension, private replication::Dataset {
 public:
  using StartCopy = std::function<Result<std::unique_ptr<replication::OutgoingCopy>>(const storage::Lineage&,
                                                                                     const storage::Dump&)>;

  // `persistence` must be open. Add this to the engine after it, and before anything runs.
  Replication(Engine& engine, Persistence& persistence, StartCopy start_copy, replication::Reporter reporter);
  Replication(const Replication&) = delete;
  ~Replication() override;

  // Null unless this server is a replica.
  replication::Replica* replica() { return replica_ ? &*replica_ : nullptr; }
  // Null unless it keeps a backlog.
  const replication::Primary* primary() const { return primary_ ? &*primary_ : nullptr; }
  uint64_t sequence() const { return store_.sequence(); }

  // REPLICAOF. The setting changes at once. Within EXEC, a primary steps down when the round ends,
  // since the transaction's writes must be logged as one unit of its own.
  void follow(std::optional<config::Primary> primary, bool in_exec);
  // CLIENT KILL TYPE master. Says whether there was a link to end.
  bool break_link();

  // REPL.FOLLOW and REPL.ACK.
  Status attach(Session& session, const replication::Greeting& greeting);
  void acknowledge(const Session& session, const replication::Ack& ack);

  // WAIT: how many replicas hold all that had been written when the session began to wait. Nothing
  // until those writes have been committed, after which parked commands are woken.
  std::optional<size_t> count_confirming(const Session& session);

  Status admit_write() override;
  bool commit(std::string_view unit) override;
  void tick(Nanos now) override;
  bool work() override;
  size_t buffer_bytes() const override;
  void describe(Info& info) override;
  void session_closed(Session& session) override;

 private:
  Status replay(std::string_view unit) override;
  Nanos time() const override;
  storage::Sink begin_copy() override;
  void adopt_copy() override;
  void discard_copy() override;

  void take_role();
  void step_down();
  void keep_backlog();
  void review_backlog();
  void place_waits();
  replication::Primary::Limits limits() const;
  size_t good_replicas() const;

  Engine& engine_;
  Persistence& persistence_;
  storage::Store& store_;
  StartCopy start_copy_;
  replication::Reporter reporter_;
  Nanos now_;

  std::optional<replication::Primary> primary_;
  bool backlog_used_ = false;  // if not, it is kept only in case there were replicas before the start
  Nanos backlog_needed_at_ = 0;
  uint64_t full_copies_ = 0;
  uint64_t resumptions_ = 0;
  uint64_t refused_resumptions_ = 0;

  std::map<int64_t, std::optional<uint64_t>> waits_;  // the record that each session's WAIT is for
  uint64_t changes_committed_ = 0;

  bool role_changed_ = false;
  std::optional<Nanos> behind_since_;  // the end of the last slice, if it left work undone
  Reclaimer reclaimer_;
  std::unique_ptr<keyspace::Keyspace> copy_;
  std::optional<replication::Replica> replica_;  // last, because it may discard the copy
};

}  // namespace rankd::commands
