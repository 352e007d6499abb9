#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "rankd/base/result.h"

namespace rankd::rankctl::rdb {

// Fills the front of a buffer and returns how many bytes that was, or 0 at the end.
using ByteSource = std::function<Result<size_t>(std::span<char>)>;

// A source of `bytes`, which must outlive it.
ByteSource bytes_from(std::string_view bytes);

// These read an unsigned number of up to 8 bytes.
uint64_t little_endian(std::string_view bytes);
uint64_t big_endian(std::string_view bytes);
// The value of a two's complement number of `bits` bits.
int64_t with_sign(uint64_t number, size_t bits);

// Reads the lengths and strings of an RDB stream, and keeps its checksum.
//
// It holds its first error. After that every read gives zero or nothing, so a caller checks `ok()`
// only in its loops and at its end. Memory is spent on bytes that have arrived, never on a length that
// was merely announced. A view that it returns is valid until the next read.
class Input {
 public:
  explicit Input(ByteSource source) : source_(std::move(source)) {}

  std::string_view bytes(size_t count);
  uint8_t byte() { return static_cast<uint8_t>(little_endian(bytes(1))); }
  uint64_t length();
  // A string may be stored as it is, as an integer or compressed.
  std::string_view string();
  void skip(uint64_t count);
  void skip_lengths(int count);
  void skip_string();

  // The CRC-64 of all that has been read.
  uint64_t checksum();
  // What has been taken from the source but not yet read.
  std::string_view unread() const { return std::string_view(buffer_).substr(at_); }

  bool ok() const { return !error_; }
  const Error& error() const { return *error_; }
  // The bytes contradict the format.
  void note_damage(std::string_view what);
  // The bytes may be right, but are of a kind that this reader does not know.
  void note_unreadable(std::string_view what);

 private:
  // The first byte of a string or length has its form in the top two bits.
  struct Prefix {
    uint64_t number;
    bool is_encoding;  // The number says how a string is stored, and not how long it is.
  };

  Prefix prefix();
  std::string_view encoded_string(uint64_t encoding);
  std::string_view compressed_string();
  bool fill(size_t count);

  ByteSource source_;
  std::string buffer_;
  size_t at_ = 0;
  size_t summed_ = 0;       // So many bytes of the buffer are in the checksum.
  uint64_t discarded_ = 0;  // So many bytes came before the buffer.
  uint64_t checksum_ = 0;
  std::string decoded_;
  std::optional<Error> error_;
};

}  // namespace rankd::rankctl::rdb
