#pragma once

#include <array>
#include <bit>
#include <numeric>
#include <vector>

#include "rankd/base/memory.h"
#include "rankd/ranking/hash.h"
#include "rankd/ranking/leaf.h"

namespace rankd::ranking {

// An open-addressed table of a fixed size, from hashes to leaves. It holds no names, so it can only
// say where a member may be, and two members with one tag in one leaf may use each other's slots.
//
// A bucket is a cache line of twelve slots. A slot that does not fit its home bucket goes on in long
// strides to one with room, and is counted by each that it passed; a search stops where that count is 0.
// Short strides would not do: whoever adds or removes members in the order of a scan crowds one part
// of the table, and the overflow must spread out of it.
class Slots {
 public:
  static constexpr size_t kPerBucket = 12;

  Slots() = default;
  explicit Slots(size_t buckets)
      : memory_(buckets * sizeof(Bucket)), size_(buckets), stride_(buckets * 618 / 1000) {
    while (std::gcd(stride_, size_) != 1) ++stride_;
  }

  size_t buckets() const { return size_; }
  size_t bytes() const { return size_ * sizeof(Bucket); }

  void prefetch(Hash hash) const { prefetch_bytes(&bucket(home(hash.spot()))); }

  // Calls visit(leaf) for each slot with the hash's tag, until it returns true.
  template <typename Visit>
  bool find(Hash hash, Visit visit) const {
    return probe(hash, [&](size_t index, int slot) { return visit(bucket(index).leaves[slot]); });
  }

  // Calls visit(tag, leaf) for every slot whose hash has a spot in [first, last], and for some others.
  template <typename Visit>
  void scan(uint32_t first, uint32_t last, Visit visit) const {
    if (size_ == 0) return;
    // Chains may overlap. Once they add up to the whole table, it is simpler to read all of that.
    std::vector<size_t> reached;
    for (size_t start = home(first); start <= home(last) && reached.size() < size_; ++start) {
      for (size_t index = start; reached.size() < size_; index = following(index)) {
        reached.push_back(index);
        if (bucket(index).passed == 0) break;
      }
    }
    const bool all = reached.size() == size_;
    for (size_t i = 0; i < reached.size(); ++i) {
      const Bucket& here = bucket(all ? i : reached[i]);
      for (size_t slot = 0; slot < kPerBucket; ++slot) {
        if (here.tags[slot] != 0) visit(here.tags[slot], here.leaves[slot]);
      }
    }
  }

  // There must be a free slot.
  void add(Hash hash, NodeId leaf) {
    for (size_t index = home(hash.spot());; index = following(index)) {
      Bucket& here = bucket(index);
      if (const uint32_t free = here.tagged(0); free != 0) {
        const int slot = std::countr_zero(free);
        here.tags[slot] = hash.tag();
        here.leaves[slot] = leaf;
        return;
      }
      ++here.passed;
    }
  }

  void move(Hash hash, NodeId from, NodeId to) {
    probe(hash, [&](size_t index, int slot) {
      NodeId& leaf = bucket(index).leaves[slot];
      if (leaf != from) return false;
      leaf = to;
      return true;
    });
  }

  void remove(Hash hash, NodeId leaf) {
    probe(hash, [&](size_t index, int slot) {
      if (bucket(index).leaves[slot] != leaf) return false;
      bucket(index).tags[slot] = 0;
      for (size_t i = home(hash.spot()); i != index; i = following(i)) --bucket(i).passed;
      return true;
    });
  }

 private:
  struct Bucket {
    uint32_t tagged(uint8_t tag) const { return match_tags(this, tag) & ((1U << kPerBucket) - 1); }

    std::array<uint8_t, kPerBucket> tags;
    uint32_t passed;
    std::array<NodeId, kPerBucket> leaves;
  };
  static_assert(sizeof(Bucket) == 64);

  Bucket& bucket(size_t index) const { return static_cast<Bucket*>(memory_.data())[index]; }
  // Rises with the spot at any size, which is what lets a scan outlast a resize.
  size_t home(uint32_t spot) const { return spot * size_ >> 32; }
  size_t following(size_t index) const { return index + stride_ - (index + stride_ < size_ ? 0 : size_); }

  template <typename Visit>
  bool probe(Hash hash, Visit visit) const {
    size_t index = home(hash.spot());
    for (size_t seen = 0; seen < size_; ++seen, index = following(index)) {
      const Bucket& here = bucket(index);
      for (uint32_t matches = here.tagged(hash.tag()); matches != 0; matches &= matches - 1) {
        if (visit(index, std::countr_zero(matches))) return true;
      }
      if (here.passed == 0) break;
    }
    return false;
  }

  ZeroedBlock memory_;
  size_t size_ = 0;
  size_t stride_ = 0;  // the golden section, and it reaches every bucket
};

}  // namespace rankd::ranking
