#pragma once

#include <array>
#include <memory>
#include <vector>

#include "node_pool.h"
#include "rankd/ranking/index.h"
#include "search.h"

namespace rankd::ranking {

// What a link skips.
struct Span {
  uint32_t entries = 0;
  uint32_t scores = 0;
};

// A node of an upper level. Link i leads to `below[i]`, and carries the first key under it and its
// two spans. The key's member is not copied: the rare search that needs it asks the leaf.
struct Branch : Node {
  static constexpr int kMaxLinks = std::tuple_size_v<PaddedWords>;
  using Counters = std::array<uint32_t, kMaxLinks>;

  Branch(int height, int tail_length)
      : level(height), tail_words(tail_length), tails(kMaxLinks * tail_length) {
    truncate(0);
  }
  size_t bytes() const { return sizeof(Branch) + tails.size() * sizeof(Word); }
  // The link under which entries with this first word begin.
  int slot_for(Word lead) const { return std::max(count_below(leads, count, lead) - 1, 0); }
  void truncate(int links) {
    count = links;
    std::fill(leads.begin() + links, leads.end(), kHighestWord);
  }

  // The spans lie right after the header, so one run of lines has all that a climb reads.
  void prefetch_spans() const { prefetch_bytes(this, 5 * kCacheLine); }
  void prefetch_whole() const { prefetch_bytes(this, sizeof(Branch)); }

  int level;  // 1 links to leaves
  int tail_words;
  Counters entries{};
  Counters scores{};
  PaddedWords leads;
  std::array<Node*, kMaxLinks> below{};
  std::vector<Word> tails;
};

// The levels above the leaves of a large index. It is told of every change to a leaf, and keeps the
// keys and spans of the links above it true.
class Levels {
 public:
  Levels(Leaf& first, Shape shape);

  Span total() const { return total_; }
  size_t bytes() const { return branches_.bytes(); }

  // The leaf in which the gap lies, or at whose end.
  Leaf& find(const Gap& gap) const;
  // The branch on level 1 under which entries with this first word begin.
  const Branch& lowest_branch(Word lead) const;
  // The leaf with the entry, or the distinct score, of that number, which is made relative to it.
  Leaf& select(Branch::Counters Branch::*counters, size_t& number) const;
  // How many entries, or distinct scores, lie in the leaves before this one.
  static size_t before(Branch::Counters Branch::*counters, const Leaf& leaf);

  // Tells of entries or scores that a leaf has gained, or with negative numbers lost.
  void count(const Leaf& leaf, int entries, int scores);
  // Tells of a leaf's new first entry.
  static void rekey(const Leaf& leaf);
  // Links a new leaf, with the entries that it has, right after another.
  void link(Leaf& leaf, Leaf& after);
  void unlink(Leaf& leaf);

  bool is_consistent() const;

 private:
  void link_after(Node& node, Node& after, Span span);
  void split(Branch& branch);
  void unlink_node(Node& node);
  void merge_with_sibling(Branch& branch);
  Branch& new_branch(int level);

  NodePool<std::unique_ptr<Branch>> branches_;
  int tail_words_;
  Branch* top_;
  Span total_;
};

}  // namespace rankd::ranking
