#include "levels.h"

namespace rankd::ranking {
namespace {

// Neighbours merge when one has fewer links than the first and both together no more than the second.
constexpr int kSparseBranch = Branch::kMaxLinks / 4;
constexpr int kMergedBranch = Branch::kMaxLinks * 3 / 4;

// A fixed trip count and a mask make this a few vector additions.
uint32_t sum_before(const Branch::Counters& counters, int slot) {
  uint32_t sum = 0;
  for (int i = 0; i < Branch::kMaxLinks; ++i) sum += counters[i] & -static_cast<uint32_t>(i < slot);
  return sum;
}

Span span_of(const Leaf& leaf) { return {leaf.count, static_cast<uint32_t>(leaf.scores_before(leaf.count))}; }

Span span_of(const Branch& branch) {
  return {sum_before(branch.entries, branch.count), sum_before(branch.scores, branch.count)};
}

const Leaf& first_leaf(const Branch& branch, int slot) {
  const Node* node = branch.below[slot];
  for (int level = branch.level; level > 1; --level) node = static_cast<const Branch*>(node)->below[0];
  return *static_cast<const Leaf*>(node);
}

Word link_word(const Branch& branch, int slot, int word) {
  return word == 0 ? branch.leads[slot] : branch.tails[slot * branch.tail_words + word - 1];
}

void set_key(Branch& branch, int slot, const Leaf& first) {
  branch.leads[slot] = first.word(0, 0);
  for (int w = 0; w < branch.tail_words; ++w)
    branch.tails[slot * branch.tail_words + w] = first.word(0, w + 1);
}

void set_link(Branch& branch, int slot, Node& node, Span span) {
  branch.below[slot] = &node;
  branch.entries[slot] = span.entries;
  branch.scores[slot] = span.scores;
  node.parent = &branch;
  node.slot = slot;
}

void move_link(Branch& to, int to_slot, const Branch& from, int from_slot) {
  set_link(to, to_slot, *from.below[from_slot], {from.entries[from_slot], from.scores[from_slot]});
  to.leads[to_slot] = from.leads[from_slot];
  std::copy_n(from.tails.begin() + from_slot * from.tail_words, from.tail_words,
              to.tails.begin() + to_slot * to.tail_words);
}

// Moves the links from `slot` on to the end of another branch.
void move_links(Branch& to, Branch& from, int slot) {
  for (int i = slot; i < from.count; ++i) move_link(to, to.count++, from, i);
  from.truncate(slot);
}

// The arithmetic wraps, so a span that was negated subtracts.
void add_above(const Node& start, Span span) {
  for (const Node* node = &start; node->parent != nullptr; node = node->parent) {
    node->parent->entries[node->slot] += span.entries;
    node->parent->scores[node->slot] += span.scores;
  }
}

void rekey_above(const Node& start, const Leaf& first) {
  for (const Node* node = &start; node->parent != nullptr; node = node->parent) {
    set_key(*node->parent, node->slot, first);
    if (node->slot != 0) break;
  }
}

// These two follow the link that `choose` picks in each branch.
template <typename Choose>
const Branch& descend_to_lowest_branch(const Branch& top, Choose choose) {
  const Branch* branch = &top;
  for (int level = top.level; level > 1; --level)
    branch = static_cast<const Branch*>(branch->below[choose(*branch)]);
  return *branch;
}

template <typename Choose>
Leaf& descend(const Branch& top, Choose choose) {
  const Branch& lowest = descend_to_lowest_branch(top, choose);
  return *static_cast<Leaf*>(lowest.below[choose(lowest)]);
}

// The node beside this one on its level, to the right if `side` is 1 and to the left if it is -1.
Node* beside(const Node& node, int side) {
  if (node.parent == nullptr) return nullptr;
  if (const int slot = node.slot + side; slot >= 0 && slot < node.parent->count)
    return node.parent->below[slot];
  const auto* const branch = static_cast<const Branch*>(beside(*node.parent, side));
  return branch != nullptr ? branch->below[side > 0 ? 0 : branch->count - 1] : nullptr;
}

bool links_are_true(const Branch& branch) {
  for (int slot = 0; slot < branch.count; ++slot) {
    const Node& node = *branch.below[slot];
    const bool to_leaf = branch.level == 1;
    const Span span =
        to_leaf ? span_of(static_cast<const Leaf&>(node)) : span_of(static_cast<const Branch&>(node));
    if (node.parent != &branch || node.slot != slot || node.count == 0) return false;
    if (span.entries != branch.entries[slot] || span.scores != branch.scores[slot]) return false;
    for (int w = 0; w <= branch.tail_words; ++w) {
      if (link_word(branch, slot, w) != first_leaf(branch, slot).word(0, w)) return false;
    }
    if (!to_leaf && !links_are_true(static_cast<const Branch&>(node))) return false;
  }
  return std::all_of(branch.leads.begin() + branch.count, branch.leads.end(),
                     [](Word lead) { return lead == kHighestWord; });
}

}  // namespace

Leaf* Leaf::previous() const { return static_cast<Leaf*>(beside(*this, -1)); }
Leaf* Leaf::next() const { return static_cast<Leaf*>(beside(*this, 1)); }

Levels::Levels(Leaf& first, Shape shape)
    : tail_words_(shape.ordered - 1), top_(&new_branch(1)), total_(span_of(first)) {
  set_link(*top_, top_->count++, first, total_);
  rekey(first);
}

Leaf& Levels::find(const Gap& gap) const {
  return descend(*top_, [&](const Branch& branch) {
    const int before = count_before(
        branch.leads, branch.count, gap, [&](int slot, int w) { return link_word(branch, slot, w); },
        [&](int slot) { return first_leaf(branch, slot).member(0); });
    return std::max(before - 1, 0);
  });
}

const Branch& Levels::lowest_branch(Word lead) const {
  return descend_to_lowest_branch(*top_, [&](const Branch& branch) { return branch.slot_for(lead); });
}

// Counts from the nearer end of each branch. The top of the standings is usually the far one.
Leaf& Levels::select(Branch::Counters Branch::*counters, size_t& number) const {
  size_t total = counters == &Branch::entries ? total_.entries : total_.scores;
  return descend(*top_, [&](const Branch& branch) {
    const Branch::Counters& spans = branch.*counters;
    int slot = 0;
    if (2 * number < total) {
      while (number >= spans[slot]) number -= spans[slot++];
    } else {
      for (slot = branch.count; number < total;) total -= spans[--slot];
      number -= total;
    }
    total = spans[slot];
    return slot;
  });
}

size_t Levels::before(Branch::Counters Branch::*counters, const Leaf& leaf) {
  size_t sum = 0;
  for (const Node* node = &leaf; node->parent != nullptr; node = node->parent) {
    sum += sum_before(node->parent->*counters, node->slot);
  }
  return sum;
}

void Levels::count(const Leaf& leaf, int entries, int scores) {
  add_above(leaf, {static_cast<uint32_t>(entries), static_cast<uint32_t>(scores)});
  total_.entries += entries;
  total_.scores += scores;
}

void Levels::rekey(const Leaf& leaf) { rekey_above(leaf, leaf); }

void Levels::link(Leaf& leaf, Leaf& after) {
  link_after(leaf, after, {});
  count(leaf, leaf.count, leaf.scores_before(leaf.count));
  if (leaf.count > 0) rekey(leaf);
}

// Leaves the spans above the new link, and its key, to the caller.
void Levels::link_after(Node& node, Node& after, Span span) {
  if (after.parent->count == Branch::kMaxLinks) split(*after.parent);
  Branch& branch = *after.parent;
  const int slot = after.slot + 1;
  for (int i = branch.count++; i > slot; --i) move_link(branch, i, branch, i - 1);
  set_link(branch, slot, node, span);
}

void Levels::split(Branch& branch) {
  if (&branch == top_) {
    top_ = &new_branch(branch.level + 1);
    set_link(*top_, top_->count++, branch, span_of(branch));
    set_key(*top_, 0, first_leaf(branch, 0));
  }
  Branch& right = new_branch(branch.level);
  link_after(right, branch, {});
  move_links(right, branch, branch.count / 2);
  const Span moved = span_of(right);
  add_above(branch, {-moved.entries, -moved.scores});
  add_above(right, moved);
  rekey_above(right, first_leaf(right, 0));
}

void Levels::unlink(Leaf& leaf) {
  count(leaf, -leaf.count, -leaf.scores_before(leaf.count));
  unlink_node(leaf);
  while (top_->level > 1 && top_->count == 1) {
    top_ = static_cast<Branch*>(branches_.take(top_->id)->below[0]);
    top_->parent = nullptr;
  }
}

// The spans above no longer count what is under the node.
void Levels::unlink_node(Node& node) {
  Branch& branch = *node.parent;
  for (int i = node.slot + 1; i < branch.count; ++i) move_link(branch, i - 1, branch, i);
  branch.truncate(branch.count - 1);
  if (branch.count == 0) {
    unlink_node(branch);
    branches_.take(branch.id);
    return;
  }
  if (node.slot == 0) rekey_above(branch, first_leaf(branch, 0));
  if (branch.count < kSparseBranch && branch.parent != nullptr) merge_with_sibling(branch);
}

void Levels::merge_with_sibling(Branch& branch) {
  Branch& parent = *branch.parent;
  for (int slot = std::max(branch.slot - 1, 0); slot <= branch.slot && slot + 1 < parent.count; ++slot) {
    auto& left = *static_cast<Branch*>(parent.below[slot]);
    auto& right = *static_cast<Branch*>(parent.below[slot + 1]);
    if (left.count + right.count > kMergedBranch) continue;
    move_links(left, right, 0);
    set_link(parent, slot, left, span_of(left));
    unlink_node(right);
    branches_.take(right.id);
    return;
  }
}

Branch& Levels::new_branch(int level) { return branches_.add(std::make_unique<Branch>(level, tail_words_)); }

bool Levels::is_consistent() const {
  const Span span = span_of(*top_);
  return span.entries == total_.entries && span.scores == total_.scores && links_are_true(*top_);
}

}  // namespace rankd::ranking
