#include "rankd/push/board_channels.h"

#include <fmt/format.h>

#include "cluster/peer_publisher.h"
#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/keyspace/database.h"
#include "rankd/keyspace/keyspace.h"

namespace rankd::push {
namespace {

constexpr std::string_view kTopPrefix = "__top@";
constexpr std::string_view kClosedPrefix = "__closed@";

// Takes a number and the `ending` that follows it from the front of `text`. It is -1 if they are not there.
int64_t take_number(std::string_view& text, std::string_view ending) {
  const size_t size = text.find(ending);
  if (size == std::string_view::npos) return -1;
  const int64_t number = parse_integer(text.substr(0, size)).value_or(-1);
  text.remove_prefix(size + ending.size());
  return number;
}

// The count is 0 for a channel of closings.
Result<TopListName> parse_channel(std::string_view channel) {
  const bool top = channel.starts_with(kTopPrefix);
  std::string_view rest = channel.substr(top ? kTopPrefix.size() : kClosedPrefix.size());
  const int64_t db = take_number(rest, "__:");
  const int64_t count = top ? take_number(rest, ":") : 0;
  if (db < 0 || db >= keyspace::kDatabases) {
    return fail("bad channel {}: expected a database from 0 to {}, as in {}", quote(channel),
                keyspace::kDatabases - 1, top ? "__top@0__:10:key" : "__closed@0__:key");
  }
  if (top && (count < 1 || count > kLongestTopList)) {
    return fail("bad channel {}: expected a count from 1 to {}, as in __top@0__:10:key", quote(channel),
                kLongestTopList);
  }
  return TopListName{static_cast<int>(db), std::string(rest), static_cast<size_t>(count)};
}

// One subscriber of a top list. With no session, it stands for all whose patterns match the channel.
class Subscriber final : public TopLists::Listener {
 public:
  Subscriber(engine::Engine& engine, engine::Session* session, std::string_view channel, std::string& board)
      : Listener(session), engine_(engine), recipient_(session), channel_(channel), board_(board) {}

 private:
  void send(const TopList& list) override {
    engine::Channels& channels = engine_.channels();
    if (list.has_rows()) board_ = list.board;
    if (recipient_ == nullptr) return channels.announce_to_patterns(channel_, list.with_meta);
    if (!board_.empty() && !channels.admit(*recipient_, channel_).ok())
      return engine_.sessions().drop(*recipient_);
    channels.announce_to(*recipient_, channel_, list.with_meta);
  }

