#pragma once

#include <cstddef>
#include <memory>

namespace rankd {

// The bytes that the process holds through operator new, with the allocator's rounding. Cheap
// enough to ask before every write.
size_t used_memory();

// How many bytes the heap sets aside for a block of that size, so asking for them costs no more.
constexpr size_t rounded_size(size_t size) {
  constexpr size_t kHeader = 8;
  constexpr size_t kGrain = 16;
  return (size + kHeader + kGrain - 1) / kGrain * kGrain - kHeader;
}

// The room in the block at `pointer`, which came from operator new. It depends on which blocks happened to be
// free, so nothing that can be observed may follow from it, or a simulated run would not repeat.
size_t allocation_size(void* pointer);

// Sets the allocator up for a server. With `wanted`, the heap grows in huge pages, which take far fewer
// address translations; without, the process gets none, whatever the system's default. Call it once, early.
void use_huge_pages(bool wanted = true);

// Gives the heap's free pages back to the system. Other threads cannot allocate meanwhile.
void release_free_pages();

inline constexpr size_t kCacheLine = 64;

// Starts loading bytes into the cache. It reads nothing, so it does not wait for them.
inline void prefetch_bytes(const void* start, size_t size = 1) {
#pragma GCC unroll 32
  for (size_t at = 0; at < size; at += kCacheLine) __builtin_prefetch(static_cast<const char*>(start) + at);
  asm volatile("");  // or GCC finds that a function which only prefetches does nothing, and drops the call
}

// The same for the bytes from `first` to `last`, and a little beyond.
inline void prefetch_range(const void* first, const void* last) {
  for (const char* at = static_cast<const char*>(first); at < last; at += 2 * kCacheLine)
    prefetch_bytes(at, 2 * kCacheLine);
  prefetch_bytes(last);
}

// Zeroed bytes that begin on a cache line. A large block is mapped, so making it costs nothing until
// its pages are touched, and it asks for huge pages. It counts in used_memory.
class ZeroedBlock {
 public:
  ZeroedBlock() = default;
  explicit ZeroedBlock(size_t size);

  void* data() const { return data_.get(); }

 private:
  struct Release {
    size_t size;
    void operator()(void* data) const;
  };

  std::unique_ptr<void, Release> data_;
};

}  // namespace rankd
