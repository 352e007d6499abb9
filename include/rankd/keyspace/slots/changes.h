#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>

// The changes by which keys come from another shard. arrivals.h says how they work together.
namespace rankd::keyspace::change {

// A piece of the source's units. It is about no key.
struct Import {
  enum Ending : uint8_t {
    kNothing,  // The next piece goes on with the same unit.
    kUnit,
    kCopy,  // Also the dump has ended, so every key is whole from here on.
  };

  std::string_view bytes;
  Ending ends = kUnit;
  static auto parts(auto& self) { return std::tie(self.bytes, self.ends); }
};

// Takes the key of this name, and its annex, from among those that have arrived. The name must be free.
struct Admit {
  static auto parts(auto&) { return std::tie(); }
};

// Throws away all that has arrived and has not been admitted.
struct EndImport {
  static auto parts(auto&) { return std::tie(); }
};

}  // namespace rankd::keyspace::change
