#include "rankd/leaderboard/change.h"

#include "rankd/base/bytes.h"
#include "rankd/base/text.h"

namespace rankd::leaderboard {

// These two are most of the work of a large union, so they treat the usual short name on its own.
constexpr size_t kLongestShortName = 0x7f;

void pack_entry(std::string& entries, std::string_view member, ranking::WordSpan key) {
  const std::string_view key_bytes(reinterpret_cast<const char*>(key.data()), key.size_bytes());
  if (member.size() > kLongestShortName) return ByteWriter{entries.append(key_bytes)}.text(member);
  const size_t start = entries.size();
  entries.append(key_bytes.size() + 1 + member.size(), '\0');
  char* const size = copy_bytes(key_bytes, &entries[start]);
  *size = static_cast<char>(member.size());
  copy_bytes(member, size + 1);
}

bool unpack_entry(std::string_view& entries, std::string_view& member, std::span<ranking::Word> key) {
  const size_t key_bytes = key.size_bytes();
  if (entries.size() <= key_bytes) return false;
  copy_bytes({entries.data(), key_bytes}, reinterpret_cast<char*>(key.data()));
  const size_t size = static_cast<uint8_t>(entries[key_bytes]);
  if (size <= kLongestShortName && key_bytes + size < entries.size()) {
    member = {entries.data() + key_bytes + 1, size};
    entries.remove_prefix(key_bytes + 1 + size);
    return true;
  }
  ByteReader reader{entries.substr(key_bytes)};
  member = reader.text();
  entries = reader.in;
  return reader.ok;
}

}  // namespace rankd::leaderboard
