#pragma once

// The parts of commands, and of replies in the form that Subject gives them.

#include <string_view>

#include "model/naive/board.h"

namespace rankd::model {

std::string join(const Words& words, std::string_view separator);
inline void append(Words& command, const Words& more) {
  command.insert(command.end(), more.begin(), more.end());
}

inline std::string millis_text(Nanos time) { return std::to_string(to_millis(time)); }
std::string exact_time_text(Nanos time);

inline std::string integer(size_t value) { return ":" + std::to_string(value); }
inline std::string instant(std::optional<Nanos> time) { return time ? ":" + millis_text(*time) : "nil"; }
inline std::string array(const Words& elements) { return "[" + join(elements, " ") + "]"; }

// An error with those words. If several errors apply, any will do.
std::string refusal(const Words& errors);

}  // namespace rankd::model
