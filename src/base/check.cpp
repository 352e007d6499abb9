#include "rankd/base/check.h"

#include <cstdio>
#include <cstdlib>

namespace rankd {

void check_failed(const char* condition, const char* file, int line, const char* cause) {
  std::fprintf(stderr, "rankd has found a bug in itself, and stops: %s failed at %s:%d%s%s\n", condition,
               file, line, cause != nullptr ? ": " : "", cause != nullptr ? cause : "");
  std::abort();
}

}  // namespace rankd
