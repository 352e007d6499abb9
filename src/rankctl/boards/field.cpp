#include "rankd/rankctl/boards/field.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>

#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/rankctl/terminal/console.h"

namespace rankd::rankctl {
namespace {

constexpr size_t kMaxFields = 255;
constexpr size_t kMaxFieldName = 64;

// A double's bits rise with it when it is positive, and fall when it is negative.
Value flip_if_negative(int64_t bits) { return bits < 0 ? bits ^ std::numeric_limits<int64_t>::max() : bits; }
Value value_of(double number) { return flip_if_negative(std::bit_cast<int64_t>(number == 0 ? 0.0 : number)); }
double double_of(Value value) { return std::bit_cast<double>(flip_if_negative(value)); }

std::string type_text(int places) {
  if (places == Field::kFloat) return "float";
  return places == 0 ? "int" : fmt::format("dec{}", places);
}

std::string significant_digits(std::string_view number) {
  std::string digits;
  for (const char letter : number.substr(0, number.find_first_of("eE"))) {
    if (letter >= (digits.empty() ? '1' : '0') && letter <= '9') digits += letter;
  }
  return digits.erase(digits.find_last_not_of('0') + 1);
}

// Whether the nearest double gives back all the digits that were written.
bool double_keeps(std::string_view number) {
  constexpr size_t kAlwaysKept = std::numeric_limits<double>::digits10;
  if (number.size() <= kAlwaysKept) return true;
  const std::string digits = significant_digits(number);
  const auto value = parse_double(number);
  if (!value || digits.size() <= kAlwaysKept) return value.has_value();
  return digits == significant_digits(fmt::format("{}", *value)) ||
         digits ==
             significant_digits(fmt::format("{:.{}e}", *value, std::min<size_t>(digits.size(), 800) - 1));
}

}  // namespace

Result<Value> Field::parse(std::string_view number) const {
  if (places == kFloat) {
    if (const auto value = parse_double(number)) return value_of(*value);
  } else if (const auto scaled = parse_scaled(number, places)) {
    if (scaled->fit == Scaled::kExact) return scaled->floor;
    return fail("{} {} the {} field {}", quote(number),
                scaled->fit == Scaled::kFraction ? "has too many decimals for" : "is out of range for",
                type_text(places), quote(name));
  }
  return fail("{} is not a number", quote(number));
}

void Field::append(std::string& out, Value value) const {
  char text[kMaxNumberText];
  out.append(text,
             places == kFloat ? write_double(text, double_of(value)) : write_scaled(text, value, places));
}

std::optional<Value> Field::add(Value left, Value right) const {
  if (places == kFloat) {
    const double sum = double_of(left) + double_of(right);
    return std::isnan(sum) ? std::nullopt : std::optional(value_of(sum));
  }
  Value sum = 0;
  return __builtin_add_overflow(left, right, &sum) ? std::nullopt : std::optional(sum);
}

std::string Field::text() const {
  return fmt::format("{}:{}:{}", name, type_text(places), ascending ? "asc" : "desc");
}

std::optional<int> parse_type(std::string_view text) {
  for (int places = Field::kFloat; places <= Field::kMaxPlaces; ++places) {
    if (equals_ignoring_case(text, type_text(places))) return places;
  }
  return std::nullopt;
}

std::optional<bool> parse_direction(std::string_view text) {
  if (equals_ignoring_case(text, "asc")) return true;
  if (equals_ignoring_case(text, "desc")) return false;
  return std::nullopt;
}

std::optional<Field> parse_field(std::string_view text) {
  const auto parts = split(text, ':');
  if (parts.size() != 3 || field_name(parts[0]) != parts[0]) return std::nullopt;
  const auto places = parse_type(parts[1]);
  const auto ascending = parse_direction(parts[2]);
  if (!places || !ascending) return std::nullopt;
  return Field{std::string(parts[0]), *places, *ascending};
}

Result<Fields> parse_fields(std::string_view text) {
  Fields fields;
  for (const std::string_view part : split(text, ',')) {
    auto field = parse_field(part);
    if (!field) return fail("{} is not a field such as points:int:desc", quote(part));
    fields.push_back(std::move(*field));
  }
  return fields;
}

std::string fields_text(const Fields& fields) {
  std::string text;
  for (const Field& field : fields) text += (text.empty() ? "" : ",") + field.text();
  return text;
}

Status check_fields(const Fields& fields) {
  if (fields.size() > kMaxFields) return fail("a board has at most {} fields", kMaxFields);
  std::set<std::string> names;
  for (const Field& field : fields) {
    if (!names.insert(to_lower(field.name)).second) return fail("two fields are named {}", quote(field.name));
  }
  return {};
}

std::string field_name(std::string_view title) {
  size_t size = std::min(title.size(), kMaxFieldName);
  while (size > 0 && size < title.size() && (title[size] & 0xc0) == 0x80) --size;
  std::string name(title.substr(0, size));
  for (char& letter : name) {
    const bool control = static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f;
    if (control || letter == ',' || letter == ':' || letter == '#') letter = '_';
  }
  return name.empty() ? "score" : name;
}

Status parse_score(const Fields& fields, std::string_view score, std::vector<Value>& values) {
  const auto parts = split(score, '#');
  if (parts.size() != fields.size()) {
    return fail("the score {} has {}, but the board's fields are {}", quote(score),
                counted(parts.size(), "part"), fields_text(fields));
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    const auto value = fields[i].parse(parts[i]);
    RANKD_TRY(value);
    values.push_back(*value);
  }
  return {};
}

std::string score_text(const Fields& fields, std::span<const Value> values) {
  std::string text;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (i > 0) text += '#';
    fields[i].append(text, values[i]);
  }
  return text;
}

bool TypeFinder::admit(std::string_view number) {
  const auto fit = [&](int places) {
    return parse_scaled(number, places).value_or(Scaled{Scaled::kTooHigh}).fit;
  };
  while (places_ <= max_places_ && fit(places_) == Scaled::kFraction) ++places_;
  while (places_ <= max_places_ && fit(max_places_) != Scaled::kExact) --max_places_;
  fits_float_ = fits_float_ && double_keeps(number);
  return places_ <= max_places_ || fits_float_;
}

}  // namespace rankd::rankctl
