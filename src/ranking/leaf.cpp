#include "rankd/ranking/leaf.h"

#include <cassert>
#include <new>

#include "rankd/base/memory.h"

namespace rankd::ranking {

Leaf::Owner Leaf::make(int words, int entries, size_t tail_bytes) {
  void* const memory = ::operator new(sizeof(Leaf) + tails_at(entries) + tail_bytes);
  Owner leaf(new (memory) Leaf);
  // What the allocator rounds up is room for more entries of the same size.
  const size_t room = allocation_size(memory) - sizeof(Leaf);
  size_t capacity = entries;
  while (capacity < kMaxEntries && tails_at(capacity + 1) + tail_bytes * (capacity + 1) / entries <= room) {
    ++capacity;
  }
  leaf->capacity_ = capacity;
  leaf->tail_capacity_ = room - tails_at(capacity);
  leaf->words_ = words;
  return leaf;
}

size_t Leaf::bytes() const { return sizeof(Leaf) + tails_at(capacity_) + tail_capacity_; }

Leaf::Columns Leaf::columns() {
  return {const_cast<char*>(body()), const_cast<uint16_t*>(offsets()), const_cast<Word*>(leads()),
          const_cast<char*>(tails())};
}

void Leaf::insert(int entry, uint8_t tag, WordSpan words, std::string_view member, bool opens_score) {
  const size_t tail = tail_size(words.size(), member);
  assert(has_room(tail));
  const Columns at = columns();
  const size_t start = offset(entry);
  const int later = count - entry;

  std::memmove(at.tags + entry + 1, at.tags + entry, later);
  std::memmove(at.leads + entry + 1, at.leads + entry, later * sizeof(Word));
  std::memmove(at.tails + start + tail, at.tails + start, tail_bytes_ - start);
  std::memmove(at.offsets + entry + 1, at.offsets + entry, later * sizeof(uint16_t));
  for (int i = entry + 1, last = count; i <= last; ++i) at.offsets[i] += tail;

  at.tags[entry] = static_cast<char>(tag);
  at.offsets[entry] = start;
  at.leads[entry] = words[0];
  std::memcpy(at.tails + start, words.data() + 1, tail - member.size());
  member.copy(at.tails + start + tail - member.size(), member.size());

  const uint64_t earlier = bits_below(entry);
  openers_ = (openers_ & earlier) | (openers_ & ~earlier) << 1 | uint64_t{opens_score} << entry;
  tail_bytes_ += tail;
  ++count;
}

void Leaf::append(const Leaf& source, int from, int to) {
  if (from == to) return;
  const Columns at = columns();
  const int added = to - from;
  const size_t start = source.offset(from);
  const size_t added_bytes = source.offset(to) - start;
  assert(count + added <= capacity_ && tail_bytes_ + added_bytes <= tail_capacity_);

  std::memcpy(at.tags + count, source.body() + from, added);
  std::memcpy(at.leads + count, source.leads() + from, added * sizeof(Word));
  std::memcpy(at.tails + tail_bytes_, source.tails() + start, added_bytes);
  for (int i = 0; i < added; ++i) at.offsets[count + i] = source.offsets()[from + i] - start + tail_bytes_;

  openers_ |= (source.openers_ >> from & bits_below(added)) << count;
  tail_bytes_ += added_bytes;
  count += added;
}

void Leaf::erase(int entry) {
  const Columns at = columns();
  const size_t start = offset(entry);
  const size_t tail = offset(entry + 1) - start;
  const int later = count - entry - 1;

  std::memmove(at.tags + entry, at.tags + entry + 1, later);
  std::memmove(at.leads + entry, at.leads + entry + 1, later * sizeof(Word));
  std::memmove(at.tails + start, at.tails + start + tail, tail_bytes_ - start - tail);
  for (int i = entry, end = entry + later; i < end; ++i) at.offsets[i] = at.offsets[i + 1] - tail;

  const uint64_t earlier = bits_below(entry);
  openers_ = (openers_ & earlier) | (openers_ >> 1 & ~earlier);
  tail_bytes_ -= tail;
  --count;
}

}  // namespace rankd::ranking
