#pragma once

#include <map>
#include <memory>
#include <string>

#include "rankd/push/top_lists.h"

namespace rankd::push {

// The channels on which the server itself tells subscribers about boards:
//
//   __top@<db>__:<count>:<key>    the best rows, whenever they change
//   __closed@<db>__:<board>       the key of a period or a contest that has become final
class BoardChannels final : private engine::Publisher {
 public:
  BoardChannels(engine::Engine& engine, TopLists& lists);
  BoardChannels(const BoardChannels&) = delete;
  ~BoardChannels() override;

 private:
  struct Channel;

  bool owns(std::string_view channel) const override;
  Status admit(const engine::Session& session, std::string_view channel) override;
  void subscribed(engine::Session& session, std::string_view channel) override;
  void unsubscribed(engine::Session& session, std::string_view channel) override;

  engine::Engine& engine_;
  TopLists& lists_;
  std::map<std::string, std::unique_ptr<Channel>, std::less<>> channels_;  // Those that have subscribers.
};

}  // namespace rankd::push
