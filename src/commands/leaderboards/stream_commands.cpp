// Redis's commands that read a stream. The only streams are boards' events.

#include <any>
#include <charconv>

#include "commands/boards.h"
#include "commands/families.h"
#include "event_lists.h"
#include "rankd/engine/engine.h"
#include "rankd/leaderboard/events/events.h"

namespace rankd::commands {
namespace {

using leaderboard::EventId;
using leaderboard::Events;

// A name that stands for nothing reads as an empty stream, and so does that of a board without EVENTS.
Result<Stream> open_stream(Call& call, std::string_view key) {
  const auto board = database_of(call).read_stream_owner(key);
  RANKD_TRY(board);
  return Stream{key, &(*board != nullptr ? **board : leaderboard::blank_leaderboard()).feature<Events>()};
}

std::optional<uint64_t> parse_id_half(std::string_view text) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

// Reads `ms-sequence`, or `ms` alone, which then gets `sequence`.
Result<EventId> parse_event_id(std::string_view text, uint64_t sequence) {
  const size_t dash = text.find('-');
  const auto first = parse_id_half(text.substr(0, dash));
  const auto second = dash != std::string_view::npos ? parse_id_half(text.substr(dash + 1)) : sequence;
  if (!first || !second) return redis_error("Invalid stream ID specified as stream command argument");
  return EventId{*first, *second};
}

Result<EventId> parse_range_end(std::string_view text, bool is_start) {
  if (text == "-") return EventId();
  if (text == "+") return EventId::highest();
  const bool is_open = text.starts_with('(');
  auto id = parse_event_id(text.substr(is_open ? 1 : 0), is_start ? 0 : UINT64_MAX);
  if (!id.ok() || !is_open) return id;
  if (const auto inside = is_start ? id->successor() : id->predecessor()) return *inside;
  return redis_error("invalid {} ID for the interval", is_start ? "start" : "end");
}

Status xlen(Call& call) {
  const auto key = call.args.key();
  RANKD_TRY(call.args.status());
  const auto stream = open_stream(call, key);
  RANKD_TRY(stream);
  call.reply.integer(static_cast<int64_t>(stream->events->log().size()));
  return {};
}

template <bool kReverse>
Status xrange(Call& call) {
  Arguments& args = call.args;
  const auto key = args.key();
  const Request ends = args.texts(2);
  RANKD_TRY(args.status());
  const auto first = parse_range_end(ends[kReverse ? 1 : 0], true);
  RANKD_TRY(first);
  const auto last = parse_range_end(ends[kReverse ? 0 : 1], false);
  RANKD_TRY(last);
  EventRange range{*first, *last, kReverse};
  while (args.remaining() > 1 && args.take("COUNT")) range.most = std::max<int64_t>(args.integer(), 0);
  RANKD_TRY(args.finish());
  const auto stream = open_stream(call, key);
  RANKD_TRY(stream);
  if (range.most > 0) return answer_with_events(call, {{*stream, range}}, false);
  call.reply.null_array();
  return {};
}

struct XreadRequest {
  Status read(Arguments& args) {
    while (!args.done() && keys.empty()) {
      const bool has_more = args.remaining() > 1;
      if (has_more && args.take("COUNT")) {
        const int64_t count = args.integer();
        most = count > 0 ? count : UINT64_MAX;
      } else if (has_more && args.take("BLOCK")) {
        const Millis given = args.integer("timeout is not an integer or out of range");
        if (given < 0) return redis_error("timeout is negative");
        timeout = std::min(given, leaderboard::kForever / kMillisecond) * kMillisecond;
      } else if (has_more && args.take("STREAMS")) {
        if (args.remaining() % 2 != 0) {
          return redis_error(
              "Unbalanced 'xread' list of streams: for each stream key an ID, '+', or '$' must be "
              "specified.");
        }
        keys = args.keys(args.remaining() / 2);
        ids = args.texts(args.remaining());
      } else {
        args.fail_syntax();
      }
    }
    if (keys.empty()) args.fail_syntax();
    return args.status();
  }

  uint64_t most = UINT64_MAX;
  std::optional<Nanos> timeout;
  Request keys;
  Request ids;
};

std::optional<EventId> first_event_in(const Events& events, const EventRange& range) {
  std::optional<EventId> found;
  events.log().read(range.first, range.last, range.reverse, [&](const leaderboard::Event& event) {
    found = event.id;
    return false;
  });
  return found;
}

// The id after which XREAD begins. `$` and `+` stand for what the stream holds when the command arrives.
Result<EventId> resolve_read_id(const Events& events, std::string_view text) {
  if (text != "$" && text != "+") return parse_event_id(text, 0);
  const auto newest = text == "+" ? first_event_in(events, {.reverse = true}) : std::nullopt;
  return newest ? *newest->predecessor() : events.last_id();
}

Status xread(Call& call) {
  XreadRequest request;
  RANKD_TRY(request.read(call.args));
  std::vector<EventId> after;
  if (call.session.wait) {
    if (const auto* const noted = std::any_cast<std::vector<EventId>>(&call.session.wait->notes))
      after = *noted;
  }
  std::vector<EventList> ready;
  for (size_t i = 0; i < request.keys.size(); ++i) {
    const auto stream = open_stream(call, request.keys[i]);
    RANKD_TRY(stream);
    if (i == after.size()) {
      const auto id = resolve_read_id(*stream->events, request.ids[i]);
      RANKD_TRY(id);
      after.push_back(*id);
    }
    if (after[i] != EventId() && stream->events->has_gap_after(after[i])) {
      return fail(Code::kGap, "events of {} after {} have been dropped already: 0 reads those that are left",
                  quote(stream->board()), after[i].text());
    }
    if (after[i] < stream->events->last_id() && first_event_in(*stream->events, {*after[i].successor()}))
      ready.push_back({*stream, {.first = *after[i].successor(), .most = request.most}});
  }

  if (ready.empty() && request.timeout) {
    RANKD_TRY(call.block(request.keys, *request.timeout));
    if (call.engine.dispatcher().may_wait(call.session)) call.session.wait->notes = std::move(after);
    return {};
  }
  if (!ready.empty()) return answer_with_events(call, ready, true);
  call.reply.null_array();
  return {};
}

constexpr Command kStreamCommands[] = {
    {"xlen", 2, kRead | kFast, kOneKey, xlen, "key", "Counts the events of a board, given as key@events."},
    {"xrange", -4, kRead, kOneKey, xrange<false>, "key start end [COUNT count]",
     "Gives the events between two IDs, oldest first."},
    {"xrevrange", -4, kRead, kOneKey, xrange<true>, "key end start [COUNT count]",
     "Gives the events between two IDs, newest first."},
    {"xread", -4, kRead | kBlocking, engine::kKeysAfterStreams, xread,
     "[COUNT count] [BLOCK milliseconds] STREAMS key [key ...] id [id ...]",
     "Gives the events after an ID, or waits for some."},
};

}  // namespace

Family stream_family() { return {"Events", "stream", kStreamCommands}; }

}  // namespace rankd::commands
