#pragma once

#include <list>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "rankd/base/budget.h"
#include "rankd/keyspace/walk/key_outline.h"
#include "rankd/leaderboard/reach.h"
#include "rankd/ranking/name_table.h"
#include "rankd/ranking/place.h"

namespace rankd::keyspace {

// Takes a key's outline, and gives its changes a slice at a time, as they were when it was listed.
//
// It goes through the outline one chapter after another. Just before a member first changes, the reader
// describes those of its rows that still lie ahead, and keeps the result. It then skips that member, and
// gives what it kept at the end of each chapter:
//
//   chapters   groups          entries of week 9         entries of week 10
//   rows       ann bob cy      cy  ann | bob  dee        bob  ann         the reader is at |
//   kept                                 bob             bob              bob was about to change
//
// So it takes memory in proportion to the members that change. Its owner tells it of each change.
class OutlineReader final : public KeyOutline {
 public:
  // Whether time may work on the key meanwhile. Rows that it could move are read by hash, which is slower.
  enum class Time : uint8_t { kGoesOn, kIsHeld };

  explicit OutlineReader(Time time) : time_(time) {}

  struct Foresight {
    leaderboard::Reach reach;
    size_t kept = 0;  // how many names and rows
  };
  // The change is about to be applied to the key, which has that name now.
  Foresight foresee(const Database& database, std::string_view key, const Change& change);
  // Whether all that the outline required still holds.
  bool is_sound() const;
  bool finished() const { return chapters_.empty(); }
  // Emits the next few changes, and pays a step for each entry or change. It must not have finished. The
  // metadata of loaded entries comes in the same call as they do. `emit` must not change the key.
  Status step(Budget& budget, const EmitChange& emit);
  // The largest part of what it holds.
  size_t bytes() const { return changed_.index().bytes(); }

 private:
  struct Chapter {
    std::optional<Table> table;                     // none once its rows have been read
    std::optional<leaderboard::Sequence> sequence;  // in place of a table, and none once it has ended
    std::list<std::string> kept;                    // encoded changes, in short runs
    // For a table whose order shows, what is kept goes here, by the first word of its row.
    std::map<ranking::Word, std::string> kept_in_order;
  };

  void add_change(const Change& change) override;
  void add_table(Table table) override { chapters_.emplace_back().table = std::move(table); }
  void add_sequence(leaderboard::Sequence sequence) override {
    chapters_.emplace_back().sequence = std::move(sequence);
  }
  void require(std::function<bool()> holds) override { requirements_.push_back(std::move(holds)); }
  void forbid_changes() override { forbids_changes_ = true; }

  size_t keep(std::string_view member);
  static void store(Chapter& chapter, const Change& change);
  static Status emit_kept(std::string_view kept, Budget& budget, const EmitChange& emit);
  static Status emit_kept_before(Chapter& chapter, ranking::Word order, Budget& budget,
                                 const EmitChange& emit);
  Status read_rows(Chapter& chapter, Budget& budget, const EmitChange& emit);
  static Status read_sequence(Chapter& chapter, Budget& budget, const EmitChange& emit);
  bool reads_in_order(const Table& table) const {
    return time_ == Time::kIsHeld || table.describe_run || table.order_shows;
  }
  // These two take the next few rows, and return whether any are left.
  bool take_in_order(const ranking::Index& index, size_t count, std::vector<ranking::Cursor>& rows);
  bool take_by_hash(const ranking::Index& index, size_t count, std::vector<ranking::Cursor>& rows);
  bool has_passed(const Table& table, ranking::Cursor row) const;

  Time time_;
  std::list<Chapter> chapters_;
  std::vector<std::function<bool()>> requirements_;
  ranking::NameTable<0> changed_;
  // How far the first chapter has been read, in its own order or by hash.
  ranking::Place place_;
  uint64_t spot_ = 0;
  bool forbids_changes_ = false;
};

}  // namespace rankd::keyspace
