// LB. commands that give all that a board holds, or all that it holds about one member.

#include "transfer.h"

#include <algorithm>
#include <tuple>

#include "commands/boards.h"
#include "commands/families.h"
#include "rankd/leaderboard/history/remembered_write.h"
#include "readers.h"

namespace rankd::commands {
namespace {

// One of a board's tables of members.
struct Chapter {
  // Facts must be imported in this order, as whatever decides where an entry lands comes before it.
  enum Topic : uint8_t { kHidden, kGroups, kTiers, kSeats, kEntries, kHiddenEntries, kBuckets, kAttempts };
  // A chapter's topic, kind of period and period, which stay the same however the board changes.
  using Position = std::tuple<int64_t, int64_t, int64_t>;

  Position position() const { return {topic, period.kind, period.number}; }

  Topic topic;
  leaderboard::PeriodId period;
  const ranking::Index* members;
};

// Lists the chapters in the order of their positions.
std::vector<Chapter> chapters_of(const keyspace::Reading& reading) {
  if (reading.leaderboard == nullptr) return {{Chapter::kEntries, {}, &reading.board().ranked()}};
  const leaderboard::Leaderboard& board = *reading.leaderboard;
  std::vector<Chapter> chapters{{Chapter::kHidden, {}, &board.hidden_members()},
                                {Chapter::kGroups, {}, &board.groups().roster().members()},
                                {Chapter::kTiers, {}, &board.league().tiered()}};
  for (const int64_t round : board.league().rounds()) {
    chapters.push_back({Chapter::kSeats, {0, round}, board.league().seated(round)});
  }
  board.periods().for_each_board([&](leaderboard::PeriodId period, const ranking::Board& stored) {
    chapters.push_back({Chapter::kEntries, period, &stored.ranked()});
  });
  board.periods().for_each_board([&](leaderboard::PeriodId period, const ranking::Board& stored) {
    if (stored.hidden() != nullptr) chapters.push_back({Chapter::kHiddenEntries, period, stored.hidden()});
  });
  board.periods().for_each_window([&](uint8_t kind, const leaderboard::Window& window) {
    chapters.push_back({Chapter::kBuckets, {kind, 0}, &window.members()});
  });
  for (const int64_t period : board.attempts().periods()) {
    chapters.push_back({Chapter::kAttempts, {0, period}, board.attempts().members(period)});
  }
  return chapters;
}

// Gathers facts about one board.
class FactList {
 public:
  explicit FactList(const keyspace::Reading& reading)
      : reading_(reading), options_(*reading.options), board_(reading.leaderboard) {}

  size_t count() const { return facts_.size(); }

  void write(resp::Writer& reply) const {
    reply.array(facts_.size());
    for (const auto& [type, properties] : facts_) {
      reply.map(1 + properties.size());
      reply.bulk("fact");
      reply.bulk(type);
      for (const auto& [name, value] : properties) {
        reply.bulk(name);
        reply.bulk(value);
      }
    }
  }

  // Adds the facts that all others depend on.
  void add_opening() {
    for (const auto& setting : options_.settings()) {
      if (setting.value) add("option", {{"option", std::string(setting.name)}, {"value", *setting.value}});
    }
    if (board_ == nullptr) return;
    for (const auto& series : board_->periods().series()) {
      int64_t season = 1;
      for (const Nanos start : series.timeline.season_starts()) {
        add("season",
            {{"number", std::to_string(++season)}, {"time", scaled_text(start, kMillisecondPlaces)}});
      }
    }
  }

  // A round that has ended is decided as soon as the board learns of it, so that must come last.
  void add_closing() {
    if (board_ == nullptr) return;
    for (const int64_t round : board_->league().rounds()) {
      for (size_t tier = 0; tier < options_.tiers.size(); ++tier) {
        const uint64_t given = board_->league().next_seat(round, "", static_cast<uint8_t>(tier)).number;
        if (given == 0) continue;
        add("seats", {{"period", name_of({0, round})},
                      {"tier", options_.tiers[tier].name},
                      {"number", std::to_string(given)}});
      }
    }
    if (const auto round = board_->league().undecided()) add("round", {{"period", name_of({0, *round})}});
  }

  void add_member(const Chapter& chapter, ranking::Cursor listed) {
    const std::string member(listed.member());
    switch (chapter.topic) {
      case Chapter::kHidden:
        return add("hidden", {{"member", member}});
      case Chapter::kGroups:
        return add_groups({{"member", member}}, board_->groups().present(member));
      case Chapter::kTiers:
        return add("tier",
                   {{"member", member}, {"tier", options_.tiers[board_->league().tier(member)].name}});
      case Chapter::kSeats:
        return add_seat(chapter.period, member);
      case Chapter::kEntries:
      case Chapter::kHiddenEntries:
        return add_entry(chapter.period, listed);
      case Chapter::kBuckets:
        return add_buckets(chapter.period, member);
      case Chapter::kAttempts:
        return add(
            "attempts",
            about(chapter.period, member,
                  {{"number", std::to_string(board_->attempts().spent(chapter.period.number, member))}}));
    }
  }

