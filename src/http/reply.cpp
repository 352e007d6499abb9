#include "reply.h"

#include <charconv>

#include "rankd/base/check.h"

namespace rankd::http {
namespace {

const Reply kNullReply;

}  // namespace

Reply Reply::take(std::string_view& encoded) {
  constexpr size_t kLineEnd = 2;
  const size_t line_size = encoded.find('\r');
  RANKD_CHECK(line_size != std::string_view::npos);
  const char marker = encoded[0];
  const std::string_view line = encoded.substr(1, line_size - 1);
  encoded.remove_prefix(line_size + kLineEnd);
  if (marker == '_') return {};
  if (marker == '+' || marker == ',') return {.type = Type::kText, .text = line};

  int64_t number = 0;
  std::from_chars(line.data(), line.data() + line.size(), number);
  if (marker == ':') return {.type = Type::kInteger, .integer = number};
  if (marker == '$' || marker == '=') {
    const std::string_view bytes = encoded.substr(0, number);
    encoded.remove_prefix(number + kLineEnd);
    return {.type = Type::kText, .text = bytes.substr(marker == '=' ? sizeof "txt:" - 1 : 0)};
  }
  RANKD_CHECK(marker == '*' || marker == '~' || marker == '%');
  Reply reply{.type = marker == '%' ? Type::kMap : Type::kArray};
  reply.items.resize(marker == '%' ? 2 * number : number);
  for (Reply& item : reply.items) item = take(encoded);
  return reply;
}

std::optional<std::string_view> Reply::optional_text() const {
  return is_null() ? std::nullopt : std::optional(text);
}

const Reply& Reply::at(size_t index) const { return index < items.size() ? items[index] : kNullReply; }

const Reply& Reply::get(std::string_view name) const {
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i].text == name) return items[i + 1];
  }
  return kNullReply;
}

}  // namespace rankd::http
