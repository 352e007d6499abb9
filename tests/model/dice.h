#pragma once

#include <cstdint>
#include <random>
#include <vector>

namespace rankd::model {

// Random choices that are the same for a seed with every compiler and library.
class Dice {
 public:
  explicit Dice(uint64_t seed) : random_(seed) {}

  void reseed(uint64_t seed) { random_.seed(seed); }
  size_t below(size_t limit) { return random_() % limit; }
  bool one_in(size_t odds) { return below(odds) == 0; }
  template <typename T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace rankd::model
