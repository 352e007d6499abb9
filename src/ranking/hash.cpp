#include "rankd/ranking/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <random>

namespace rankd::ranking {
namespace {

const uint64_t kSeed = [] {
  std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}();

}  // namespace

Hash::Hash(std::string_view member) : bits_(XXH3_64bits_withSeed(member.data(), member.size(), kSeed)) {}

}  // namespace rankd::ranking
