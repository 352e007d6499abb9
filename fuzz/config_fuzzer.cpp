// Any text is safe to read as a config file, and CONFIG SET takes back what CONFIG GET then shows.

#include <array>

#include "fuzz.h"
#include "rankd/config/config.h"

namespace rankd::fuzz {

void run(std::string_view input) {
  config::Settings settings;
  if (!config::read_text(settings, input, "fuzz.conf").ok()) return;

  constexpr std::array<std::string_view, 1> kEverything = {"*"};
  const auto before = config::get(settings, kEverything);
  for (const auto& [name, value] : before) {
    const Status set = config::set(settings, std::array<std::string_view, 2>{name, value});
    if (set.ok() || set.error().message.find("immutable") != std::string::npos) continue;
    require(name == "test-clock" && !settings.test_clock, set.error().message);
  }
  const auto after = config::get(settings, kEverything);
  for (size_t i = 0; i < before.size(); ++i) require(after[i].value == before[i].value, before[i].name);
}

}  // namespace rankd::fuzz
