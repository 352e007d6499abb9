#pragma once

#include <map>
#include <set>
#include <string>

#include "rankd/commands/session.h"

namespace rankd::commands {

// Who is subscribed to what. It keeps each Session::channels in step.
class Channels {
 public:
  void subscribe(Session& session, std::string_view channel);
  void unsubscribe(Session& session, std::string_view channel);
  void unsubscribe_all(Session& session);

  std::vector<Session*> subscribers(std::string_view channel) const;
  size_t size() const { return subscribers_.size(); }

 private:
  std::map<std::string, std::set<Session*>, std::less<>> subscribers_;
};

}  // namespace rankd::commands
