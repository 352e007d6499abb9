#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"

namespace rankd::http {

// Undoes percent-encoding. The result may be any bytes.
Result<std::string> percent_decode(std::string_view text, bool plus_is_space = false);

// The named values of a query or of a JSON body, all as text. A value given under `name_hex` is found,
// decoded, under `name`. The getters hold the first thing that was wrong, for status() to report.
class Parameters {
 public:
  struct Item {
    std::string name;
    std::string inner_name;  // "country" in {"groups": {"country": "SE"}}
    std::string value;
  };

  static Result<Parameters> from_query(std::string_view query);
  // Takes an object of strings and numbers, and of flat arrays and objects of them. A number keeps the
  // digits that it was written with, each element of an array is an item, and null is as if left out.
  static Result<Parameters> from_json(std::string_view json);

  std::optional<std::string_view> optional(std::string_view name);
  std::string_view required(std::string_view name);
  int64_t count(std::string_view name, int64_t fallback, int64_t most);
  // Unix milliseconds or RFC 3339, as the milliseconds that commands take.
  std::optional<std::string> instant(std::string_view name);
  // Refuses every other name, so that a misspelt one is not silently ignored.
  void allow_only(std::initializer_list<std::string_view> names);

  const std::vector<Item>& items() const { return items_; }
  const Status& status() const { return status_; }

 private:
  static Result<Parameters> from_items(std::vector<Item> items);
  void refuse(Error error);

  std::vector<Item> items_;
  Status status_;
};

}  // namespace rankd::http
