#include "commands/families.h"
#include "rankd/commands/engine.h"

namespace rankd::commands {
namespace {

void confirm_subscription(Call& call, std::string_view what, std::optional<std::string_view> channel) {
  call.reply.push(3);
  call.reply.bulk(what);
  channel ? call.reply.bulk(*channel) : call.reply.null();
  call.reply.integer(static_cast<int64_t>(call.session.channels.size()));
}

Status subscribe(Call& call) {
  while (!call.args.done()) {
    const std::string_view channel = call.args.text();
    call.engine.channels().subscribe(call.session, channel);
    confirm_subscription(call, "subscribe", channel);
  }
  return {};
}

Status unsubscribe(Call& call) {
  const Request named = call.args.texts(call.args.remaining());
  std::vector<std::string> channels(named.begin(), named.end());
  if (named.empty()) channels.assign(call.session.channels.begin(), call.session.channels.end());
  if (channels.empty()) confirm_subscription(call, "unsubscribe", std::nullopt);
  for (const std::string& channel : channels) {
    call.engine.channels().unsubscribe(call.session, channel);
    confirm_subscription(call, "unsubscribe", channel);
  }
  return {};
}

void write_message(resp::Writer& writer, std::string_view channel, std::string_view message) {
  writer.push(3);
  writer.bulk("message");
  writer.bulk(channel);
  writer.bulk(message);
}

Status publish(Call& call) {
  const std::string_view channel = call.args.text();
  const std::string_view message = call.args.text();
  const std::vector<Session*> subscribers = call.engine.channels().subscribers(channel);
  for (Session* const subscriber : subscribers) {
    if (subscriber->in_exec) {
      resp::Writer later;
      later.set_resp3(subscriber->reply.resp3());
      write_message(later, channel, message);
      subscriber->messages_after_exec += later.buffer().bytes();
    } else if (subscriber->state == Session::State::kOpen) {
      write_message(subscriber->reply, channel, message);
      call.engine.notice(*subscriber);
    }
  }
  call.reply.integer(static_cast<int64_t>(subscribers.size()));
  return {};
}

constexpr Command kPubSubCommands[] = {
    {"subscribe", -2, kWhileSubscribed | kNotInMulti, kNoKeys, subscribe, "channel [channel ...]",
     "Listens for messages on the channels."},
    {"unsubscribe", -1, kWhileSubscribed | kNotInMulti, kNoKeys, unsubscribe, "[channel [channel ...]]",
     "Stops listening on the channels, or on all."},
    {"publish", 3, kFast, kNoKeys, publish, "channel message",
     "Sends a message to this server's subscribers, and answers how many there are."},
};

}  // namespace

Family pubsub_family() { return {"Publish and subscribe", "pubsub", kPubSubCommands}; }

}  // namespace rankd::commands
