#include "rankd/base/memory.h"

#include <malloc.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

namespace rankd {
namespace {

constexpr size_t kCacheLine = 64;
constexpr size_t kSmallestMapping = 256 * 1024;

std::atomic<size_t> allocated_bytes;

void* allocate_counted(size_t size) {
  void* const pointer = std::malloc(size);
  allocated_bytes.fetch_add(allocation_size(pointer), std::memory_order_relaxed);
  return pointer;
}

void free_counted(void* pointer) {
  allocated_bytes.fetch_sub(allocation_size(pointer), std::memory_order_relaxed);
  std::free(pointer);
}

}  // namespace

size_t used_memory() { return allocated_bytes.load(std::memory_order_relaxed); }

size_t allocation_size(void* pointer) { return malloc_usable_size(pointer); }

ZeroedBlock::ZeroedBlock(size_t size) : data_(nullptr, Release{size}) {
  void* data = nullptr;
  if (size < kSmallestMapping) {
    if (posix_memalign(&data, kCacheLine, size) != 0) throw std::bad_alloc();
    std::memset(data, 0, size);
  } else {
    data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) throw std::bad_alloc();
    madvise(data, size, MADV_HUGEPAGE);
  }
  allocated_bytes.fetch_add(size, std::memory_order_relaxed);
  data_.reset(data);
}

void ZeroedBlock::Release::operator()(void* data) const {
  allocated_bytes.fetch_sub(size, std::memory_order_relaxed);
  if (size < kSmallestMapping) {
    std::free(data);
  } else {
    munmap(data, size);
  }
}

}  // namespace rankd

[[gnu::noinline]] void* operator new(size_t size) {
  if (void* const pointer = rankd::allocate_counted(size)) return pointer;
  throw std::bad_alloc();
}
void* operator new(size_t size, const std::nothrow_t&) noexcept { return rankd::allocate_counted(size); }
[[gnu::noinline]] void operator delete(void* pointer) noexcept { rankd::free_counted(pointer); }
[[gnu::noinline]] void operator delete(void* pointer, size_t) noexcept { rankd::free_counted(pointer); }
