#pragma once

#include <cstddef>

namespace rankd {

// The bytes that the process holds through operator new, with the allocator's rounding. Cheap
// enough to ask before every write.
size_t used_memory();

// What the block at `pointer`, which came from operator new, really takes.
size_t allocation_size(void* pointer);

}  // namespace rankd
