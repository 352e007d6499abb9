#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/resp/writer.h"

namespace rankd::test {

// A RESP2 or RESP3 reply that keeps its types, for tests to which they matter.
struct Reply {
  char type = 0;
  bool null = false;
  std::string text;
  std::vector<Reply> elements;  // a map's keys and values in turn

  // Consumes one reply from the front of `bytes`. Nothing if it is not all there.
  static std::optional<Reply> take(std::string_view& bytes) {
    const size_t end = bytes.find("\r\n");
    if (end == std::string_view::npos) return std::nullopt;
    Reply reply{bytes.front()};
    const std::string line(bytes.substr(1, end - 1));
    bytes.remove_prefix(end + 2);
    if (std::string_view("+-:,").find(reply.type) != std::string_view::npos) {
      reply.text = line;
    } else if (reply.type == '_' || line == "-1") {
      reply.null = true;
    } else if (reply.type == '$' || reply.type == '=') {
      const size_t size = std::stoull(line);
      if (bytes.size() < size + 2) return std::nullopt;
      reply.text = bytes.substr(0, size);
      bytes.remove_prefix(size + 2);
    } else {
      for (size_t count = std::stoull(line) * (reply.type == '%' ? 2 : 1); count > 0; --count) {
        std::optional<Reply> element = take(bytes);
        if (!element) return std::nullopt;
        reply.elements.push_back(std::move(*element));
      }
    }
    return reply;
  }
};

inline std::string encode_request(const std::vector<std::string>& words) {
  resp::Writer request;
  request.array(words.size());
  for (const std::string& word : words) request.bulk(word);
  return std::string(request.buffer().bytes());
}

}  // namespace rankd::test
