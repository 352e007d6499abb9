#include "rankd/ranking/packed_leaf.h"

#include <algorithm>

namespace rankd::ranking {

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
  header_ = {.openers = static_cast<uint32_t>(leaf_.openers_),
             .count = leaf_.count,
             .prefix_size = static_cast<uint8_t>(prefix.size()),
             .name_size = names.size == Leaf::kUneven ? kUneven : static_cast<uint8_t>(names.size)};
}

size_t PackedLeaf::size() const {
  const size_t per_entry = 1 + leaf_.row_size_ + (header_.name_size == kUneven ? 1 : 0);
  return sizeof header_ + leaf_.words_ * sizeof(Column) + leaf_.count * per_entry + leaf_.name_bytes() -
         (leaf_.count - 1) * header_.prefix_size;
}

void PackedLeaf::write(char* out) const {
  const auto put = [&](const void* bytes, size_t size) {
    out = std::copy_n(static_cast<const char*>(bytes), size, out);
  };
  const Leaf::NameList names = leaf_.names();
  put(&header_, sizeof header_);
  put(leaf_.columns(),
      leaf_.words_ * sizeof(Column) + leaf_.count);  // The tags follow the columns there too.
  put(leaf_.row(0), leaf_.count * leaf_.row_size_);
  put(names.bytes, header_.prefix_size);
  for (int entry = 0; header_.name_size == kUneven && entry < leaf_.count; ++entry) {
    *out++ = static_cast<char>(names[entry].size());
  }
  for (int entry = 0; entry < leaf_.count; ++entry)
    out = copy_bytes(names[entry].substr(header_.prefix_size), out);
}

void PackedLeaf::unpack(const char* packed, Index& index) {
  const Header header = header_of(packed);
  const bool uneven = header.name_size == kUneven;
  packed += sizeof header;
  Leaf::Demand demand;
  size_t row_size = 0;
  for (size_t w = 0; w < index.shape_.words; ++w, packed += sizeof(Column)) {
    Column column(0, 0, 0);
    std::memcpy(&column, packed, sizeof column);
    demand.sample_.push_back(column.shared());
    demand.differing_.push_back(column.varying());
    row_size += column.size();
  }
  const char* const tags = packed;
  const char* const rows = tags + header.count;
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
  std::copy_n(tags, header.count, const_cast<char*>(leaf.tags()));
  std::copy_n(rows, header.count * row_size, const_cast<char*>(leaf.row(0)));
  char* const names = const_cast<char*>(leaf.names().bytes);
  char* out = names;
  const char* rest = sizes + (uneven ? header.count : 0);
  for (int entry = 0; entry < header.count; ++entry) {
    const size_t size = name_size(entry) - prefix.size();
    out = copy_bytes({rest, size}, copy_bytes(prefix, out));
    rest += size;
    if (uneven) const_cast<uint16_t*>(leaf.offsets())[entry + 1] = static_cast<uint16_t>(out - names);
  }
}

}  // namespace rankd::ranking
