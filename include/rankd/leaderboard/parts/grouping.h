#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/ranking/board.h"
#include "rankd/ranking/mode.h"

namespace rankd::leaderboard {

// One item of `GROUPS`: a way of sorting members into groups, such as `country` or `guild:top3`.
struct Grouping {
  static constexpr size_t kMaxGroupings = 8;
  static constexpr size_t kMaxName = 64;
  static constexpr size_t kMaxGroupName = 256;
  static constexpr int kMaxTop = 1000;
  static constexpr int kMaxQuorum = 1'000'000;

  // What a team's score is made of.
  enum Total : uint8_t { kMembers, kSum, kTop, kMean, kEarned };

  // Reads the value of `GROUPS` for a board with these fields.
  static Result<std::vector<Grouping>> parse_list(std::string_view text, const ranking::Schema& schema);
  std::string text() const;
  // The fields and tie rule of its team board.
  const ranking::Schema& team_schema(const ranking::Schema& members) const;
  // Call it once the board's fields, ties and mode are all known.
  Status settle(const ranking::Schema& members, const ranking::Mode& mode);
  // What its team board reads as before there is a team. `no_members` is an empty board of the members.
  const ranking::Board& no_teams(const ranking::Board& no_members) const;

  // For a team board whose fields are not those of the members.
  struct OwnFields {
    explicit OwnFields(ranking::Schema fields) : schema(std::move(fields)), empty(schema) {}
    OwnFields(const OwnFields&) = delete;

    ranking::Schema schema;
    ranking::Board empty;
  };

  std::string name;
  Total total = kMembers;
  int top = 0;  // how many members count, for kTop; how many a team needs, for kMean
  std::shared_ptr<const OwnFields> means = nullptr;  // for kMean
};

// A member's group in each grouping of `GROUPS`. It is empty where the member has none.
using Membership = std::array<std::string_view, Grouping::kMaxGroupings>;
inline constexpr Membership kNoGroups{};

// Refuses a name that no group can have. The empty name, which stands for no group, passes.
Status check_group_name(std::string_view group);

}  // namespace rankd::leaderboard
