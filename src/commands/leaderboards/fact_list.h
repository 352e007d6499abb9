#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "commands/boards.h"

namespace rankd::commands {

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
std::vector<Chapter> chapters_of(const keyspace::Reading& reading);

// Gathers facts about one board, and writes them as a reply.
class FactList {
 public:
  explicit FactList(const keyspace::Reading& reading)
      : reading_(reading), options_(*reading.options), board_(reading.leaderboard) {}

  size_t count() const { return facts_.size(); }
  void write(resp::Writer& reply) const;

  // Adds the facts that all others depend on: the options and the seasons.
  void add_opening();
  // Adds what the chapter holds about the member that it lists there.
  void add_member(const Chapter& chapter, ranking::Cursor listed);
  // Adds a league's counts of seats and its undecided round. They come last, since a board that imports a
  // round which has ended decides it at once.
  void add_closing();
  // These two say only that something is held, and are not exported.
  void add_history(std::string_view member, Nanos now);
  void add_tokens(std::string_view member);

 private:
  using Properties = std::vector<std::pair<std::string, std::string>>;

  void add(std::string_view type, Properties properties);
  std::string name_of(leaderboard::PeriodId period) const;
  // Puts the period, if the board has periods, and the member in front of the other properties.
  Properties about(leaderboard::PeriodId period, std::string_view member, Properties others = {}) const;
  Properties properties_of(const ranking::Entry& entry, std::optional<std::string_view> meta) const;
  void add_groups(Properties properties, const leaderboard::Membership& groups);
  void add_seat(leaderboard::PeriodId round, std::string_view member);
  void add_entry(leaderboard::PeriodId period, ranking::Cursor entry);
  void add_buckets(leaderboard::PeriodId period, std::string_view member);

  const keyspace::Reading& reading_;
  const leaderboard::Options& options_;
  const leaderboard::Leaderboard* board_;  // This is null for a plain board.
  std::vector<std::pair<std::string_view, Properties>> facts_;
};

}  // namespace rankd::commands
