#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"

namespace rankd::resp {

struct Limits {
  size_t argument_bytes = size_t{16} << 20;
  size_t arguments = size_t{2} << 20;
  size_t request_bytes = size_t{512} << 20;
  size_t inline_bytes = size_t{64} << 10;
  bool unauthenticated = false;  // This changes only the wording of errors.
};

// The arguments of any number of requests, end to end. They point into the parsed input, or, for
// the words of an inline request that has quotes, into `unquoted`.
struct ArgumentList {
  std::vector<std::string_view> views;
  std::forward_list<std::string> unquoted;

  void clear() {
    views.clear();
    unquoted.clear();
  }
};

// Finds the requests in a stream: arrays of bulk strings, and inline lines of words.
//
// It keeps no bytes, only how far it has checked an unfinished request. So the work is linear
// however the stream is split, and an announced length costs no memory.
class Parser {
 public:
  // Reads the request at the front of `input`, appends what it holds to `arguments` (an empty request
  // holds nothing) and returns its size. Returns 0 if it is unfinished; the next call must then be given
  // the same bytes and more, at any address. After an error the stream is of no more use.
  Result<size_t> parse(std::string_view input, const Limits& limits, ArgumentList& arguments);

  // Forgets an unfinished request, so that the next call may start elsewhere.
  void reset() { *this = Parser(); }

 private:
  Result<size_t> parse_inline(std::string_view input, const Limits& limits, ArgumentList& arguments);
  Result<size_t> parse_array(std::string_view input, const Limits& limits, ArgumentList& arguments);
  Result<bool> check_array(std::string_view input, const Limits& limits);
  Status check_count(std::string_view input, const Limits& limits);
  std::optional<std::string_view> next_line(std::string_view input);

  size_t checked_ = 0;   // bytes of the request that are known to be whole and well formed
  size_t searched_ = 0;  // where the search for the end of the next line goes on
  int64_t missing_ = 0;  // arguments still to come
};

// Splits a line at spaces, with Redis's quoting: "a\x41\n" and 'it\'s'. Returns nothing if a quote is
// left open, or is not followed by a space.
std::optional<std::vector<std::string>> split_words(std::string_view line);

}  // namespace rankd::resp
