#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string_view>

#include "rankd/base/number.h"
#include "rankd/base/result.h"
#include "rankd/base/text.h"
#include "rankd/resp/buffer.h"

namespace rankd::resp {

// Encodes replies into its buffer. Callers say what they mean in RESP3's terms; under RESP2 each
// type becomes what Redis would send in its place.
class Writer {
 public:
  bool resp3() const { return resp3_; }
  void set_resp3(bool resp3) { resp3_ = resp3; }

  void ok() { raw("+OK\r\n"); }
  // A line break in the text of a status or an error becomes a space.
  void status(std::string_view text);
  void error(const Error& error);

  void integer(int64_t value) { line(':', value); }
  void bulk(std::string_view bytes) { buffer_.set_end(write_bulk(room(kMaxLine + bytes.size() + 2), bytes)); }
  // Writes a double in RESP3, and a string in RESP2.
  void real(double value) {
    real_from([&](char* out) { return write_double(out, value); });
  }
  // The same for a number whose digits a double might not hold. `write` is like write_double.
  template <typename Write>
  void real_from(Write write) {
    buffer_.set_end(write_real(room(2 * kMaxLine), resp3_, write));
  }
  // Does bulk() and real_from() in one step, because the rows of a range are most of what the server sends.
  template <typename Write>
  void bulk_and_real(std::string_view bytes, Write write) {
    const bool resp3 = resp3_;
    buffer_.set_end(write_real(write_bulk(room(3 * kMaxLine + bytes.size()), bytes), resp3, write));
  }
  // Writes text for people, which redis-cli prints unquoted.
  void verbatim(std::string_view text);
  void null() { raw(resp3_ ? "_\r\n" : "$-1\r\n"); }
  void null_array() { raw(resp3_ ? "_\r\n" : "*-1\r\n"); }

  // Each of these is followed by that many replies, or pairs of them.
  void array(size_t count) { line('*', static_cast<int64_t>(count)); }
  void set(size_t count) { line(resp3_ ? '~' : '*', static_cast<int64_t>(count)); }
  void push(size_t count) { line(resp3_ ? '>' : '*', static_cast<int64_t>(count)); }
  void map(size_t pairs) { resp3_ ? line('%', static_cast<int64_t>(pairs)) : array(2 * pairs); }

  // Appends bytes that are already encoded.
  void raw(std::string_view bytes) {
    buffer_.set_end(std::copy(bytes.begin(), bytes.end(), room(bytes.size())));
  }

  // Returns the present offset in the output. It stays valid until the buffer is next consumed.
  size_t mark() const { return buffer_.size(); }
  void rewind(size_t mark) { buffer_.truncate(mark); }
  // Makes an array of the `count` replies written since `mark`, for when the count is not known ahead.
  void array_since(size_t mark, size_t count);

  // Once more than `bytes` wait in the buffer, or memory runs out, the writer has overflowed: it
  // drops output rather than grow, and the stream is of no more use.
  void set_limit(size_t bytes) { limit_ = bytes; }
  size_t limit() const { return limit_; }
  bool overflowed() const { return dropped_ || buffer_.size() > limit_; }

  Buffer& buffer() { return buffer_; }
  const Buffer& buffer() const { return buffer_; }

 private:
  static constexpr size_t kMaxLine = 1 + kMaxNumberText + 2;

  static char* end_line(char* out) {
    out[0] = '\r';
    out[1] = '\n';
    return out + 2;
  }
  static char* write_line(char* out, char type, int64_t value) {
    *out++ = type;
    // Nearly every length has one or two digits.
    if (value < 0 || value >= 100) return end_line(write_integer(out, value));
    if (value >= 10) *out++ = static_cast<char>('0' + value / 10);
    *out++ = static_cast<char>('0' + value % 10);
    return end_line(out);
  }

  static char* write_bulk(char* out, std::string_view bytes) {
    return end_line(copy_bytes(bytes, write_line(out, '$', static_cast<int64_t>(bytes.size()))));
  }
  template <typename Write>
  static char* write_real(char* out, bool resp3, Write write) {
    // The digits go where a length of one digit leaves them, and move if it has two.
    char* const digits = out + (resp3 ? 1 : 4);
    char* end = write(digits);
    const ptrdiff_t length = end - digits;
    if (resp3) {
      *out = ',';
    } else {
      if (length >= 10) end = std::copy_backward(digits, end, end + 1) + length;
      write_line(out, '$', length);
    }
    return end_line(end);
  }

  void line(char type, int64_t value) { buffer_.set_end(write_line(room(kMaxLine), type, value)); }
  void text_line(std::string_view text);
  char* room(size_t count) {
    if (buffer_.spare() < count) [[unlikely]] {
      make_room(count);
    }
    return buffer_.end();
  }
  void make_room(size_t count);

  Buffer buffer_;
  size_t limit_ = std::numeric_limits<size_t>::max();
  bool resp3_ = false;
  bool dropped_ = false;
};

}  // namespace rankd::resp