  // These two say only that something is held, and are not exported.
  void add_history(std::string_view member, Nanos now) {
    if (board_ == nullptr) return;
    size_t writes = 0;
    board_->history().visit(member, now, [&](std::string_view record) {
      if (leaderboard::RememberedWrite::decode(record, *options_.schema)->id != 0) ++writes;
      return true;
    });
    if (writes > 0) add("history", {{"member", std::string(member)}, {"number", std::to_string(writes)}});
  }
  void add_tokens(std::string_view member) { add("tokens", {{"member", std::string(member)}}); }

 private:
  using Properties = std::vector<std::pair<std::string, std::string>>;

  void add(std::string_view type, Properties properties) { facts_.emplace_back(type, std::move(properties)); }

  std::string name_of(leaderboard::PeriodId period) const {
    const leaderboard::Timeline& timeline = board_->periods().series()[period.kind].timeline;
    const std::string kind = timeline.kind().text();
    return timeline.kind().recurs() ? kind + ':' + timeline.name(period.number) : kind;
  }

  // Puts the period, if the board has periods, and the member in front of the other properties.
  Properties about(leaderboard::PeriodId period, std::string_view member, Properties others = {}) const {
    others.emplace(others.begin(), "member", member);
    if (!options_.periods.empty()) others.emplace(others.begin(), "period", name_of(period));
    return others;
  }

  Properties properties_of(const ranking::Entry& entry, std::optional<std::string_view> meta) const {
    Properties properties{{"score", options_.schema->score_text(entry.score)},
                          {"time", scaled_text(entry.time, kMillisecondPlaces)}};
    if (meta) properties.emplace_back("meta", *meta);
    return properties;
  }

  void add_groups(Properties properties, const leaderboard::Membership& groups) {
    for (size_t i = 0; i < options_.groupings.size(); ++i) {
      if (!groups[i].empty())
        properties.emplace_back(std::string(kGroupProperty) + options_.groupings[i].name, groups[i]);
    }
    add("groups", std::move(properties));
  }

  void add_seat(leaderboard::PeriodId round, std::string_view member) {
    const auto seat = board_->league().seat(round.number, member);
    if (!seat) return;
    Properties properties{{"tier", options_.tiers[seat->tier].name},
                          {"number", std::to_string(seat->number)}};
    if (board_->league().undecided() != round.number) {
      properties.emplace_back("move", kFactMoves[static_cast<size_t>(seat->move)]);
    }
    add("seat", about(round, member, std::move(properties)));
  }

  void add_entry(leaderboard::PeriodId period, ranking::Cursor entry) {
    const ranking::Board& stored = board_ != nullptr ? *board_->periods().find(period) : reading_.board();
    const std::string_view member = entry.member();
    std::optional<std::string_view> meta;
    if (const std::string* const found = stored.meta(member)) meta = *found;
    add("entry", about(period, member, properties_of(stored.schema().entry(entry), meta)));
    if (board_ != nullptr && board_->groups().keeps(period, member)) {
      add_groups(about(period, member), board_->groups().in_period(period, member));
    }
  }

  // The window says in which order its buckets and its metadata must be put back.
  void add_buckets(leaderboard::PeriodId period, std::string_view member) {
    const leaderboard::Window& window = *board_->periods().window(period.kind);
    const auto translate = [&](const leaderboard::BoardChange& change) {
      if (const auto* const bucket = std::get_if<leaderboard::change::Restore>(&change)) {
        Properties properties = properties_of(bucket->entry, bucket->meta);
        properties.emplace_back("number", std::to_string(bucket->period.number));
        add("bucket", about(period, member, std::move(properties)));
      } else {
        add("meta", about(period, member,
                          {{"meta", std::string(std::get<leaderboard::change::SetMeta>(change).meta)}}));
      }
      return Status();
    };
    RANKD_CHECK_OK(leaderboard::Window::describe(period.kind, member, window.buckets(member),
                                                 window.pinned_meta(member), translate));
  }

