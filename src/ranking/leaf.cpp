#include "rankd/ranking/leaf.h"

#include <new>

#include "rankd/base/check.h"

namespace rankd::ranking {
namespace {

// Tags are read sixteen at a time and rows eight bytes at a time, which may run on into the names.
constexpr size_t kFewestNameBytes = 16;

// For a leaf's own parts, which it finds through methods that are const.
template <typename T>
T* writable(const T* part) {
  return const_cast<T*>(part);
}

// Moves the bytes from `first` to `last` up or down.
void shift(const char* first, const char* last, ptrdiff_t by) {
  std::memmove(writable(first) + by, first, last - first);
}

}  // namespace

Leaf::Demand::Demand(WordSpan words, std::string_view member)
    : entries_(1), name_size_(member.size()), name_bytes_(member.size()), sample_(words) {
  while (differing_.size() < words.size()) differing_.push_back(0);
}

Leaf::Demand::Demand(const Leaf& leaf, int from, int to) : entries_(to - from) {
  const NameList names = leaf.names();
  name_bytes_ = names.offset(to) - names.offset(from);
  name_size_ = from < to ? names[from].size() : 0;
  for (int entry = from; names.size == kUneven && entry < to; ++entry) {
    if (names[entry].size() != name_size_) name_size_ = kUneven;
  }
  for (int w = 0; w < leaf.words_; ++w) {
    const WordList words = leaf.words(w);
    const Word sample = from < to ? words[from] : 0;
    Word differing = 0;
    for (int entry = from + 1; entry < to; ++entry) differing |= words[entry] ^ sample;
    sample_.push_back(sample);
    differing_.push_back(differing);
  }
}

Leaf::Demand Leaf::Demand::open(size_t words, int entries) {
  Demand demand;
  demand.entries_ = entries;
  demand.name_size_ = kUneven;
  demand.name_bytes_ = kMaxSharedNames;
  while (demand.differing_.size() < words) demand.differing_.push_back(~Word{0});
  demand.sample_ = demand.differing_;
  return demand;
}

void Leaf::Demand::add(const Demand& other) {
  if (entries_ == 0) {
    *this = other;
    return;
  }
  entries_ += other.entries_;
  name_bytes_ += other.name_bytes_;
  if (name_size_ != other.name_size_) name_size_ = kUneven;
  for (size_t w = 0; w < sample_.size(); ++w) {
    differing_[w] |= other.differing_[w] | (sample_[w] ^ other.sample_[w]);
  }
}

Leaf::Owner Leaf::make(const Demand& demand, int capacity) {
  const size_t words = demand.sample_.size();
  size_t row_size = 0;
  for (const Word differing : demand.differing_) row_size += Column(0, differing, 0).size();
  const auto rows_at = [&](size_t entries) {
    const size_t tags_end = sizeof(Leaf) + words * sizeof(Column) + entries + entries % 2;
    return tags_end + (demand.name_size_ == kUneven ? (entries + 1) * sizeof(uint16_t) : 0);
  };
  const auto bytes = [&](size_t entries) {
    const size_t name_bytes = demand.name_bytes_ * entries / std::max(demand.entries_, 1);
    return rows_at(entries) + entries * row_size + std::max(name_bytes, kFewestNameBytes);
  };

  // What the allocator rounds up is room for more entries of the same size.
  const size_t room = rounded_size(bytes(capacity));
  Owner leaf(new (::operator new(room)) Leaf);
  while (capacity < kMaxEntries && bytes(capacity + 1) <= room) ++capacity;
  leaf->capacity_ = capacity;
  leaf->words_ = words;
  leaf->rows_at_ = rows_at(capacity);
  leaf->names_at_ = rows_at(capacity) + capacity * row_size;
  leaf->name_capacity_ = room - leaf->names_at_;
  leaf->name_size_ = demand.name_size_;
  if (demand.name_size_ == kUneven) writable(leaf->offsets())[0] = 0;
  for (size_t w = 0; w < words; ++w) {
    void* const place = writable(leaf->columns() + w);
    leaf->row_size_ += (new (place) Column(demand.sample_[w], demand.differing_[w], leaf->row_size_))->size();
  }
  return leaf;
}

bool Leaf::has_room(WordSpan words, std::string_view member) const {
  if (count == capacity_ || name_bytes() + member.size() > name_capacity_) return false;
  if (name_size_ != kUneven && name_size_ != member.size()) return false;
  for (size_t w = 0; w < words.size(); ++w) {
    if (!columns()[w].holds(words[w])) return false;
  }
  return true;
}

void Leaf::insert(int entry, uint8_t tag, WordSpan words, std::string_view member, bool opens_score) {
  RANKD_CHECK(count < capacity_ && name_bytes() + member.size() <= name_capacity_);
  const NameList list = names();
  char* const name = writable(list.bytes) + list.offset(entry);
  char* const new_row = writable(row(entry));
  const int old_count = count++;

  shift(name, list.bytes + list.offset(old_count), static_cast<ptrdiff_t>(member.size()));
  shift(new_row, row(old_count), row_size_);
  shift(tags() + entry, tags() + old_count, 1);
  if (list.size == kUneven) {
    uint16_t* const offsets = writable(list.offsets);
    std::copy_backward(offsets + entry, offsets + old_count + 1, offsets + old_count + 2);
    for (int i = entry + 1; i <= old_count + 1; ++i) offsets[i] += member.size();
  }

  writable(tags())[entry] = static_cast<char>(tag);
  copy_bytes(member, name);
  for (size_t w = 0; w < words.size(); ++w) columns()[w].store(new_row, words[w]);
  const uint64_t earlier = bits_below(entry);
  openers_ = (openers_ & earlier) | (openers_ & ~earlier) << 1 | uint64_t{opens_score} << entry;
}

bool Leaf::overwrite(int entry, WordSpan words) {
  for (size_t w = 0; w < words.size(); ++w) {
    if (!columns()[w].holds(words[w])) return false;
  }
  for (size_t w = 0; w < words.size(); ++w) columns()[w].store(writable(row(entry)), words[w]);
  return true;
}

void Leaf::append(const Leaf& source, int from, int to) {
  if (from == to) return;
  const int added = to - from;
  const NameList given = source.names();
  const size_t start = given.offset(from);
  const size_t end = name_bytes();
  RANKD_CHECK(count + added <= capacity_ && end + given.offset(to) - start <= name_capacity_);

  std::memcpy(writable(tags()) + count, source.tags() + from, added);
  std::memcpy(writable(at(names_at_)) + end, given.bytes + start, given.offset(to) - start);
  for (int i = 1; name_size_ == kUneven && i <= added; ++i) {
    writable(offsets())[count + i] = end + given.offset(from + i) - start;
  }
  if (std::equal(columns(), columns() + words_, source.columns())) {
    std::copy(source.row(from), source.row(to), writable(row(count)));
  } else {
    for (int w = 0; w < words_; ++w) {
      const WordList words = source.words(w);
      const Column column = columns()[w];
      for (int i = 0; i < added; ++i) column.store(writable(row(count + i)), words[from + i]);
    }
  }

  openers_ |= (source.openers_ >> from & bits_below(added)) << count;
  count += added;
}

void Leaf::erase(int entry) {
  const NameList list = names();
  const std::string_view name = list[entry];
  const int old_count = count--;

  shift(name.end(), list.bytes + list.offset(old_count), -static_cast<ptrdiff_t>(name.size()));
  shift(row(entry + 1), row(old_count), -row_size_);
  shift(tags() + entry + 1, tags() + old_count, -1);
  if (list.size == kUneven) {
    uint16_t* const offsets = writable(list.offsets);
    for (int i = entry; i < old_count; ++i) offsets[i] = offsets[i + 1] - name.size();
  }

  const uint64_t earlier = bits_below(entry);
  openers_ = (openers_ & earlier) | (openers_ >> 1 & ~earlier);
}

}  // namespace rankd::ranking
