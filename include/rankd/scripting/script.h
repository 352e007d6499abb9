#pragma once

#include <string>
#include <string_view>

#include "rankd/base/result.h"

namespace rankd::scripting {

// What a script declares in a first line such as `#!lua flags=no-writes`.
struct Declaration {
  bool present = false;
  bool no_writes = false;
  bool allow_oom = false;
};

// A compiled script.
struct Script {
  std::string sha;  // the SHA-1 of the source, in lower-case hexadecimal
  std::string source;
  Declaration declared;
  int function = 0;  // where the interpreter keeps the compiled code
};

Result<Declaration> read_declaration(std::string_view source);

std::string sha1_hex(std::string_view bytes);

}  // namespace rankd::scripting
