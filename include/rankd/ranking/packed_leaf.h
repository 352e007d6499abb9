#pragma once

#include "rankd/ranking/index.h"

namespace rankd::ranking {

// A small index in the fewest bytes from which it can be rebuilt quickly. Nothing can be looked up in it.
//
//   header | columns | rows | what the names begin with | the names' sizes | the rest of each name
//
// The columns and rows are the leaf's own, so they are only copied. There are no sizes if all names have the
// same. Names are often a prefix and a number, and then the rest takes half a byte for each digit.
class PackedLeaf {
 public:
  // Whether the index is small enough. It must not change before write().
  static bool suits(const Index& index);
  explicit PackedLeaf(const Index& index);

  size_t size() const;
  // Needs size() bytes at `out`.
  void write(char* out) const;

  // These read what write() wrote.
  static size_t count(const char* packed) { return header_of(packed).count; }
  static size_t size_of(const char* packed, size_t words);
  // The index must be empty, and have the shape of the one that was packed.
  static void unpack(const char* packed, Index& index);

 private:
  static constexpr size_t kMostEntries = 32;
  static constexpr size_t kLongestName = 254;
  static constexpr uint8_t kUneven = 255;

  struct Header {
    uint32_t openers;
    uint8_t count;
    uint8_t prefix_size;
    uint8_t name_size;  // or kUneven
    bool in_digits;     // whether the rest of each name has only 0-9 and a-f
  };

  static Header header_of(const char* packed) {
    Header header;
    std::memcpy(&header, packed, sizeof header);
    return header;
  }

  const Leaf& leaf_;
  Header header_;
};

}  // namespace rankd::ranking
