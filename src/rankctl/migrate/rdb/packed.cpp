#include "rankd/rankctl/migrate/rdb/packed.h"

#include <array>
#include <string>

#include "rankd/rankctl/migrate/rdb/input.h"

namespace rankd::rankctl::rdb {
namespace {

constexpr uint8_t kEndMark = 0xff;
// A header that says this many elements has lost count.
constexpr uint64_t kUncounted = 0xffff;

// Takes bytes off the front of a string, and remembers if there were too few.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(size_t count) {
    if (count > rest_.size()) refuse();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  uint64_t number(size_t size) { return little_endian(take(size)); }

  void add_text(size_t size) { elements_.push_back(take(size)); }
  void add_integer(int64_t value) { elements_.push_back(std::to_string(value)); }
  void add_integer_of(size_t size) { add_integer(with_sign(number(size), 8 * size)); }

  size_t left() const { return rest_.size(); }
  bool has_element() const { return !rest_.empty() && static_cast<uint8_t>(rest_[0]) != kEndMark; }
  void refuse() {
    malformed_ = true;
    rest_ = {};
  }

  // Steps over the end mark of a list whose header gave `count` elements.
  std::optional<Strings> finish_list(uint64_t count) {
    if (number(1) != kEndMark || (count != kUncounted && count != elements_.size())) refuse();
    return finish();
  }
  std::optional<Strings> finish() {
    if (malformed_ || !rest_.empty()) return std::nullopt;
    return std::move(elements_);
  }

 private:
  std::string_view rest_;
  Strings elements_;
  bool malformed_ = false;
};

// An element is the size of the one before it, a tag, and the bytes that the tag calls for.
void take_ziplist_element(Unpacker& list) {
  if (list.number(1) == 0xfe) list.take(4);
  const uint64_t tag = list.number(1);
  if (tag < 0x40) return list.add_text(tag);
  if (tag < 0x80) return list.add_text((tag & 0x3f) << 8 | list.number(1));
  if (tag < 0xc0) return list.add_text(big_endian(list.take(4)));
  if (tag >= 0xf1 && tag <= 0xfd) return list.add_integer(static_cast<int64_t>(tag - 0xf1));
  switch (tag) {
    case 0xfe:
      return list.add_integer_of(1);
    case 0xc0:
      return list.add_integer_of(2);
    case 0xf0:
      return list.add_integer_of(3);
    case 0xd0:
      return list.add_integer_of(4);
    case 0xe0:
      return list.add_integer_of(8);
    default:
      return list.refuse();
  }
}

void take_listpack_value(Unpacker& list) {
  constexpr std::array<size_t, 4> kIntegerSizes = {2, 3, 4, 8};
  const uint64_t tag = list.number(1);
  if (tag < 0x80) return list.add_integer(static_cast<int64_t>(tag));
  if (tag < 0xc0) return list.add_text(tag & 0x3f);
  if (tag < 0xe0) return list.add_integer(with_sign((tag & 0x1f) << 8 | list.number(1), 13));
  if (tag < 0xf0) return list.add_text((tag & 0x0f) << 8 | list.number(1));
  if (tag == 0xf0) return list.add_text(list.number(4));
  if (tag <= 0xf4) return list.add_integer_of(kIntegerSizes[tag - 0xf1]);
  list.refuse();
}

// A value is followed by its own size, seven bits to a byte, so that Redis can walk backwards. Versions
// differ on how many bytes some sizes take, so bytes are read until they spell the size.
void take_listpack_element(Unpacker& list) {
  const size_t before = list.left();
  take_listpack_value(list);
  const size_t size = before - list.left();
  uint64_t spelt = 0;
  while (spelt < size && list.left() > 0) spelt = spelt << 7 | (list.number(1) & 0x7f);
  if (spelt != size) list.refuse();
}

}  // namespace

std::optional<Strings> unpack_ziplist(std::string_view bytes) {
  Unpacker list(bytes);
  if (list.number(4) != bytes.size()) return std::nullopt;
  list.take(4);  // where the last element begins
  const uint64_t count = list.number(2);
  while (list.has_element()) take_ziplist_element(list);
  return list.finish_list(count);
}

std::optional<Strings> unpack_listpack(std::string_view bytes) {
  Unpacker list(bytes);
  if (list.number(4) != bytes.size()) return std::nullopt;
  const uint64_t count = list.number(2);
  while (list.has_element()) take_listpack_element(list);
  return list.finish_list(count);
}

std::optional<Strings> unpack_intset(std::string_view bytes) {
  Unpacker set(bytes);
  const uint64_t size = set.number(4);
  const uint64_t count = set.number(4);
  if ((size != 2 && size != 4 && size != 8) || size * count != set.left()) return std::nullopt;
  for (uint64_t i = 0; i < count; ++i) set.add_integer_of(size);
  return set.finish();
}

}  // namespace rankd::rankctl::rdb
