#pragma once

#include <cstddef>
#include <memory>

namespace rankd {

// The bytes that the process holds through operator new, with the allocator's rounding. Cheap
// enough to ask before every write.
size_t used_memory();

// What the block at `pointer`, which came from operator new, really takes.
size_t allocation_size(void* pointer);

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
