#include "event_lists.h"

#include "commands/long_reply.h"

namespace rankd::commands {
namespace {

// An event takes about as long to write as so many members.
constexpr size_t kMembersPerEvent = 8;

// Writes up to `most` events, takes them off the list's range, and returns how many there were.
Result<uint64_t> take_events(Call& call, EventList& list, uint64_t most) {
  // It stops short of the limit, at which the connection would be dropped.
  constexpr size_t kMargin = 2;
  resp::Writer& reply = call.reply;
  const leaderboard::Event::VisitField write_field = [&](std::string_view name, std::string_view value) {
    reply.bulk(name);
    reply.bulk(value);
  };
  EventRange& range = list.range;
  uint64_t count = 0;
  Status fits;
  const auto write = [&](const leaderboard::Event& event) {
    reply.array(2);
    reply.bulk(event.id.text());
    const size_t fields = reply.mark();
    reply.array_since(fields, 2 * event.visit_fields(list.stream.board(), write_field));
    fits = call.check_reply_size(reply.mark() + kMargin * (reply.mark() - fields));
    const auto next = range.reverse ? event.id.predecessor() : event.id.successor();
    (range.reverse ? range.last : range.first) = next.value_or(event.id);
    range.most = next ? range.most - 1 : 0;
    ++count;
    return fits.ok() && range.most > 0 && count < most;
  };
  list.stream.events->log().read(range.first, range.last, range.reverse, write);
  RANKD_TRY(fits);
  if (count < most) range.most = 0;
  return count;
}

void write_head_of_lists(resp::Writer& reply, size_t lists) {
  if (reply.resp3()) {
    reply.map(lists);
  } else {
    reply.array(lists);
  }
}

void write_key_of_list(resp::Writer& reply, const EventList& list) {
  if (!reply.resp3()) reply.array(2);
  reply.bulk(list.stream.key);
}

// Whether the change may rewrite events that the board has, or take them away other than from the oldest on.
bool rewrites_events(const keyspace::Change& change) {
  using namespace keyspace::change;
  const auto* const progress = std::get_if<EventProgress>(&change);
  return (progress != nullptr && progress->restoring) || std::holds_alternative<RenameMember>(change) ||
         std::holds_alternative<Forget>(change) || std::holds_alternative<Declare>(change) ||
         std::holds_alternative<Drop>(change) || std::holds_alternative<Rename>(change);
}

class EventListing {
 public:
  EventListing(Call& call, std::vector<EventList> lists, bool by_key)
      : lists_(std::move(lists)),
        by_key_(by_key),
        db_(call.db),
        is_cached_(call.session.tracker != nullptr),
        newest_(lists_[0].stream.events->last_id()),
        tap_(call.keyspace.observers(),
             [this](keyspace::Key key, const keyspace::Change& change) { hear(key, change); }) {
    for (EventList& list : lists_) list.range.last = std::min(list.range.last, list.stream.events->last_id());
  }

  Result<keyspace::Progress> advance(Call& call, Budget& budget) {
    if (is_spoiled_) return keyspace::Progress::kSpoiled;
    for (; next_ < lists_.size(); budget.spend(kStepsPerPiece)) {
      if (budget.spent()) return keyspace::Progress::kUnfinished;
      RANKD_TRY(lists_[next_].range.most > 0 ? add_events(call) : end_list(call));
    }
    return reply_.deliver(call, budget, [this](resp::Writer& reply) {
      if (by_key_) write_head_of_lists(reply, lists_.size());
    });
  }

 private:
  void hear(keyspace::Key key, const keyspace::Change& change) {
    const auto look_at = [&](std::string_view name) {
      for (size_t i = 0; i < lists_.size(); ++i) {
        if (is_spoiled_ || lists_[i].stream.board() != name) continue;
        // A cached reply must miss no change.
        const auto* const drop = std::get_if<keyspace::change::DropEvents>(&change);
        is_spoiled_ = is_cached_ || rewrites_events(change) ||
                      (drop != nullptr && i >= next_ && leaves_gap(lists_[i], drop->through));
      }
    };
    if (!visit_changing_names(db_, key, change, look_at)) is_spoiled_ = true;
  }

  // Whether the list would show no one instant if the events up to that one went now.
  bool leaves_gap(const EventList& list, leaderboard::EventId dropped) const {
    if (list.range.most == 0 || dropped < list.range.first) return false;
    // Read from the newest, it can end sooner, and so show the present, as long as no event has come since.
    return !list.range.reverse || dropped > list.range.last || list.stream.events->last_id() != newest_;
  }

  Status add_events(const Call& call) {
    return reply_.add_piece(call, [this](Call& piece) -> Status {
      const auto taken = take_events(piece, lists_[next_], kListedPerPiece);
      RANKD_TRY(taken);
      count_ += *taken;
      return {};
    });
  }

  Status end_list(const Call& call) {
    const auto write_head = [this](Call& piece) {
      if (by_key_) write_key_of_list(piece.reply, lists_[next_]);
      piece.reply.array(std::exchange(count_, 0));
      return Status();
    };
    RANKD_TRY(reply_.add_piece(call, write_head, LongReply::End::kFirst));
    reply_.begin_section();
    ++next_;
    return {};
  }

  std::vector<EventList> lists_;
  bool by_key_;
  int db_;
  bool is_cached_;
  leaderboard::EventId newest_;  // of the first list, at the start. A reversed list is the only one.
  bool is_spoiled_ = false;
  size_t next_ = 0;
  uint64_t count_ = 0;  // of that list's events so far
  LongReply reply_;
  keyspace::Tap tap_;
};

Status list_events_in_slices(Call& call, const std::vector<EventList>& lists, bool by_key) {
  std::vector<std::string_view> keys;
  keys.reserve(lists.size());
  for (const EventList& list : lists) keys.push_back(list.stream.key);
  return engine::run_as_task(call, {keys}, [&]() -> engine::Task {
    return [listing = std::make_shared<EventListing>(call, lists, by_key)](Call& slice, Budget& budget) {
      return listing->advance(slice, budget);
    };
  });
}

}  // namespace

// How many there are shows only in listing them, so it tries at once, and begins a task if that takes too
// long.
Status answer_with_events(Call& call, const std::vector<EventList>& lists, bool by_key) {
  const size_t start = call.reply.mark();
  if (by_key) write_head_of_lists(call.reply, lists.size());
  uint64_t left = engine::may_run_as_task(call) ? kMostListedAtOnce / kMembersPerEvent : UINT64_MAX;
  for (EventList list : lists) {
    if (by_key) write_key_of_list(call.reply, list);
    const size_t mark = call.reply.mark();
    const auto count = take_events(call, list, left);
    RANKD_TRY(count);
    left -= *count;
    if (left == 0) {
      call.reply.rewind(start);
      return list_events_in_slices(call, lists, by_key);
    }
    call.reply.array_since(mark, *count);
  }
  return {};
}

}  // namespace rankd::commands
