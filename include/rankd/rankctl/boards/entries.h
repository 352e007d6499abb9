#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/clock.h"
#include "rankd/rankctl/boards/field.h"

namespace rankd::rankctl {

// Many strings, end to end in one allocation.
class Strings {
 public:
  void push_back(std::string_view text) {
    bytes_ += text;
    ends_.push_back(bytes_.size());
  }
  size_t size() const { return ends_.size(); }
  bool empty() const { return ends_.empty(); }
  std::string_view operator[](size_t index) const {
    const size_t start = index == 0 ? 0 : ends_[index - 1];
    return {bytes_.data() + start, ends_[index] - start};
  }

 private:
  std::string bytes_;
  std::vector<size_t> ends_;
};

// Strings, each of which may be absent, as are all those past the end.
class OptionalStrings {
 public:
  void push_back(std::optional<std::string_view> text) {
    strings_.push_back(text.value_or(""));
    present_.push_back(text.has_value());
    any_ = any_ || text.has_value();
  }
  bool any() const { return any_; }
  std::optional<std::string_view> operator[](size_t index) const {
    if (index >= present_.size() || !present_[index]) return std::nullopt;
    return strings_[index];
  }

 private:
  Strings strings_;
  std::vector<bool> present_;
  bool any_ = false;
};

// For each string, the index of the first one that equals it.
std::vector<uint32_t> first_occurrences(const Strings& strings);

// Entries on their way to or from a board, column by column. A member may come more than once.
struct Entries {
  Fields fields;
  Strings members;
  std::vector<Value> values;  // row by row
  std::vector<Nanos> times;   // empty if the server is to stamp them
  OptionalStrings metas;

  size_t size() const { return members.size(); }
  std::span<const Value> score(size_t row) const {
    return std::span(values).subspan(row * fields.size(), fields.size());
  }
};

// The rows of the standings, best first, with each member once. The entries must have times.
std::vector<uint32_t> standings(const Entries& entries, std::string_view ties);

}  // namespace rankd::rankctl
