#pragma once

#include <string>
#include <vector>

#include "rankd/leaderboard/parts/grouping.h"
#include "rankd/ranking/name_table.h"

namespace rankd::leaderboard {

// Members and the groups that they are in. A group's name is kept once, for as long as some member has
// it, and a member holds only its number: a byte or two for each grouping.
class Roster {
 public:
  // The members, in the order in which they came.
  const ranking::Index& members() const { return members_.index(); }
  size_t bytes() const { return members().bytes() + numbers_.index().bytes() + name_bytes_; }

  // None for a member that is not listed. The names are good for as long as some member has them.
  std::optional<Membership> find(std::string_view member) const;
  // Its group in one grouping, or empty if it has none. This leaves the other groups' names unread.
  std::string_view group(std::string_view member, uint8_t grouping) const;
  // Lists the member, even if it is in no group.
  void set(std::string_view member, const Membership& groups);
  void erase(std::string_view member);
  void rename(std::string_view member, std::string_view name) { members_.rename(member, name); }

 private:
  // Two numbers share a word. The first four groupings have the low halves, so that the high ones
  // are usually 0 throughout a leaf, and take no room.
  static constexpr size_t kWords = Grouping::kMaxGroupings / 2;
  using Table = ranking::NameTable<kWords>;

  struct Name {
    std::string text;
    uint64_t uses = 0;
  };

  static uint32_t number_in(const Table::Numbers& words, size_t grouping) {
    return static_cast<uint32_t>(words[grouping % kWords] >> 32 * (grouping / kWords));
  }
  std::string_view group_in(const Table::Numbers& words, size_t grouping) const;
  uint32_t acquire(std::string_view group);
  void release(const Table::Numbers& words);

  Table members_;
  ranking::NameTable<1> numbers_;             // of the groups, from 1; 0 stands for no group
  std::vector<std::unique_ptr<Name>> names_;  // by number - 1; null where the number is free
  std::vector<uint32_t> free_numbers_;
  size_t name_bytes_ = 0;
};

}  // namespace rankd::leaderboard
