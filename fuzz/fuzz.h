#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "rankd/base/result.h"

namespace rankd::fuzz {

// Each fuzzer defines this. It aborts if it finds something wrong.
void run(std::string_view input);

inline void require(bool holds, std::string_view complaint) {
  if (holds) return;
  fmt::print(stderr, "{}\n", complaint);
  std::abort();
}

inline void require(const Status& status) {
  if (!status.ok()) require(false, status.error().message);
}

}  // namespace rankd::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  rankd::fuzz::run({reinterpret_cast<const char*>(data), size});
  return 0;
}
