#include "huge_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace rankd::storage {
namespace {

constexpr size_t kHugePageSize = size_t{2} << 20;
constexpr int kCollapseAdvice = 25;  // MADV_COLLAPSE, which the headers of glibc 2.36 lack

int sharing_children = 0;
std::jthread restorer;

// MADV_COLLAPSE would override this choice of the machine's administrator.
bool system_forbids_huge_pages() {
  std::string choices;
  std::getline(std::ifstream("/sys/kernel/mm/transparent_hugepage/enabled"), choices);
  return choices.empty() || choices.find("[never]") != std::string::npos;
}

// Only a stretch that is wholly in memory is gathered, so the process does not grow. The addresses may
// have been unmapped or reused since they were listed. That is harmless, as no content changes.
void restore_range(char* start, const char* end, const std::stop_token& stop) {
  std::vector<unsigned char> pages(kHugePageSize / ::getpagesize());
  start += -reinterpret_cast<uintptr_t>(start) % kHugePageSize;
  for (; start + kHugePageSize <= end && !stop.stop_requested(); start += kHugePageSize) {
    if (::mincore(start, kHugePageSize, pages.data()) == 0 &&
        std::ranges::all_of(pages, [](unsigned char page) { return (page & 1) != 0; })) {
      ::madvise(start, kHugePageSize, kCollapseAdvice);
    }
  }
}

void restore_huge_pages(const std::stop_token& stop) {
  if (system_forbids_huge_pages()) return;
  // A mapping that is larger than this is only reserved address space, such as a sanitizer's.
  const int64_t machine_memory = ::sysconf(_SC_PHYS_PAGES) * ::getpagesize();
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    void* start = nullptr;
    void* end = nullptr;
    const bool is_anonymous = line.find(" rw-p 00000000 00:00 0") != std::string::npos;
    if (is_anonymous && std::sscanf(line.c_str(), "%p-%p", &start, &end) == 2 &&
        static_cast<char*>(end) - static_cast<char*>(start) <= machine_memory) {
      restore_range(static_cast<char*>(start), static_cast<char*>(end), stop);
    }
  }
}

}  // namespace

SharedWithChild::SharedWithChild() {
  ++sharing_children;
  // Gathering pages that a child shares would copy them.
  restorer.request_stop();
}

SharedWithChild::~SharedWithChild() {
  if (--sharing_children > 0) return;
  try {
    restorer = std::jthread(restore_huge_pages);
  } catch (const std::system_error&) {
    // The system allows no more threads for now, so the pages are left for the kernel to gather.
  }
}

}  // namespace rankd::storage
