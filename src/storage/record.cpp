#include "rankd/storage/record.h"

#include <xxhash.h>

#include "format.h"

namespace rankd::storage {
namespace {

// Offsets within a header, whose own checksum comes first.
constexpr size_t kPayloadCheckAt = 4;
constexpr size_t kSequenceAt = 8;
constexpr size_t kLengthAt = 16;
constexpr size_t kTypeAt = 23;

// A reader gives back a buffer that one large record has stretched beyond this.
constexpr size_t kKeptCapacity = size_t{16} << 20;

uint32_t checksum(std::string_view bytes) {
  return static_cast<uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

}  // namespace

RecordHeader::RecordHeader(const Record& record) {
  store_integer(&bytes_[kPayloadCheckAt], checksum(record.payload), 4);
  store_integer(&bytes_[kSequenceAt], record.sequence, 8);
  store_integer(&bytes_[kLengthAt], record.payload.size(), 7);
  bytes_[kTypeAt] = static_cast<char>(record.type);
  store_integer(bytes_.data(), checksum(bytes().substr(kPayloadCheckAt)), 4);
}

std::optional<RecordHeader> RecordHeader::parse(std::string_view bytes) {
  if (bytes.size() < kRecordHeaderSize) return std::nullopt;
  const RecordHeader header = unchecked(bytes);
  if (header.type() < RecordType::kUnit || header.type() > RecordType::kEnd) return std::nullopt;
  if (load_integer(bytes.data(), 4) != checksum(header.bytes().substr(kPayloadCheckAt))) return std::nullopt;
  return header;
}

RecordHeader RecordHeader::unchecked(std::string_view bytes) {
  RecordHeader header;
  bytes.copy(header.bytes_.data(), kRecordHeaderSize);
  return header;
}

RecordType RecordHeader::type() const { return static_cast<RecordType>(bytes_[kTypeAt]); }
uint64_t RecordHeader::sequence() const { return load_integer(&bytes_[kSequenceAt], 8); }
uint64_t RecordHeader::length() const { return load_integer(&bytes_[kLengthAt], 7); }

bool RecordHeader::matches(std::string_view payload) const {
  return load_integer(&bytes_[kPayloadCheckAt], 4) == checksum(payload);
}

void append_record(std::string& out, const Record& record) {
  out.append(RecordHeader(record).bytes()).append(record.payload);
}

void RecordReader::feed(std::string_view bytes) {
  if (start_ > 0) {
    buffer_.erase(0, start_);
    start_ = 0;
    if (buffer_.capacity() > kKeptCapacity && buffer_.size() < buffer_.capacity() / 4)
      buffer_.shrink_to_fit();
  }
  buffer_.append(bytes);
}

Result<std::optional<Record>> RecordReader::next() {
  const std::string_view bytes = rest();
  if (bytes.size() < kRecordHeaderSize) return std::optional<Record>();
  const auto header = RecordHeader::parse(bytes);
  if (!header) return fail("a record's header fails its checksum");
  if (bytes.size() - kRecordHeaderSize < header->length()) return std::optional<Record>();

  const std::string_view payload = bytes.substr(kRecordHeaderSize, header->length());
  if (!header->matches(payload)) return fail("record {} fails its checksum", header->sequence());
  start_ += kRecordHeaderSize + payload.size();
  consumed_ += kRecordHeaderSize + payload.size();
  return std::optional(Record{header->type(), header->sequence(), payload});
}

}  // namespace rankd::storage
