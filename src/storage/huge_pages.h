#pragma once

namespace rankd::storage {

// Lives for as long as a forked child shares this process's memory.
//
// A write to a shared huge page splits it into small ones, so a snapshot under writes leaves hardly any
// huge pages, and the kernel by itself gathers only about 100 MB of them again in a minute. When the last
// of these objects goes, a background thread has the kernel do it at once. That needs Linux 6.1.
//
// One thread makes and destroys them all.
class SharedWithChild {
 public:
  SharedWithChild();
  SharedWithChild(const SharedWithChild&) = delete;
  ~SharedWithChild();
};

}  // namespace rankd::storage
