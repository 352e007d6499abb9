#include "rankd/node/info.h"

#include <algorithm>

#include "rankd/base/text.h"

namespace rankd::node {
namespace {

bool is_wanted_section(std::string_view title, std::span<const std::string_view> wanted) {
  const bool by_default = title != "Commandstats" && title != "Latencystats";
  if (wanted.empty()) return by_default;
  return std::any_of(wanted.begin(), wanted.end(), [&](std::string_view word) {
    return equals_ignoring_case(word, title) || equals_ignoring_case(word, "all") ||
           equals_ignoring_case(word, "everything") || (by_default && equals_ignoring_case(word, "default"));
  });
}

}  // namespace

void Info::Section::set_text(std::string_view name, std::string value) {
  std::replace_if(
      value.begin(), value.end(), [](char letter) { return letter == '\r' || letter == '\n'; }, ' ');
  for (auto& field : fields_) {
    if (field.first != name) continue;
    field.second = std::move(value);
    return;
  }
  fields_.emplace_back(name, std::move(value));
}

std::string_view Info::Section::get(std::string_view name) const {
  for (const auto& field : fields_) {
    if (field.first == name) return field.second;
  }
  return {};
}

Info::Section& Info::section(std::string_view title) {
  for (Section& each : sections_) {
    if (each.title_ == title) return each;
  }
  sections_.emplace_back().title_ = title;
  return sections_.back();
}

std::string Info::text(std::span<const std::string_view> wanted) const {
  std::string text;
  for (const Section& each : sections_) {
    if (!is_wanted_section(each.title_, wanted)) continue;
    text += fmt::format("{}# {}\r\n", text.empty() ? "" : "\r\n", each.title_);
    for (const auto& [name, value] : each.fields_) text += fmt::format("{}:{}\r\n", name, value);
  }
  return text;
}

}  // namespace rankd::node
