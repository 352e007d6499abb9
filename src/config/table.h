#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"
#include "rankd/config/settings.h"

namespace rankd::config {

using Strings = std::vector<std::string>;

// How a setting's value passes between words and Settings.
struct Codec {
  // `origin` says where the words came from. There is exactly one word unless the setting is kManyWords.
  std::function<Status(Settings&, const Strings&, std::string_view origin)> read;
  // Returns the words of each config line that states the value. An unset value has no lines.
  std::function<std::vector<Strings>(const Settings&)> write;
  // Forgets the lines that were read so far. Only a setting that may be repeated has this.
  std::function<void(Settings&)> clear;
};

enum Trait : uint8_t {
  kStartOnly = 1,  // CONFIG SET refuses it
  kManyWords = 2,  // its value may be several words
  kSecret = 4,     // its value is kept out of logs and errors
  kUnlisted = 8,   // CONFIG GET leaves it out
};

struct Setting {
  std::string_view name;
  std::string_view summary;
  Codec codec;
  unsigned traits = 0;
  std::string_view alias;  // Redis's older name

  bool is(Trait trait) const { return (traits & trait) != 0; }
};

std::span<const Setting> table();

// Finds a setting by its name or alias, in any letter case. Returns null if there is none.
const Setting* find_setting(std::string_view name);

}  // namespace rankd::config
