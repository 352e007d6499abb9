// The input takes the place of one file of a sound directory, first as it is and then with its
// checksums put right, so that the keyspace sees hostile units too. Whatever loads can be read and
// saved, and whatever repair() accepts then loads.

#include "fixture.h"
#include "rankd/storage/recovery.h"
#include "server.h"

namespace rankd::fuzz {
namespace {

constexpr size_t kMagicSize = 8;
constexpr size_t kSignatureSize = 12;

std::string with_right_checksums(std::string_view bytes) {
  std::string sealed(bytes.substr(0, kSignatureSize));
  bytes.remove_prefix(sealed.size());
  while (bytes.size() >= storage::kRecordHeaderSize) {
    const auto header = storage::RecordHeader::unchecked(bytes);
    const std::string_view payload = bytes.substr(storage::kRecordHeaderSize, header.length());
    storage::append_record(sealed, {header.type(), header.sequence(), payload});
    bytes.remove_prefix(storage::kRecordHeaderSize + payload.size());
  }
  return sealed;
}

bool load_and_use(const Image& image) {
  Server server(image);
  if (!server.open().ok()) return false;
  server.contents();
  server.send(
      "ZADD plain 1 new\r\nZINCRBY season 1 new\r\nSELECT 1\r\nZADD war 1 new\r\nZADD duo 1 new\r\nSAVE\r\n");
  return true;
}

void try_directory(const Image& image) {
  if (load_and_use(image)) return;
  storage::MemoryFileSystem files(image);
  const Clock clock;
  keyspace::Keyspace scratch(clock);
  scratch.follow(true);
  node::Footprint lost;
  const auto repaired = storage::repair(
      files, [&](std::string_view unit) { return scratch.replay(unit); },
      [&](std::string_view unit) { lost.add(unit); });
  if (repaired.ok()) require(load_and_use(files.image()), "a repaired directory does not load");
}

}  // namespace

void run(std::string_view input) {
  static const Image kSound = sound_directory();
  for (const auto& [name, bytes] : kSound) {
    if (!input.starts_with(bytes.substr(0, kMagicSize))) continue;
    Image image = kSound;
    image[name] = input;
    try_directory(image);
    image[name] = with_right_checksums(input);
    if (image[name] != input) try_directory(image);
  }
}

}  // namespace rankd::fuzz
