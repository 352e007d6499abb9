#include "rankd/leaderboard/change.h"

#include "rankd/base/bytes.h"

namespace rankd::leaderboard {

void pack_entry(std::string& entries, std::string_view member, ranking::WordSpan key) {
  entries.append(reinterpret_cast<const char*>(key.data()), key.size_bytes());
  ByteWriter{entries}.text(member);
}

bool unpack_entry(std::string_view& entries, std::string_view& member, std::span<ranking::Word> key) {
  ByteReader reader{entries};
  for (ranking::Word& word : key) word = reader.fixed<ranking::Word>();
  member = reader.text();
  entries = reader.in;
  return reader.ok;
}

}  // namespace rankd::leaderboard
