#include "rankd/base/memory.h"

#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <new>

namespace rankd {
namespace {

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

}  // namespace rankd

[[gnu::noinline]] void* operator new(size_t size) {
  if (void* const pointer = rankd::allocate_counted(size)) return pointer;
  throw std::bad_alloc();
}
void* operator new(size_t size, const std::nothrow_t&) noexcept { return rankd::allocate_counted(size); }
[[gnu::noinline]] void operator delete(void* pointer) noexcept { rankd::free_counted(pointer); }
[[gnu::noinline]] void operator delete(void* pointer, size_t) noexcept { rankd::free_counted(pointer); }
