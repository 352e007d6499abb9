#pragma once

#include <span>
#include <string>
#include <vector>

#include "rankd/leaderboard/durations.h"
#include "rankd/leaderboard/outline.h"

namespace rankd::leaderboard {

class GroupBoards;
struct Options;
struct Part;

// The ids of a member's oldest and newest writes that can still be taken back. Both are 0 if there is none.
struct Revocable {
  uint64_t oldest = 0;
  uint64_t newest = 0;
};

// What a feature tells of the things that it holds.
class HoldingHooks {
 public:
  virtual bool knows(std::string_view /*member*/, Nanos /*now*/) const { return false; }
  virtual Revocable revocable(std::string_view /*member*/, Nanos /*now*/) const { return {}; }
  // When an event last repeated the score of the member's entry; kLongAgo if it knows of none.
  virtual Nanos confirmed_at(PeriodId, std::string_view /*member*/) const { return kLongAgo; }
  // Whether it holds something that must outlast the board's last entry.
  virtual bool keeps_key() const { return false; }
  virtual size_t bytes() const = 0;

  // These list what would rebuild it; outline.h has an example. The first is for what decides where an entry
  // lands, and the second comes after the entries.
  virtual void outline_first(Outline&) const {}
  virtual void outline(Nanos /*now*/, Outline&) const {}
  // This comes before any feature's outline_first(). It is for what KEEP or the duties go by.
  virtual void outline_start(Outline&) const {}

  // The copy of a part is a board of its own. These add the options that it keeps, and list what it keeps
  // about the members of the part's board, before their entries.
  virtual void add_options_of_copy(const Part&, Options&) const {}
  virtual void outline_copy(const Part&, const FindBoard&, Outline&) const {}

  // The table in which a request will look its member up, so that a batch can fetch it ahead; or null.
  virtual const ranking::Index* table_for(bool /*writing*/) const { return nullptr; }

  // For a feature that keeps numbers about a member beside its score, which formulas may then use by name.
  // The names never change. Change the numbers before the member's entry is put, since views read them when
  // they hear of that; if the entry stays as it is, announce an EntryChange from it to itself.
  virtual std::vector<std::string_view> number_names() const { return {}; }
  // Fills in one number for each of those names. The member has an entry in that period.
  virtual void read_numbers(PeriodId, std::string_view /*member*/, std::span<double> /*numbers*/) const {}

  // For a feature that sorts members into groups. Each gives nothing for a grouping that is not its own.
  virtual const GroupBoards* group_boards(PeriodId, uint8_t /*grouping*/) const { return nullptr; }
  virtual std::string group_of(PeriodId, uint8_t /*grouping*/, std::string_view /*member*/) const {
    return {};
  }

 protected:
  ~HoldingHooks() = default;
};

}  // namespace rankd::leaderboard
