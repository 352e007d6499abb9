#include "rankd/keyspace/unit.h"

#include <bit>
#include <cstring>
#include <utility>

namespace rankd::keyspace {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie in memory");

// In place of a change's number: the changes that follow are about this key.
constexpr uint8_t kSelectKey = 0xff;

// More than any member, token or chunk of entries; and little enough for a leaf.
constexpr size_t kMaxText = 4 << 20;

template <typename T>
concept Fixed = std::is_arithmetic_v<T> || std::is_enum_v<T>;

template <typename T>
concept Composite = requires(T value) {
  T::parts(value);
};

struct Encoder {
  void length(size_t value) {
    for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
    out += static_cast<char>(value);
  }

  void write(Fixed auto value) { out.append(reinterpret_cast<const char*>(&value), sizeof value); }
  void write(std::string_view text) {
    length(text.size());
    out += text;
  }
  void write(const std::optional<std::string_view>& text) {
    write(text.has_value());
    if (text) write(*text);
  }
  void write(const ranking::Words& words) { write_all(words); }
  template <typename T>
  void write(const std::vector<T>& items) {
    write_all(items);
  }
  template <Composite T>
  void write(const T& value) {
    std::apply([&](const auto&... part) { (write(part), ...); }, T::parts(value));
  }

  void write_all(const auto& items) {
    length(items.size());
    for (const auto& item : items) write(item);
  }

  std::string& out;
};

// After the first fault, `ok` is false and nothing more is read.
struct Decoder {
  std::string_view take(size_t size) {
    ok = ok && size <= in.size() && size <= kMaxText;
    const std::string_view taken = in.substr(0, ok ? size : 0);
    in.remove_prefix(taken.size());
    return taken;
  }
  template <typename T>
  T next() {
    T value{};
    read(value);
    return value;
  }
  size_t length() {
    size_t value = 0;
    for (int shift = 0; shift < 35; shift += 7) {
      const auto byte = next<uint8_t>();
      value |= static_cast<size_t>(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    ok = false;
    return 0;
  }

  void read(Fixed auto& value) {
    const std::string_view bytes = take(sizeof value);
    if (ok) std::memcpy(&value, bytes.data(), sizeof value);
  }
  void read(bool& value) { value = next<uint8_t>() != 0; }
  void read(std::string_view& text) { text = take(length()); }
  void read(std::optional<std::string_view>& text) {
    if (next<bool>()) text = next<std::string_view>();
  }
  void read(ranking::Words& words) { read_all<ranking::Word>(words); }
  template <typename T>
  void read(std::vector<T>& items) {
    read_all<T>(items);
  }
  template <Composite T>
  void read(T& value) {
    std::apply([&](auto&... part) { (read(part), ...); }, T::parts(value));
  }

  template <typename T>
  void read_all(auto& items) {
    for (size_t left = length(); left > 0 && ok; --left) items.push_back(next<T>());
  }

  template <size_t kNumber = 0>
  void read_change(size_t number, Change& change) {
    if constexpr (kNumber == std::variant_size_v<Change>) {
      ok = false;
    } else if (number == kNumber) {
      read(change.emplace<kNumber>());
    } else {
      read_change<kNumber + 1>(number, change);
    }
  }

  std::string_view in;
  bool ok = true;
};

constexpr uint8_t kPutNumber = 7;
static_assert(std::is_same_v<std::variant_alternative_t<kPutNumber, Change>, change::Put>);

}  // namespace

void UnitWriter::add(Key key, const Change& change) {
  if (!std::holds_alternative<change::Advance>(change)) select(key);
  Encoder encoder{bytes_};
  encoder.write(static_cast<uint8_t>(change.index()));
  std::visit([&](const auto& kind) { encoder.write(kind); }, change);
}

void UnitWriter::add(Key key, const change::Put& put) {
  select(key);
  Encoder encoder{bytes_};
  encoder.write(kPutNumber);
  encoder.write(put);
}

std::string UnitWriter::take() {
  db_ = -1;
  return std::exchange(bytes_, {});
}

void UnitWriter::select(Key key) {
  if (key.db == db_ && key.name == name_) return;
  db_ = key.db;
  name_ = key.name;
  Encoder encoder{bytes_};
  encoder.write(kSelectKey);
  encoder.write(static_cast<uint8_t>(key.db));
  encoder.write(key.name);
}

Status read_unit(std::string_view unit, const std::function<Status(Key, const Change&)>& visit) {
  Decoder decoder{unit};
  Key key;
  Change change;
  while (!decoder.in.empty()) {
    const size_t offset = unit.size() - decoder.in.size();
    const auto number = decoder.next<uint8_t>();
    if (number == kSelectKey) {
      key.db = decoder.next<uint8_t>();
      decoder.read(key.name);
    } else {
      decoder.read_change(number, change);
    }
    if (!decoder.ok || key.db >= kDatabases) return fail("malformed change at byte {} of its record", offset);
    if (number != kSelectKey) RANKD_TRY(visit(key, change));
  }
  return {};
}

void pack_entry(std::string& entries, std::string_view member, ranking::WordSpan key) {
  entries.append(reinterpret_cast<const char*>(key.data()), key.size_bytes());
  Encoder{entries}.write(member);
}

bool unpack_entry(std::string_view& entries, std::string_view& member, std::span<ranking::Word> key) {
  Decoder decoder{entries};
  for (ranking::Word& word : key) decoder.read(word);
  decoder.read(member);
  entries = decoder.in;
  return decoder.ok;
}

}  // namespace rankd::keyspace
