#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rankd/base/result.h"

namespace rankd::rankctl {

// A field's value, as an integer that rises with it.
using Value = int64_t;

// One part of a board's score, as the server describes it.
struct Field {
  static constexpr int kFloat = -1;
  static constexpr int kMaxPlaces = 9;

  std::string name;
  int places = kFloat;  // 0 for `int`, 1 to 9 for the decimals
  bool ascending = false;

  // Refuses what the server would refuse.
  Result<Value> parse(std::string_view number) const;
  void append(std::string& out, Value value) const;
  // Nothing if the field cannot hold the sum.
  std::optional<Value> add(Value left, Value right) const;

  // `name:type:direction`.
  std::string text() const;
};

using Fields = std::vector<Field>;

// The `places` of `float`, `int` or `dec1` to `dec9`.
std::optional<int> parse_type(std::string_view text);
// Whether it is `asc`, if it is that or `desc`.
std::optional<bool> parse_direction(std::string_view text);

// The inverses of Field::text and fields_text.
std::optional<Field> parse_field(std::string_view text);
Result<Fields> parse_fields(std::string_view text);
std::string fields_text(const Fields& fields);

// Refuses too many fields, or two with one name.
Status check_fields(const Fields& fields);

// The nearest name to `title` that the server allows for a field.
std::string field_name(std::string_view title);

// Between `a#b#c` and one value per field. The parser appends to `values`.
Status parse_score(const Fields& fields, std::string_view score, std::vector<Value>& values);
std::string score_text(const Fields& fields, std::span<const Value> values);

// Finds the narrowest type that holds every number of a column exactly.
class TypeFinder {
 public:
  // False if, with this number, no type does.
  bool admit(std::string_view number);
  int places() const { return places_ <= max_places_ ? places_ : Field::kFloat; }

 private:
  int places_ = 0;                      // the fewest that need no rounding
  int max_places_ = Field::kMaxPlaces;  // the most that do not overflow
  bool fits_float_ = true;
};

}  // namespace rankd::rankctl
