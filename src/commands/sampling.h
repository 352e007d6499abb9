#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "rankd/commands/command.h"

namespace rankd::commands {

// `count` different positions below `size`, in random order. It takes time for the count alone.
std::vector<size_t> distinct_positions(size_t size, size_t count);

// The request and the reply of a command that picks items at random, such as HRANDFIELD.
class Sample {
 public:
  // Writes the name of the item at a position, and then its value or score if `with_values`.
  using WriteItem = std::function<void(resp::Writer&, size_t position, bool with_values)>;

  // Reads the arguments that are left, "[count [option]]". A command without an option passes none.
  explicit Sample(Arguments& args, std::string_view option = {});

  // Picks among `size` items of the command's first argument, and answers. `write_item` may be kept
  // for as long as that key stays as it is.
  Status write(Call& call, size_t size, const WriteItem& write_item) const;

 private:
  Status write_in_slices(Call& call, size_t size, size_t count, const WriteItem& write_item) const;
  Status check_size_with_repeats(Call& call, size_t size, const WriteItem& write_item) const;

  bool counted_;
  int64_t count_ = 1;  // a negative one allows repeats
  bool with_values_ = false;
};

}  // namespace rankd::commands
