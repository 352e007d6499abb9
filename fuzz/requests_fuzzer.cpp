// The RESP parser finds the same requests in a stream however it is split.

#include "fuzz.h"
#include "rankd/resp/parser.h"

namespace rankd::fuzz {
namespace {

struct Parsed {
  std::vector<std::vector<std::string>> requests;
  bool refused = false;
};

Parsed parse_in_steps(std::string_view input, size_t step) {
  constexpr resp::Limits kLimits{
      .argument_bytes = 300, .arguments = 20, .request_bytes = 1000, .inline_bytes = 200};
  Parsed parsed;
  resp::Parser parser;
  size_t start = 0;
  for (size_t arrived = 0; arrived < input.size();) {
    arrived = std::min(arrived + step, input.size());
    while (start < arrived) {
      // A copy of the exact size, so that reading past what has arrived is caught.
      const std::vector<char> bytes(input.begin() + start, input.begin() + arrived);
      resp::ArgumentList words;
      const auto size = parser.parse({bytes.data(), bytes.size()}, kLimits, words);
      parsed.refused = !size.ok();
      if (parsed.refused) return parsed;
      if (*size == 0) break;
      parsed.requests.emplace_back(words.views.begin(), words.views.end());
      start += *size;
    }
  }
  return parsed;
}

}  // namespace

void run(std::string_view input) {
  const Parsed whole = parse_in_steps(input, input.size());
  for (const size_t step : {1, 7}) {
    const Parsed split = parse_in_steps(input, step);
    require(split.requests == whole.requests, "splitting the stream changed its requests");
    require(split.refused == whole.refused, "splitting the stream changed whether it was refused");
  }
}

}  // namespace rankd::fuzz
