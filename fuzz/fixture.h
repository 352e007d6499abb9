#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>

#include "storage/memory_file_system.h"

namespace rankd::fuzz {

// The files of a sound directory, with a snapshot and a log.
inline storage::MemoryFileSystem::Image sound_directory() {
  storage::MemoryFileSystem::Image image;
  for (const auto& entry : std::filesystem::directory_iterator(RANKD_SOURCE_DIR "/tests/fixtures/format-2")) {
    std::ostringstream bytes;
    bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
    image[entry.path().filename()] = bytes.str();
  }
  return image;
}

}  // namespace rankd::fuzz
