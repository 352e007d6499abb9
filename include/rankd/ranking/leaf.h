#pragma once

#include <bit>
#include <cstring>
#include <memory>
#include <string_view>
#include <tuple>

#include "rankd/base/memory.h"
#include "rankd/ranking/tags.h"
#include "rankd/ranking/words.h"

namespace rankd::ranking {

struct Branch;
using NodeId = uint32_t;

// What the nodes of every level have in common.
struct Node {
  Branch* parent = nullptr;
  NodeId id = 0;
  uint8_t slot = 0;   // which of the parent's links leads here
  uint8_t count = 0;  // entries in a leaf, links in a branch
};

// A node of the bottom level: up to 64 entries in order, in one allocation that is little larger
// than they are. A member's bytes are stored here and nowhere else.
//
//   header | tags | offsets | leads | tails
//
//   tag     a byte of the member's hash, to find it by name
//   lead    the entry's first word. They lie side by side, and most searches read nothing else.
//   tail    its other words, then the member. `offsets` says where each tail begins.
//
// Offsets have 16 bits, so an entry with a huge member gets a leaf to itself.
class Leaf : public Node {
 public:
  static constexpr int kMaxEntries = 64;
  static constexpr size_t kMaxSharedTails = 32 * 1024;

  struct Deleter {
    void operator()(Leaf* leaf) const { ::operator delete(leaf); }
  };
  using Owner = std::unique_ptr<Leaf, Deleter>;

  // An empty leaf with room for at least so many entries and bytes of their tails.
  static Owner make(int words, int entries, size_t tail_bytes);

  static size_t tail_size(size_t words, std::string_view member) {
    return (words - 1) * sizeof(Word) + member.size();
  }
  // Whether any one leaf may hold that much.
  static bool may_hold(int entries, size_t tail_bytes) {
    return entries <= 1 || (entries <= kMaxEntries && tail_bytes <= kMaxSharedTails);
  }

  int words() const { return words_; }
  int capacity() const { return capacity_; }
  size_t tail_bytes() const { return tail_bytes_; }
  size_t tail_bytes(int from, int to) const { return offset(to) - offset(from); }
  bool has_room(size_t tail) const { return count < capacity_ && tail_bytes_ + tail <= tail_capacity_; }
  size_t bytes() const;

  const Word* leads() const { return reinterpret_cast<const Word*>(body() + leads_at(capacity_)); }
  Word word(int entry, int index) const {
    if (index == 0) return leads()[entry];
    Word word;
    std::memcpy(&word, tails() + offsets()[entry] + (index - 1) * sizeof(Word), sizeof word);
    return word;
  }
  std::string_view member(int entry) const {
    return {tails() + offsets()[entry] + (words_ - 1) * sizeof(Word), tails() + offset(entry + 1)};
  }

  // Bit i is set if entry i has this tag. Even the smallest leaf has sixteen bytes to read.
  uint64_t tagged(uint8_t tag) const {
    uint64_t matches = 0;
    for (int from = 0; from < count; from += 16) matches |= uint64_t{match_tags(body() + from, tag)} << from;
    return matches & bits_below(count);
  }
  // -1 if it is not here.
  int find(uint8_t tag, std::string_view name) const {
    for (uint64_t matches = tagged(tag); matches != 0; matches &= matches - 1) {
      if (member(std::countr_zero(matches)) == name) return std::countr_zero(matches);
    }
    return -1;
  }

  // Bit i is set if entry i opens a score: the entry before it, in whichever leaf, has another.
  uint64_t openers() const { return openers_; }
  bool opens_score(int entry) const { return (openers_ >> entry & 1) != 0; }
  int scores_before(int entry) const { return std::popcount(openers_ & bits_below(entry)); }
  void flip_opener(int entry) { openers_ ^= uint64_t{1} << entry; }

  // The caller has made sure of the room.
  void insert(int entry, uint8_t tag, WordSpan words, std::string_view member, bool opens_score);
  void append(const Leaf& source, int from, int to);
  void erase(int entry);

  // These go by the sizes of a leaf with one field and short members, as reading its own would be the
  // very wait that they are there to avoid.
  void prefetch_head() const { prefetch_bytes(this, 4 * kCacheLine); }  // to the end of the offsets
  void prefetch_leads() const { prefetch_bytes(this, 10 * kCacheLine); }
  void prefetch_whole() const { prefetch_bytes(this, 24 * kCacheLine); }

  // What an insertion or erasure there would move.
  void prefetch_from(int entry) const {
    prefetch_range(leads() + entry, leads() + count);
    prefetch_range(tails() + offset(entry), tails() + std::min<size_t>(tail_bytes_, kMaxSharedTails));
  }
  void prefetch_entry(int entry) const {
    prefetch_bytes(leads() + entry);
    prefetch_bytes(tails() + offset(entry));
    prefetch_bytes(tails() + offset(entry + 1));
  }

  bool epoch = false;  // see MemberTable

 private:
  Leaf() = default;

  static uint64_t bits_below(int entry) { return entry < 64 ? (uint64_t{1} << entry) - 1 : ~uint64_t{0}; }
  static size_t offsets_at(size_t capacity) { return (capacity + 1) & ~size_t{1}; }
  static size_t leads_at(size_t capacity) { return (offsets_at(capacity) + 2 * capacity + 7) & ~size_t{7}; }
  static size_t tails_at(size_t capacity) { return leads_at(capacity) + capacity * sizeof(Word); }

  const char* body() const { return reinterpret_cast<const char*>(this + 1); }
  const uint16_t* offsets() const {
    return reinterpret_cast<const uint16_t*>(body() + offsets_at(capacity_));
  }
  const char* tails() const { return body() + tails_at(capacity_); }
  size_t offset(int entry) const { return entry < count ? offsets()[entry] : tail_bytes_; }

  struct Columns {
    char* tags;
    uint16_t* offsets;
    Word* leads;
    char* tails;
  };
  Columns columns();

  uint8_t capacity_ = 0;
  uint32_t tail_bytes_ = 0;
  uint32_t tail_capacity_ : 23 = 0;
  uint32_t words_ : 9 = 0;
  uint64_t openers_ = 0;

 public:
  Leaf* previous = nullptr;
  Leaf* next = nullptr;
};

// An entry of an index, or none. Any change to the index invalidates it.
class Cursor {
 public:
  Cursor() = default;
  Cursor(Leaf* leaf, int entry) : leaf_(leaf), entry_(entry) {}

  explicit operator bool() const { return leaf_ != nullptr; }
  friend bool operator==(const Cursor&, const Cursor&) = default;
  // Any order, for sorting out repeats.
  friend bool operator<(const Cursor& a, const Cursor& b) {
    return std::tie(a.leaf_, a.entry_) < std::tie(b.leaf_, b.entry_);
  }

  Word word(int index) const { return leaf_->word(entry_, index); }
  std::string_view member() const { return leaf_->member(entry_); }
  bool opens_score() const { return leaf_->opens_score(entry_); }

  void advance() {
    if (++entry_ < leaf_->count) return;
    *this = {leaf_->next, 0};
    if (leaf_ != nullptr) leaf_->prefetch_whole();
  }
  void retreat() {
    if (entry_-- > 0) return;
    leaf_ = leaf_->previous;
    if (leaf_ != nullptr) leaf_->prefetch_whole();
    entry_ = leaf_ != nullptr ? leaf_->count - 1 : 0;
  }
  void step(bool backwards) { backwards ? retreat() : advance(); }

 private:
  friend class Index;

  Leaf* leaf_ = nullptr;
  int entry_ = 0;
};

}  // namespace rankd::ranking