  const keyspace::Reading& reading_;
  const leaderboard::Options& options_;
  const leaderboard::Leaderboard* board_;  // This is null for a plain board.
  std::vector<std::pair<std::string_view, Properties>> facts_;
};

// How far an export has come: a chapter, and the cursor of a scan of its members.
struct ExportCursor {
  static Result<ExportCursor> parse(std::string_view text) {
    if (text == "0") return ExportCursor();
    std::vector<int64_t> numbers;
    const auto parts = split(text.substr(0, 100), '.');
    for (const std::string_view part : parts) {
      if (const auto number = parse_integer(part)) numbers.push_back(*number);
    }
    if (parts.size() != 4 || numbers.size() != 4 || numbers[0] < 0 || numbers[0] > Chapter::kAttempts) {
      return fail("invalid cursor {}: give 0, or the one that the last reply had", quote(text));
    }
    return ExportCursor{{numbers[0], numbers[1], numbers[2]}, static_cast<uint64_t>(numbers[3])};
  }
  std::string text() const {
    const auto [topic, kind, period] = chapter;
    return fmt::format("{}.{}.{}.{}", topic, kind, period, scan);
  }

  Chapter::Position chapter;
  uint64_t scan = 0;
};

// Adds about `count` facts, and returns where to go on, unless none is left.
std::optional<ExportCursor> export_members(const keyspace::Reading& reading, ExportCursor cursor,
                                           size_t count, FactList& facts) {
  // In a window one member may have thousands of facts, so only a few are taken at a time.
  constexpr size_t kMembersPerStep = 16;
  std::vector<ranking::Cursor> found;
  for (const Chapter& chapter : chapters_of(reading)) {
    if (chapter.position() < cursor.chapter) continue;
    if (chapter.position() != cursor.chapter) cursor = {chapter.position()};
    do {
      if (facts.count() >= count) return cursor;
      found.clear();
      cursor.scan = chapter.members->scan(cursor.scan, kMembersPerStep, found);
      for (const ranking::Cursor member : found) facts.add_member(chapter, member);
    } while (cursor.scan != 0);
  }
  return std::nullopt;
}

bool is_view(const keyspace::Reading& reading) {
  return reading.value != nullptr && reading.value->as<keyspace::View>() != nullptr;
}

Result<keyspace::Reading> read_whole_board(const Call& call, std::string_view key) {
  auto reading = read_key(call, key);
  if (reading.ok() && reading->names_part)
    return fail("{} is only a part of a board: give the board's own key", quote(key));
  return reading;
}

Status lb_export(Call& call) {
  constexpr int64_t kMostFacts = 10'000;
  const auto key = call.args.key();
  const auto cursor_text = call.args.text();
  const int64_t count = call.args.take("COUNT") ? call.args.at_least(1, "COUNT must be 1 or more") : 100;
  expect_end(call.args, "COUNT");
  const auto reading = read_whole_board(call, key);
  RANKD_TRY(reading);
  if (reading->value == nullptr) return fail("no such key {}", quote(key));
  if (is_view(*reading)) return fail("{} is a view, which holds nothing of its own", quote(key));
  const auto cursor = ExportCursor::parse(cursor_text);
  RANKD_TRY(cursor);

  FactList facts(*reading);
  if (cursor_text == "0") facts.add_opening();
  const auto next = export_members(*reading, *cursor, std::min(count, kMostFacts), facts);
  if (!next) facts.add_closing();
  call.reply.array(2);
  call.reply.bulk(next ? next->text() : "0");
  facts.write(call.reply);
  return {};
}

Status lb_find(Call& call) {
  const auto key = call.args.key();
  const auto member = call.args.member();
  const auto reading = read_whole_board(call, key);
  RANKD_TRY(reading);
  if (reading->value == nullptr || is_view(*reading)) {
    call.reply.null_array();
    return {};
  }
  FactList facts(*reading);
  for (const Chapter& chapter : chapters_of(*reading)) {
    if (const ranking::Cursor listed = chapter.members->find(member)) facts.add_member(chapter, listed);
  }
  const Nanos now = call.keyspace.time();
  facts.add_history(member, now);
  const keyspace::Tokens* const tokens = database_of(call).tokens().find(key);
  if (tokens != nullptr && tokens->knows(member, now)) facts.add_tokens(member);
  facts.write(call.reply);
  return {};
}

constexpr Command kTransferCommands[] = {
    {"lb.export", -3, kRead, kOneKey, lb_export, "key cursor [COUNT count]",
     "Gives a page of the facts that make up a board, and the cursor of the next."},
    {"lb.find", 3, kRead, kOneKey, lb_find, "key member",
     "Gives all the facts that a board holds about a member."},
    {"lb.import", -4, kWrite | kGrows | kBlind | kModerate, kOneKey, lb_import,
     "key property value [property value ...]",
     "Applies one fact from LB.EXPORT, whatever the board's rules say."},
};

}  // namespace

Family transfer_family() { return {"Leaderboards", "leaderboard", kTransferCommands}; }

}  // namespace rankd::commands
