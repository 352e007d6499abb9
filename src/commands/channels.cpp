#include "rankd/commands/channels.h"

namespace rankd::commands {

void Channels::subscribe(Session& session, std::string_view channel) {
  session.channels.emplace(channel);
  subscribers_[std::string(channel)].insert(&session);
}

void Channels::unsubscribe(Session& session, std::string_view channel) {
  const auto own = session.channels.find(channel);
  if (own == session.channels.end()) return;
  const auto place = subscribers_.find(channel);
  place->second.erase(&session);
  if (place->second.empty()) subscribers_.erase(place);
  session.channels.erase(own);
}

void Channels::unsubscribe_all(Session& session) {
  while (!session.channels.empty()) unsubscribe(session, *session.channels.begin());
}

std::vector<Session*> Channels::subscribers(std::string_view channel) const {
  const auto place = subscribers_.find(channel);
  if (place == subscribers_.end()) return {};
  return {place->second.begin(), place->second.end()};
}

}  // namespace rankd::commands
