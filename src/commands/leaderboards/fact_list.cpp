#include "fact_list.h"

#include "facts.h"
#include "rankd/leaderboard/history/remembered_write.h"
#include "readers.h"

namespace rankd::commands {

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

void FactList::write(resp::Writer& reply) const {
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

void FactList::add_opening() {
  for (const auto& setting : options_.settings()) {
    if (setting.value) add("option", {{"option", std::string(setting.name)}, {"value", *setting.value}});
  }
  if (board_ == nullptr) return;
  for (const auto& series : board_->periods().series()) {
    int64_t season = 1;
    for (const Nanos start : series.timeline.season_starts()) {
      add("season", {{"number", std::to_string(++season)}, {"time", scaled_text(start, kMillisecondPlaces)}});
    }
  }
}

void FactList::add_closing() {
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

void FactList::add_member(const Chapter& chapter, ranking::Cursor listed) {
  const std::string member(listed.member());
  switch (chapter.topic) {
    case Chapter::kHidden:
      return add("hidden", {{"member", member}});
    case Chapter::kGroups:
      return add_groups({{"member", member}}, board_->groups().present(member));
    case Chapter::kTiers:
      return add("tier", {{"member", member}, {"tier", options_.tiers[board_->league().tier(member)].name}});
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

void FactList::add_history(std::string_view member, Nanos now) {
  if (board_ == nullptr) return;
  size_t writes = 0;
  board_->history().visit(member, now, [&](std::string_view record) {
    if (leaderboard::RememberedWrite::decode(record, *options_.schema)->id != 0) ++writes;
    return true;
  });
  if (writes > 0) add("history", {{"member", std::string(member)}, {"number", std::to_string(writes)}});
}

void FactList::add_tokens(std::string_view member) { add("tokens", {{"member", std::string(member)}}); }

void FactList::add(std::string_view type, Properties properties) {
  facts_.emplace_back(type, std::move(properties));
}

std::string FactList::name_of(leaderboard::PeriodId period) const {
  const leaderboard::Timeline& timeline = board_->periods().series()[period.kind].timeline;
  const std::string kind = timeline.kind().text();
  return timeline.kind().recurs() ? kind + ':' + timeline.name(period.number) : kind;
}

FactList::Properties FactList::about(leaderboard::PeriodId period, std::string_view member,
                                     Properties others) const {
  others.emplace(others.begin(), "member", member);
  if (!options_.periods.empty()) others.emplace(others.begin(), "period", name_of(period));
  return others;
}

FactList::Properties FactList::properties_of(const ranking::Entry& entry,
                                             std::optional<std::string_view> meta) const {
  Properties properties{{"score", options_.schema->score_text(entry.score)},
                        {"time", scaled_text(entry.time, kMillisecondPlaces)}};
  if (meta) properties.emplace_back("meta", *meta);
  return properties;
}

void FactList::add_groups(Properties properties, const leaderboard::Membership& groups) {
  for (size_t i = 0; i < options_.groupings.size(); ++i) {
    if (!groups[i].empty())
      properties.emplace_back(std::string(kGroupProperty) + options_.groupings[i].name, groups[i]);
  }
  add("groups", std::move(properties));
}

void FactList::add_seat(leaderboard::PeriodId round, std::string_view member) {
  const auto seat = board_->league().seat(round.number, member);
  if (!seat) return;
  Properties properties{{"tier", options_.tiers[seat->tier].name}, {"number", std::to_string(seat->number)}};
  if (board_->league().undecided() != round.number) {
    properties.emplace_back("move", kFactMoves[static_cast<size_t>(seat->move)]);
  }
  add("seat", about(round, member, std::move(properties)));
}

void FactList::add_entry(leaderboard::PeriodId period, ranking::Cursor entry) {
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
void FactList::add_buckets(leaderboard::PeriodId period, std::string_view member) {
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

}  // namespace rankd::commands
