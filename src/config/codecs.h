#pragma once

// The kinds of value that the table's rows are made of.

#include <cstdint>
#include <limits>

#include "rankd/base/text.h"
#include "table.h"

namespace rankd::config {

inline constexpr int64_t kHighest = std::numeric_limits<int64_t>::max();

Result<int64_t> read_integer(std::string_view word, int64_t low, int64_t high);
// Bytes, with Redis's suffixes: 1k is 1000 and 1kb is 1024, and likewise m, mb, g and gb.
Result<int64_t> read_size(std::string_view word, int64_t low, int64_t high);
// The position of `word` among `names`, in any letter case.
Result<size_t> read_choice(std::string_view word, const Strings& names);

// A value of one word. `parse` returns a Result, and `print` a string.
template <typename Field, typename Parse, typename Print>
Codec one_word(Field Settings::*field, Parse parse, Print print) {
  return {
      [=](Settings& settings, const Strings& words, std::string_view) -> Status {
        const auto value = parse(words.front());
        RANKD_TRY(value);
        settings.*field = static_cast<Field>(*value);
        return {};
      },
      [=](const Settings& settings) { return std::vector<Strings>(1, Strings(1, print(settings.*field))); }};
}

template <typename Field>
Codec integer(Field Settings::*field, int64_t low, int64_t high) {
  return one_word(
      field, [=](std::string_view word) { return read_integer(word, low, high); },
      [](Field value) { return std::to_string(value); });
}

// `names` are in the order of the enumerators.
template <typename Enum>
Codec enumeration(Enum Settings::*field, const Strings& names) {
  return one_word(
      field, [=](std::string_view word) { return read_choice(word, names); },
      [=](Enum value) { return names[static_cast<size_t>(value)]; });
}

Codec size(size_t Settings::*field, int64_t low, int64_t high = kHighest);
Codec yes_or_no(bool Settings::*field);
Codec any_text(std::string Settings::*field);
Codec path(std::string Settings::*field, bool may_be_empty);
Codec host(std::string Settings::*field);
Codec one_of(std::string Settings::*field, const Strings& names);
Codec permissions(uint32_t Settings::*field);
// A setting of Redis's that can have only one value here.
Codec only(const std::string& value, std::string_view reason);

Codec bind_addresses();
Codec board_templates();
Codec frozen_time();
Codec output_limits();
Codec primary_address();
Codec user_rules();
Codec tls_protocols();
Codec public_boards();
Codec http_hosts();

}  // namespace rankd::config
