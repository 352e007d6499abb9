#include "model/naive/groups.h"

#include <algorithm>

namespace rankd::model {
namespace {

Entry total_of(const Standings& team) {
  Entry total{{}, team.front()->second.time};
  for (size_t field = 0; field < team.front()->second.score.size(); ++field) {
    Wide sum = 0;
    for (const Row* row : team) sum += static_cast<Wide>(row->second.score[field]);
    total.score.push_back(clamp_to_field(sum));
  }
  for (const Row* row : team) total.time = std::max(total.time, row->second.time);
  return total;
}

}  // namespace

bool set_group(Leaderboard& board, const std::string& name, const std::string& grouping,
               const std::string& group) {
  Member& member = board.members[name];
  const Groups before = member.groups;
  member.groups[grouping] = group;
  if (group.empty()) member.groups.erase(grouping);
  for (auto& [period, entry] : member.entries) {
    if (!board.has_ended(period)) entry.groups = member.groups;
  }
  return member.groups != before;
}

Board group_board(const Board& whole, const std::string& grouping, const std::string& group) {
  Board board{.schema = whole.schema, .shown_groupings = whole.shown_groupings};
  for (const Row& row : whole.entries) {
    const Groups& groups = row.second.groups;
    if (whole.hidden.contains(row.first) || !groups.contains(grouping)) continue;
    if (groups.at(grouping) == group) board.entries.insert(row);
  }
  return board;
}

Board group_board_of(const Board& whole, const std::string& grouping, const std::string& member) {
  const Entry* entry = whole.find(member);
  const bool has_one = entry != nullptr && entry->groups.contains(grouping);
  return group_board(whole, grouping, has_one ? entry->groups.at(grouping) : "");
}

Board team_board(const Board& whole, const Grouping& grouping) {
  std::map<std::string, Standings> teams;
  for (const Row* row : whole.standings()) {
    const Groups& groups = row->second.groups;
    if (groups.contains(grouping.name)) teams[groups.at(grouping.name)].push_back(row);
  }
  Board board{grouping.counted == 0 ? Schema{{Field{0}}, Ties::kMember} : whole.schema};
  for (auto& [name, team] : teams) {
    if (grouping.counted == 0) {
      board.entries[name] = {{static_cast<long double>(team.size())}};
    } else if (team.size() >= grouping.counted || !whole.schema.fields.front().ascending) {
      team.resize(std::min(team.size(), grouping.counted));
      board.entries[name] = total_of(team);
    }
  }
  return board;
}

}  // namespace rankd::model
