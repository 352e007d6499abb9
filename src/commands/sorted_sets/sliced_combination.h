#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "commands/sorted_sets/operands.h"
#include "rankd/keyspace/walk/frozen.h"
#include "rankd/keyspace/walk/progress.h"
#include "rankd/ranking/combination.h"

namespace rankd::commands {

// How sources make one list of entries, under a schema. A member's result must not depend on the other
// members.
struct Combine {
  std::function<Result<ranking::EntryList>(const ranking::Schema&, Operands&)> of_operands;
  // A shorter way for a union of boards, if there is one: the Combination whose unite() gives the same.
  std::function<std::optional<ranking::Combination>(const ranking::Schema&,
                                                    std::span<const ranking::Board* const>)>
      as_union = nullptr;
};

// A union, intersection, difference or range of large sources, worked out a slice at a time from the sources
// as they were at the start. It divides the job into many small ones, so the arithmetic is the very same:
//
//   sources  --deal by hash-->  batches of about 4,000  --combine each-->  sorted runs  --merge-->  entries
//
// A union deals out all its sources. The others deal out one, and look its members up in the rest.
class SlicedCombination {
 public:
  // `positions` restricts the only source to a range.
  SlicedCombination(Call& call, Request keys, const Operands& operands, ranking::Schema schema,
                    Combine combine, std::optional<ranking::Range> positions = {});
  SlicedCombination(const SlicedCombination&) = delete;
  ~SlicedCombination();

  // Once this is done, the sources are no longer needed, and the methods below may be called.
  Result<keyspace::Progress> advance(Budget& budget);

  const ranking::Schema& schema() const { return schema_; }
  // How many entries are still to be taken.
  size_t size() const { return size_; }
  // Gives the next one in ZRANGE order. Both results are good until the next call.
  void take(std::string_view& member, ranking::WordSpan& key);

 private:
  struct Source {
    std::unique_ptr<keyspace::Frozen> frozen;
    bool is_dealt = false;
    size_t key = 0;    // the position of the first key that names it
    size_t words = 0;  // in each of its entries
  };
  struct Run {
    std::string entries;    // made by pack_entry()
    std::string_view rest;  // those behind the first that has not been taken
    std::string_view member;
    std::vector<ranking::Word> key;
  };
  // A run in the heap, with the first word of its next entry, so that only ties look further.
  using Head = std::pair<ranking::Word, Run*>;

  void deal(size_t source, Budget& budget);
  void find_short_way();
  Status combine_batch(std::string_view batch);
  Status unite_batch(std::string_view batch);
  void add_run(const ranking::EntryList& entries, size_t bytes);
  // Moves the first head on to its run's next entry, and then down to its place in the heap.
  void advance_first_head();
  bool comes_later(const Head& left, const Head& right) const;

  Reclaimer& reclaimer_;
  Operands::Setting setting_;
  ranking::Schema schema_;
  size_t ordered_words_ = schema_.shape().ordered;
  Combine combine_;
  std::vector<Source> sources_;  // each once, however often it is named
  std::vector<size_t> source_of_key_;
  size_t next_to_deal_ = 0;

  // A union of different boards needs no board for each batch. Empty ones then stand for the sources.
  std::deque<ranking::Board> stand_ins_;
  std::vector<const ranking::Board*> stand_in_of_key_;
  std::optional<ranking::Combination> union_;

  std::vector<std::string> batches_;  // for each entry, its source's number and then as pack_entry() has it
  std::deque<Run> runs_;
  std::vector<Head> heads_;
  bool has_given_ = false;  // whether the entry of the first head has been taken
  size_t size_ = 0;
  size_t bytes_ = 0;
};

}  // namespace rankd::commands
