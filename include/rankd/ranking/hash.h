#pragma once

#include <cstdint>
#include <string_view>

namespace rankd::ranking {

// A member's hash. It is seeded per process, so that nobody can choose names that collide.
class Hash {
 public:
  Hash() = default;
  explicit Hash(std::string_view member);

  // Where it falls in a table of any size, as a fraction of 2^32.
  uint32_t spot() const { return static_cast<uint32_t>(bits_ >> 32); }
  // An order that has nothing to do with the spot.
  uint32_t shuffle() const { return static_cast<uint32_t>(bits_); }
  // Never 0, which marks an empty slot.
  uint8_t tag() const { return static_cast<uint8_t>(bits_) == 0 ? 1 : static_cast<uint8_t>(bits_); }

 private:
  uint64_t bits_ = 0;
};

}  // namespace rankd::ranking
