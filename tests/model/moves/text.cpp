#include "model/moves/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace rankd::model {

std::string join(const Words& words, std::string_view separator) {
  return fmt::to_string(fmt::join(words, separator));
}

std::string exact_time_text(Nanos time) {
  return fmt::format("{}.{:06}", time / kMillisecond, time % kMillisecond);
}

std::string refusal(const Words& errors) {
  const bool is_one = !errors.empty() && std::ranges::count(errors, errors.front()) == std::ssize(errors);
  return is_one ? "ERR*" + errors.front() + "*" : "ERR*";
}

}  // namespace rankd::model
