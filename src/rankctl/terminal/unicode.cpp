#include "rankd/rankctl/terminal/unicode.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <climits>
#include <clocale>
#include <cwchar>
#include <cwctype>
#include <optional>

namespace rankd::rankctl {
namespace {

constexpr wchar_t kZeroWidthNoBreakSpace = 0xfeff;  // a stray byte order mark

struct Character {
  std::string_view bytes;
  std::optional<wchar_t> code;  // none for a byte that is not UTF-8
};

Character take_character(std::string_view& text) {
  wchar_t code = static_cast<unsigned char>(text[0]);
  std::mbstate_t state{};
  const size_t size = code < 0x80 ? 1 : std::mbrtowc(&code, text.data(), text.size(), &state);
  const bool valid = size <= text.size() && code <= 0x10ffff;
  const Character character{text.substr(0, valid ? size : 1), valid ? std::optional(code) : std::nullopt};
  text.remove_prefix(character.bytes.size());
  return character;
}

size_t columns_of(const Character& character) { return std::max(wcwidth(character.code.value_or('?')), 0); }

bool changes_direction(wchar_t code) {
  return code == 0x061c || code == 0x200e || code == 0x200f || (code >= 0x202a && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

void use_utf8() { std::setlocale(LC_CTYPE, "C.UTF-8"); }

size_t utf8_prefix(std::string_view text) {
  std::string_view rest = text;
  while (!rest.empty()) {
    if (!take_character(rest).code) return text.size() - rest.size() - 1;
  }
  return text.size();
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    if (code && std::iswprint(*code) && !changes_direction(*code) && *code != kZeroWidthNoBreakSpace) {
      shown += bytes;
    } else if (bytes.size() == 1) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes[0]));
    } else {
      shown += fmt::format("\\u{:04x}", static_cast<unsigned>(*code));
    }
  }
  return shown;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += columns_of(take_character(text));
  return width;
}

std::string clip(std::string_view text, size_t width) {
  if (display_width(text) <= width) return std::string(text);
  std::string kept;
  for (size_t used = 0;;) {
    const Character character = take_character(text);
    used += columns_of(character);
    if (used >= width) return kept + "…";
    kept += character.bytes;
  }
}

std::string fold_case(std::string_view text) {
  std::string folded;
  while (!text.empty()) {
    const auto [bytes, code] = take_character(text);
    char lower[MB_LEN_MAX];
    std::mbstate_t state{};
    folded += code ? std::string_view(lower, std::wcrtomb(lower, std::towlower(*code), &state)) : bytes;
  }
  return folded;
}

std::string title_key(std::string_view title) {
  std::string key = fold_case(trim(title));
  for (const char* const mark : {"_", "\t", "\r", "\n", "\u00a0"}) boost::replace_all(key, mark, " ");
  key.erase(std::unique(key.begin(), key.end(), [](char a, char b) { return a == ' ' && b == ' '; }),
            key.end());
  return key;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\ufeff";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

std::string_view trim(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {" ", "\t", "\r", "\n", "\u00a0"}) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

}  // namespace rankd::rankctl
