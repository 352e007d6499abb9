#include "rankd/commands/waiting.h"

#include "rankd/keyspace/keyspace.h"

namespace rankd::commands {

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
  wait.renewed = true;
  return wait;
}

void Waiting::park(Session& session, Nanos deadline) { parked_[renew(session, deadline).ticket] = &session; }

void Waiting::block(Session& session, Request keys, Nanos deadline) {
  Wait& wait = renew(session, deadline);
  parked_.erase(wait.ticket);
  if (!wait.keys.empty()) return;
  for (const std::string_view name : keys) {
    const auto place = blocked_.try_emplace({session.db, std::string(name)}).first;
    KeyLine& line = place->second;
    if (line.sessions.emplace(wait.ticket, &session).second) wait.keys.push_back(place->first);
    if (line.watch) continue;
    line.watch = keyspace_.watch({session.db, name}, [this, place] {
      if (!std::exchange(place->second.changed, true)) changed_.push_back(place->first);
    });
  }
}

void Waiting::end(Session& session) {
  const std::unique_ptr<Wait> wait = std::move(session.wait);
  if (!wait) return;
  for (const StoredKey& key : wait->keys) {
    const auto place = blocked_.find(key);
    place->second.sessions.erase(wait->ticket);
    if (place->second.sessions.empty()) blocked_.erase(place);
  }
  parked_.erase(wait->ticket);
  deadlines_.erase({wait->deadline, wait->ticket});
  --size_;
}

StoredKey Waiting::take_changed() {
  StoredKey key = std::move(changed_.front());
  changed_.pop_front();
  if (const auto place = blocked_.find(key); place != blocked_.end()) place->second.changed = false;
  return key;
}

Session* Waiting::first_in_line(const StoredKey& key) const {
  const auto place = blocked_.find(key);
  return place == blocked_.end() ? nullptr : place->second.sessions.begin()->second;
}

std::vector<Session*> Waiting::parked() const {
  std::vector<Session*> sessions;
  sessions.reserve(parked_.size());
  for (const auto& [ticket, session] : parked_) sessions.push_back(session);
  return sessions;
}

Session* Waiting::first_overdue(Nanos now) const {
  const auto first = deadlines_.begin();
  return first != deadlines_.end() && first->first.first <= now ? first->second : nullptr;
}

}  // namespace rankd::commands
