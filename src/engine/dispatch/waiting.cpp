#include "rankd/engine/dispatch/waiting.h"

#include "rankd/keyspace/keyspace.h"

namespace rankd::engine {

Wait& Waiting::renew(Session& session, Nanos deadline) {
  if (!session.wait) {
    session.wait = std::make_unique<Wait>();
    session.wait->ticket = next_ticket_++;
    ++size_;
  }
  Wait& wait = *session.wait;
  if (wait.deadline == 0 && deadline != 0) {
    wait.deadline = deadline;
    deadlines_[{deadline, wait.ticket}] = &session;
  }
  leave_line_behind(wait);
  wait.renewed = true;
  return wait;
}

void Waiting::leave_line_behind(Wait& wait) {
  if (!wait.behind) return;
  const auto line = behind_.find(*wait.behind);
  line->second.erase(wait.ticket);
  if (line->second.empty()) behind_.erase(line);
  wait.behind.reset();
}

void Waiting::leave_blocked_lines(Wait& wait) {
  for (const StoredKey& key : std::exchange(wait.keys, {})) {
    const auto found = blocked_.find(key);
    found->second.sessions.erase(wait.ticket);
    if (found->second.sessions.empty()) blocked_.erase(found);
  }
}

void Waiting::wait_for_catch_up(Session& session, StoredKey key) {
  Wait& wait = renew(session, 0);
  behind_[key][wait.ticket] = &session;
  wait.behind = std::move(key);
}

void Waiting::park(Session& session, Nanos deadline) {
  Wait& wait = renew(session, deadline);
  wait.parked = true;
  parked_[wait.ticket] = &session;
}

void Waiting::wait_for_turn(Session& session) {
  // A blocked command that has found work is blocked no longer, and does not time out in the middle.
  Wait& wait = renew(session, 0);
  leave_blocked_lines(wait);
  deadlines_.erase({wait.deadline, wait.ticket});
  tasks_.enrol(session);
}

void Waiting::expire(Session& session) {
  session.wait->expired = true;
  deadlines_.erase({session.wait->deadline, session.wait->ticket});
  wake_parked();
}

void Waiting::block(Session& session, Request keys, Nanos deadline) {
  Wait& wait = renew(session, deadline);
  if (!wait.keys.empty()) return;
  // Its task may have been spoiled, and then found nothing left.
  tasks_.end(session);
  if (wait.deadline != 0) deadlines_[{wait.deadline, wait.ticket}] = &session;
  for (const std::string_view name : keys) {
    const auto found = blocked_.try_emplace({session.db, std::string(name)}).first;
    BlockedLine& line = found->second;
    if (line.sessions.emplace(wait.ticket, &session).second) wait.keys.push_back(found->first);
    if (line.watch) continue;
    line.watch = keyspace_.watch({session.db, name}, [this, found] {
      if (!std::exchange(found->second.changed, true)) changed_.push_back(found->first);
    });
  }
}

void Waiting::end(Session& session) {
  const std::unique_ptr<Wait> wait = std::move(session.wait);
  if (!wait) return;
  leave_blocked_lines(*wait);
  leave_line_behind(*wait);
  parked_.erase(wait->ticket);
  tasks_.end(session);
  deadlines_.erase({wait->deadline, wait->ticket});
  --size_;
}

StoredKey Waiting::take_changed() {
  StoredKey key = std::move(changed_.front());
  changed_.pop_front();
  if (const auto found = blocked_.find(key); found != blocked_.end()) found->second.changed = false;
  return key;
}

Session* Waiting::first_blocked_on(const StoredKey& key, uint64_t ticket) const {
  const auto found = blocked_.find(key);
  if (found == blocked_.end()) return nullptr;
  const auto first = found->second.sessions.lower_bound(ticket);
  return first != found->second.sessions.end() ? first->second : nullptr;
}

StoredKey Waiting::next_key_behind() {
  const auto next = behind_.upper_bound(last_turn_);
  return last_turn_ = (next != behind_.end() ? next : behind_.begin())->first;
}

Session* Waiting::first_behind(const StoredKey& key) const {
  const auto line = behind_.find(key);
  return line == behind_.end() ? nullptr : line->second.begin()->second;
}

Session* Waiting::next_parked() {
  auto next = next_parked_ticket_ ? parked_.lower_bound(*next_parked_ticket_) : parked_.end();
  if (next == parked_.end() && std::exchange(parked_woken_, false)) next = parked_.begin();
  if (next == parked_.end()) {
    next_parked_ticket_.reset();
    return nullptr;
  }
  next_parked_ticket_ = next->first + 1;
  return next->second;
}

Session* Waiting::first_overdue(Nanos now) const {
  const auto first = deadlines_.begin();
  return first != deadlines_.end() && first->first.first <= now ? first->second : nullptr;
}

}  // namespace rankd::engine
