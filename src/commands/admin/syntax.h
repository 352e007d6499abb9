#pragma once

#include <string>
#include <vector>

namespace rankd::commands {

// A part of a command's syntax, in the terms of COMMAND DOCS.
struct Parameter {
  enum class Kind : uint8_t { kValue, kToken, kBlock, kOneOf };

  Kind kind = Kind::kValue;
  std::string name;
  std::string token;  // The literal word that this parameter is, or that comes before it.
  bool optional = false;
  bool multiple = false;
  std::vector<Parameter> parts;
};

// Parses the text in Command::syntax.
std::vector<Parameter> parse_syntax(std::string_view syntax);

}  // namespace rankd::commands
