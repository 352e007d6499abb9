#include "rankd/rankctl/migrate/rdb/input.h"

#include <lzf.h>

#include <algorithm>
#include <boost/crc.hpp>

namespace rankd::rankctl::rdb {
namespace {

constexpr size_t kReadBlock = size_t{64} << 10;
// Redis takes no string over 512 MiB unless it is told to, and liblzf counts in 32 bits.
constexpr uint64_t kMaxString = uint64_t{2} << 30;
// LZF's longest reference repeats 264 bytes, and takes 3.
constexpr uint64_t kMaxExpansion = 88;

constexpr uint64_t kLastIntegerEncoding = 2;  // 0, 1 and 2 stand for 1, 2 and 4 bytes
constexpr uint64_t kCompressedEncoding = 3;

// RDB uses the "Jones" variant of CRC-64. Boost takes a starting value with its bits in the other order.
uint64_t extend_checksum(uint64_t checksum, std::string_view bytes) {
  uint64_t reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (checksum >> bit & 1);
  boost::crc_optimal<64, 0xad93d23594c935a9, 0, 0, true, true> crc(reversed);
  crc.process_bytes(bytes.data(), bytes.size());
  return crc.checksum();
}

}  // namespace

ByteSource bytes_from(std::string_view bytes) {
  return [bytes](std::span<char> buffer) mutable -> Result<size_t> {
    const size_t count = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(count);
    return count;
  };
}

uint64_t little_endian(std::string_view bytes) {
  uint64_t number = 0;
  for (size_t i = 0; i < bytes.size(); ++i) number |= uint64_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
  return number;
}

uint64_t big_endian(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

int64_t with_sign(uint64_t number, size_t bits) {
  return static_cast<int64_t>(number << (64 - bits)) >> (64 - bits);
}

std::string_view Input::bytes(size_t count) {
  if (!ok() || (buffer_.size() - at_ < count && !fill(count))) return {};
  at_ += count;
  return {buffer_.data() + at_ - count, count};
}

bool Input::fill(size_t count) {
  if (count > kMaxString) {
    note_unreadable(fmt::format("a string of {} bytes, where the limit is 2 GiB", count));
    return false;
  }
  checksum();
  buffer_.erase(0, at_);
  discarded_ += at_;
  at_ = summed_ = 0;
  while (ok() && buffer_.size() < count) {
    char block[kReadBlock];
    const auto size = source_(block);
    if (!size.ok()) {
      error_ = size.error();
    } else if (*size == 0) {
      error_ = fail("it is cut short or damaged: it ends after {} bytes", discarded_ + buffer_.size());
    } else {
      buffer_.append(block, *size);
    }
  }
  return ok();
}

Input::Prefix Input::prefix() {
  const uint8_t first = byte();
  const uint64_t low_bits = first & 0x3f;
  if (first < 0x40) return {low_bits, false};
  if (first < 0x80) return {low_bits << 8 | byte(), false};
  if (first >= 0xc0) return {low_bits, true};
  if (low_bits > 1) note_damage("a length has no known form");
  return {big_endian(bytes(low_bits == 0 ? 4 : 8)), false};
}

uint64_t Input::length() {
  const Prefix read = prefix();
  if (read.is_encoding) note_damage("a string stands where a length belongs");
  return ok() ? read.number : 0;
}

std::string_view Input::string() {
  const Prefix read = prefix();
  return read.is_encoding ? encoded_string(read.number) : bytes(read.number);
}

std::string_view Input::encoded_string(uint64_t encoding) {
  if (encoding == kCompressedEncoding) return compressed_string();
  if (encoding > kLastIntegerEncoding) {
    note_damage("a string has no known encoding");
    return {};
  }
  const size_t size = size_t{1} << encoding;
  decoded_ = std::to_string(with_sign(little_endian(bytes(size)), 8 * size));
  return decoded_;
}

std::string_view Input::compressed_string() {
  const uint64_t compressed_size = length();
  const uint64_t size = length();
  const std::string_view compressed = bytes(compressed_size);
  if (size > 0 && size <= std::min(compressed.size() * kMaxExpansion, kMaxString)) {
    decoded_.resize(size);
    if (lzf_decompress(compressed.data(), compressed.size(), decoded_.data(), size) == size) return decoded_;
  }
  note_damage("a compressed string does not unpack");
  return {};
}

void Input::skip(uint64_t count) {
  while (count > 0 && ok()) count -= bytes(std::min<uint64_t>(count, kReadBlock)).size();
}

void Input::skip_lengths(int count) {
  for (int i = 0; i < count; ++i) length();
}

void Input::skip_string() {
  const Prefix read = prefix();
  if (!read.is_encoding) {
    skip(read.number);
  } else if (read.number == kCompressedEncoding) {
    const uint64_t compressed_size = length();
    length();
    skip(compressed_size);
  } else {
    encoded_string(read.number);
  }
}

uint64_t Input::checksum() {
  checksum_ = extend_checksum(checksum_, std::string_view(buffer_).substr(summed_, at_ - summed_));
  summed_ = at_;
  return checksum_;
}

void Input::note_damage(std::string_view what) {
  if (ok()) error_ = fail("it is damaged near byte {}: {}", discarded_ + at_, what);
}

void Input::note_unreadable(std::string_view what) {
  if (ok()) error_ = fail("near byte {} it has {}, which rankctl cannot read", discarded_ + at_, what);
}

}  // namespace rankd::rankctl::rdb
