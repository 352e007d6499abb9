#include "rankd/ranking/packed_leaf.h"

#include <algorithm>

namespace rankd::ranking {
namespace {

constexpr std::string_view kHexDigits = "0123456789abcdef";

bool is_hex_digit(char letter) {
  return (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'f');
}

int value_of_hex_digit(char letter) { return letter <= '9' ? letter - '0' : letter - 'a' + 10; }

Column column_at(const char* packed) {
  Column column(0, 0, 0);
  std::memcpy(&column, packed, sizeof column);
  return column;
}

}  // namespace

bool PackedLeaf::suits(const Index& index) {
  if (!index.only_ || index.only_->count > kMostEntries) return false;
  const Leaf::NameList names = index.only_->names();
  for (int entry = 0; entry < index.only_->count; ++entry) {
    if (names[entry].size() > kLongestName) return false;
  }
  return true;
}

PackedLeaf::PackedLeaf(const Index& index) : leaf_(*index.only_) {
  const Leaf::NameList names = leaf_.names();
  std::string_view prefix = names[0];
  for (int entry = 1; entry < leaf_.count; ++entry) {
    if (names[entry].starts_with(prefix)) continue;
    prefix = {prefix.begin(), std::ranges::mismatch(prefix, names[entry]).in1};
  }
  bool in_digits = true;
  for (int entry = 0; in_digits && entry < leaf_.count; ++entry)
    in_digits = std::ranges::all_of(names[entry].substr(prefix.size()), is_hex_digit);
  header_ = {.openers = static_cast<uint32_t>(leaf_.openers_),
             .count = leaf_.count,
             .prefix_size = static_cast<uint8_t>(prefix.size()),
             .name_size = names.size == Leaf::kUneven ? kUneven : static_cast<uint8_t>(names.size),
             .in_digits = in_digits};
}

size_t PackedLeaf::size() const {
  const size_t per_entry = leaf_.row_size_ + (header_.name_size == kUneven ? 1 : 0);
  const size_t letters = leaf_.name_bytes() - size_t{leaf_.count} * header_.prefix_size;
  return sizeof header_ + leaf_.words_ * sizeof(Column) + leaf_.count * per_entry + header_.prefix_size +
         (header_.in_digits ? (letters + 1) / 2 : letters);
}

void PackedLeaf::write(char* out) const {
  const auto put = [&](const void* bytes, size_t size) {
    out = std::copy_n(static_cast<const char*>(bytes), size, out);
  };
  const Leaf::NameList names = leaf_.names();
  put(&header_, sizeof header_);
  put(leaf_.columns(), leaf_.words_ * sizeof(Column));
  put(leaf_.row(0), leaf_.count * leaf_.row_size_);
  put(names.bytes, header_.prefix_size);
  for (int entry = 0; header_.name_size == kUneven && entry < leaf_.count; ++entry) {
    *out++ = static_cast<char>(names[entry].size());
  }
  size_t digits = 0;
  for (int entry = 0; entry < leaf_.count; ++entry) {
    const std::string_view rest = names[entry].substr(header_.prefix_size);
    if (!header_.in_digits) {
      out = copy_bytes(rest, out);
      continue;
    }
    for (const char digit : rest) {
      const int value = value_of_hex_digit(digit);
      out[digits / 2] = static_cast<char>(digits % 2 == 0 ? value : out[digits / 2] | value << 4);
      ++digits;
    }
  }
}

size_t PackedLeaf::size_of(const char* packed, size_t words) {
  const Header header = header_of(packed);
  const char* end = packed + sizeof header;
  size_t row_size = 0;
  for (size_t w = 0; w < words; ++w, end += sizeof(Column)) row_size += column_at(end).size();
  end += header.count * row_size + header.prefix_size;
  size_t letters = 0;
  for (int entry = 0; entry < header.count; ++entry)
    letters +=
        (header.name_size == kUneven ? static_cast<uint8_t>(*end++) : header.name_size) - header.prefix_size;
  return end - packed + (header.in_digits ? (letters + 1) / 2 : letters);
}

void PackedLeaf::unpack(const char* packed, Index& index) {
  const Header header = header_of(packed);
  const bool uneven = header.name_size == kUneven;
  packed += sizeof header;
  Leaf::Demand demand;
  size_t row_size = 0;
  for (size_t w = 0; w < index.shape_.words; ++w, packed += sizeof(Column)) {
    const Column column = column_at(packed);
    demand.sample_.push_back(column.shared());
    demand.differing_.push_back(column.varying());
    row_size += column.size();
  }
  const char* const rows = packed;
  const std::string_view prefix(rows + header.count * row_size, header.prefix_size);
  const char* const sizes = prefix.end();
  const auto name_size = [&](int entry) -> size_t {
    return uneven ? static_cast<uint8_t>(sizes[entry]) : header.name_size;
  };
  demand.entries_ = header.count;
  demand.name_size_ = uneven ? Leaf::kUneven : header.name_size;
  for (int entry = 0; entry < header.count; ++entry) demand.name_bytes_ += name_size(entry);

  // A board is often unpacked to take a new member, so there is room for one.
  index.only_ = Leaf::make(demand, header.count + 1);
  Leaf& leaf = *index.only_;
  leaf.count = header.count;
  leaf.openers_ = header.openers;
  std::copy_n(rows, header.count * row_size, const_cast<char*>(leaf.row(0)));
  char* const names = const_cast<char*>(leaf.names().bytes);
  char* out = names;
  const char* const rests = sizes + (uneven ? header.count : 0);
  size_t read = 0;
  for (int entry = 0; entry < header.count; ++entry) {
    const size_t end = read + name_size(entry) - prefix.size();
    out = copy_bytes(prefix, out);
    if (header.in_digits) {
      for (size_t at = read; at < end; ++at) *out++ = kHexDigits[rests[at / 2] >> at % 2 * 4 & 15];
    } else {
      out = copy_bytes({rests + read, end - read}, out);
    }
    read = end;
    if (uneven) const_cast<uint16_t*>(leaf.offsets())[entry + 1] = static_cast<uint16_t>(out - names);
  }
  for (int entry = 0; entry < header.count; ++entry)
    const_cast<char*>(leaf.tags())[entry] = static_cast<char>(Hash(leaf.member(entry)).tag());
}

}  // namespace rankd::ranking
