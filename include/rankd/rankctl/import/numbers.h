#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rankd/base/result.h"

namespace rankd::rankctl {

// Reads numbers as people and spreadsheets write them: `1,5`, `1.234,50`, `12 000`.
//
// `1,234` can be read two ways. The user settles that, or else the file's other numbers do, so
// `observe` all of them before reading any.
class NumberReader {
 public:
  // `decimal_mark` is the user's word. `usual_mark` is the one that such a file is expected to have: it
  // settles a number that has that mark, unless another number speaks against it.
  NumberReader(std::optional<char> decimal_mark, char usual_mark)
      : decimal_mark_(decimal_mark), usual_mark_(usual_mark) {}

  void observe(std::string_view cell);
  // The number as the server spells it.
  Result<std::string> read(std::string_view cell) const;

 private:
  std::optional<char> decimal_mark_;
  char usual_mark_;
  bool saw_point_ = false;
  bool saw_comma_ = false;
};

// Whether some reading makes it a number.
bool is_number(std::string_view cell);

}  // namespace rankd::rankctl
