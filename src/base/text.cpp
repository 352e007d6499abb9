#include "rankd/base/text.h"

#include <fmt/core.h>

namespace rankd {

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = to_lower(letter);
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string quote(std::string_view text) {
  constexpr size_t kMaxShown = 128;
  size_t shown = std::min(text.size(), kMaxShown);
  // Clients decode errors as UTF-8, so the cut must not fall inside a character.
  while (shown > 0 && shown < text.size() && (text[shown] & 0xc0) == 0x80) --shown;
  std::string quoted = "'";
  for (const char letter : text.substr(0, shown)) {
    const auto byte = static_cast<unsigned char>(letter);
    quoted += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return quoted + (shown < text.size() ? "...'" : "'");
}

}  // namespace rankd