  engine::Engine& engine_;
  engine::Session* recipient_;
  std::string_view channel_;
  std::string& board_;
};

bool may_hear_closings(const engine::Channels& channels) {
  const engine::Channels::Audiences& named = channels.audiences(engine::Topic::kChannel);
  const auto first = named.lower_bound(kClosedPrefix);
  return channels.has_patterns() || (first != named.end() && first->first.starts_with(kClosedPrefix));
}

}  // namespace

BoardChannels::BoardChannels(engine::Engine& engine, TopLists& lists) : engine_(engine), lists_(lists) {
  engine_.channels().set_publisher(this);
  engine_.scheduler().add([this](Budget& budget) { return announce_closings(budget); });
  engine_.keyspace().observers().on_final(
      [this](keyspace::Key board, std::string_view final_key) { became_final(board, final_key); });
}

// A server joins its cluster only once it has loaded its data.
PeerPublisher* BoardChannels::peers() {
  if (cluster::Member* const member = cluster::Member::of(engine_); member != nullptr && !peers_) {
    peers_ = std::make_unique<PeerPublisher>(*member, lists_,
                                             [this](std::string_view board, std::string_view key) {
                                               queue_closing({0, board}, key);
                                             });
  }
  return peers_.get();
}

void BoardChannels::became_final(keyspace::Key board, std::string_view final_key) {
  if (peers() != nullptr) return peers_->closings().note(board.name, final_key);
  queue_closing(board, final_key);
}

void BoardChannels::queue_closing(keyspace::Key board, std::string_view final_key) {
  std::string channel = fmt::format("{}{}__:{}", kClosedPrefix, board.db, board.name);
  if (!engine_.channels().has_patterns() && engine_.channels().subscribers(channel).empty()) return;
  closings_.push_back({std::move(channel), std::string(final_key)});
  engine_.scheduler().wake();
}

BoardChannels::~BoardChannels() {
  engine_.keyspace().observers().on_final({});
  engine_.channels().set_publisher(nullptr);
}

bool BoardChannels::owns(std::string_view channel) const {
  return channel.starts_with(kTopPrefix) || channel.starts_with(kClosedPrefix) ||
         (engine_.settings().in_cluster() && PeerPublisher::owns(channel));
}

Status BoardChannels::admit(const engine::Session& session, std::string_view channel) {
  if (PeerPublisher::owns(channel)) return PeerPublisher::admit(session, channel);
  const auto name = parse_channel(channel);
  RANKD_TRY(name);
  if (name->db != 0 && engine_.settings().in_cluster())
    return fail("bad channel {}: a cluster has only database 0", quote(channel));
  if (const size_t limit = engine_.settings().max_key_size; name->key.size() > limit) {
    return fail(Code::kLimit, "the channel's key is too long: {} bytes, and the limit is {}",
                name->key.size(), limit);
  }
  const access::User& user = *session.login.user();
  if (user.unrestricted()) return {};
  const std::string_view words[] = {"LB.TOP", name->key, "1"};
  const auto denial = engine_.rights().denial(user, name->db, {engine_.table().find(words), words});
  if (denial && denial->reason == access::Denial::kCommand) {
    return Error{"No permissions to run LB.TOP, which a board's channels need", "NOPERM"};
  }
  if (may_read(user, *name, channel)) return {};
  return Error{"No permissions to read the channel's board", "NOPERM"};
}

bool BoardChannels::may_read(const access::User& user, const TopListName& name,
                             std::string_view channel) const {
  const auto known = top_channels_.find(channel);
  if (known != top_channels_.end() && !known->second.board.empty())
    return user.keys().allow(known->second.board, access::kReading);
  // A name that is only a missing key today may become somebody else's, and a subscription would outlast
  // that.
  if (engine_.rights().may_use(user, name.db, name.key, access::kReading)) return true;
  // In a cluster, it is only the first rows that say whether the name is a part. They are checked when they
  // come.
  return engine_.settings().in_cluster() && name.count > 0 &&
         user.keys().allow(base_of(engine_.keyspace().database(0).keys(), name.key), access::kReading);
}

size_t BoardChannels::bytes_for(std::string_view channel) const {
  // A list is kept as text twice, with its metadata and without.
  constexpr size_t kBytesPerRow = 256;
  return PeerPublisher::owns(channel) ? 0 : parse_channel(channel)->count * kBytesPerRow;
}

void BoardChannels::subscribed(engine::Session& session, std::string_view channel) {
  if (PeerPublisher::owns(channel)) return peers()->subscribed(session, channel);
  const TopListName name = *parse_channel(channel);
  if (name.count == 0) return;
  const auto [place, is_first] = top_channels_.try_emplace(std::string(channel));
  const auto add = [this, place = place](engine::Session* recipient) -> TopLists::Listener& {
    return *(place->second.subscribers[recipient] =
                 std::make_unique<Subscriber>(engine_, recipient, place->first, place->second.board));
  };
  lists_.listen(add(&session), name);
  if (is_first) lists_.listen_for_changes(add(nullptr), name);
}

void BoardChannels::unsubscribed(engine::Session& session, std::string_view channel) {
  if (PeerPublisher::owns(channel)) return peers_->unsubscribed(session, channel);
  const auto place = top_channels_.find(channel);
  if (place == top_channels_.end()) return;
  place->second.subscribers.erase(&session);
  if (engine_.channels().subscribers(channel).empty()) top_channels_.erase(place);
}

bool BoardChannels::announce_closings(Budget& budget) {
  const bool has_more =
      peers() != nullptr && peers_->closings().step(budget, may_hear_closings(engine_.channels()));
  for (; !closings_.empty() && !budget.spent(); closings_.pop_front()) {
    const size_t sent = engine_.channels().announce(closings_.front().channel, closings_.front().key);
    budget.spend(1 + static_cast<int64_t>(sent));
  }
  return has_more || !closings_.empty();
}

}  // namespace rankd::push
