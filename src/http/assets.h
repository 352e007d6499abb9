#pragma once

#include <span>
#include <string_view>

namespace rankd::http {

// A file that is built into the program.
struct Asset {
  std::string_view path;  // It is relative to this folder, as in "console/index.html".
  std::string_view bytes;
};

// embed_assets.cmake writes the definition.
std::span<const Asset> assets();

}  // namespace rankd::http
