// Who tracks, and what they read. invalidations.cpp tells them of changes.

#include "rankd/engine/tracking/tracking.h"

#include <limits>
#include <optional>
#include <utility>

#include "rankd/engine/engine.h"
#include "rankd/engine/rights/demands.h"
#include "rankd/keyspace/database.h"

namespace rankd::engine {
namespace {

// A command may push so many names out of the table. The scheduler does the rest.
constexpr size_t kMostTrimmedAtOnce = 256;

// Whether what the name reads can change without a write to that very name.
bool changes_unwritten(keyspace::Keyspace& keyspace, keyspace::Key key) {
  if (keyspace::KeyName(key.name).has_part) return true;
  const keyspace::Value* const value = keyspace.database(key.db).keys().peek(key.name);
  return value != nullptr && value->is_board();
}

}  // namespace

Tracking::Tracking(Engine& engine)
    : engine_(engine), table_(engine.keyspace(), [this](keyspace::Key key) { return author_of(key); }) {}

Tracking::~Tracking() { engine_.keyspace().observers().remove(*this); }

void Tracking::start(Session& session, Tracker tracker) {
  for (const std::string& prefix : tracker.prefixes) prefixes_.add(prefix, session.id);
  session.tracker = std::make_unique<Tracker>(std::move(tracker));
  if (!active()) engine_.keyspace().observers().add(*this);
  trackers_[session.id] = &session;
}

// What it has read stays in the table, until that changes or is pushed out.
void Tracking::stop(Session& session) {
  if (!session.tracker) return;
  for (const std::string& prefix : session.tracker->prefixes) prefixes_.remove(prefix, session.id);
  session.tracker.reset();
  trackers_.erase(session.id);
  if (active()) return;
  engine_.keyspace().observers().remove(*this);
  engine_.scheduler().wake();
}

Status Tracking::run(const Session& session, const Invocation& invocation,
                     const std::function<Status()>& handle) {
  const bool reads =
      (invocation.command->flags & (kRead | kWrite)) == kRead && form_of(invocation) == access::Form::kUsual;
  const bool is_wanted =
      (session.tracker && session.tracker->remembers_reads()) || (!prefixes_.empty() && !session.protocol);
  Running running{session, invocation, {}, reads && is_wanted};
  Running* const outer = std::exchange(running_, &running);
  Status status = handle();
  running_ = outer;
  // Making a watch may expire its key, so it waits until the handler has let go of the data.
  if (running.remembers) remember(running);
  return status;
}

void Tracking::remember(const Running& running) {
  const Session& session = running.session;
  const bool is_own = session.tracker && session.tracker->remembers_reads();
  const auto add = [&](std::string_view name, std::string_view told) {
    if (std::max(name.size(), told.size()) > engine_.settings().max_key_size) return;
    const std::string owner(engine_.keyspace().owner_name({session.db, told}));
    if (is_own) table_.add({session.db, name}, {session.id, std::string(told), owner});
    if (prefixes_.cover(told) &&
        (name != told || changes_unwritten(engine_.keyspace(), {session.db, name}))) {
      table_.add({session.db, name}, {ReadTable::kAnyone, std::string(told), owner});
    }
  };
  const InstalledCommand& command = *running.invocation.command;
  const Request request = running.invocation.request;
  const bool shows_whole_key = command.name.starts_with("lb.") && (command.flags & kOneBoard) == 0;
  std::optional<std::string_view> first;
  for_each_key(command.keys, request, [&](std::string_view key) {
    if (!first) first = key;
    add(key, key);
    // A correction reaches into a mark with no event for that board.
    const keyspace::KeyName name(key);
    if (name.mark() || (shows_whole_key && name.has_part)) add(name.outer_base(), key);
  });
  if (!first) return;
  const auto add_joined = [&](std::string_view key) {
    add(key, key);
    add(key, *first);
  };
  for (const std::string& key : running.found_keys) add_joined(key);
  if (command.keys.in_options != nullptr) {
    command.keys.in_options(request, [&](std::string_view key, bool pattern) {
      if (!pattern) add_joined(key);
    });
  }
  if (table_.trim(max_names(), kMostTrimmedAtOnce + running.found_keys.size() + request.size())) {
    engine_.scheduler().wake();
  }
}

void Tracking::end_request(const Session& session) {
  // A view that the request has left behind changes as it catches up, which must not wait for the next tick.
  if (engine_.keyspace().anything_due(session.db)) engine_.scheduler().wake();
  if (!session.tracker || session.transaction) return;
  // As in Redis, no CLIENT command uses CLIENT CACHING up.
  const InstalledCommand* const command = session.activity.command;
  if (command == nullptr || !command->name.starts_with("client|")) session.tracker->excepts_next = false;
}

// NOLOOP covers only the names that the session wrote to. It cannot know what became of a view or a period.
int64_t Tracking::author_of(keyspace::Key key) const {
  if (running_ == nullptr) return ReadTable::kAnyone;
  const Session& session = running_->session;
  if (!session.tracker || !session.tracker->skips_own_writes || session.db != key.db)
    return ReadTable::kAnyone;
  bool is_written = false;
  for_each_key_use(running_->invocation, [&](std::string_view name, access::Use use) {
    is_written = is_written || (use != access::kReading && name == key.name);
  });
  return is_written ? session.id : ReadTable::kAnyone;
}

size_t Tracking::max_names() const {
  if (!active()) return 0;
  const size_t limit = engine_.settings().tracking_table_max_keys;
  return limit == 0 ? std::numeric_limits<size_t>::max() : limit;
}

bool Tracking::shrink(Budget& budget) {
  bool more = table_.count_names() > 0;
  for (; more && !budget.spent(); budget.spend(Scheduler::kLongStep)) {
    more = table_.trim(max_names(), kMostTrimmedAtOnce);
    send();
  }
  return more;
}

void Tracking::describe(node::Info& info) const {
  info.section("Clients").set("tracking_clients", trackers_.size());
  node::Info::Section& stats = info.section("Stats");
  stats.set("tracking_total_keys", table_.count_names());
  stats.set("tracking_total_items", table_.count_readers());
  stats.set("tracking_total_prefixes", prefixes_.size());
}

}  // namespace rankd::engine
