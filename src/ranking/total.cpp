#include "rankd/ranking/total.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace rankd::ranking {
namespace {

// A float field's cell i counts units of 2^(32 i - 1074), which is the smallest double times 2^(32 i).
// Carries stay in their cells until the sum is read. Two more cells count the infinities.
constexpr int kLimbBits = 32;
constexpr int kLimbs = 68;
constexpr int kSmallestExponent = -1074;
constexpr int kPlusInfinities = kLimbs;
constexpr int kMinusInfinities = kLimbs + 1;

size_t cells_for(const Field& field) { return field.is_float() ? kLimbs + 2 : 1; }

}  // namespace

Total::Total(const Schema& schema) : schema_(&schema) {
  size_t cells = 0;
  for (const Field& field : schema.fields()) cells += cells_for(field);
  cells_.resize(cells);
}

void Total::change(WordSpan score, int sign) {
  Wide* cells = cells_.data();
  for (size_t i = 0; i < schema_->fields().size(); cells += cells_for(schema_->fields()[i++])) {
    const Word word = schema_->orient(i, score[i]);
    if (schema_->fields()[i].is_float()) {
      add_double(cells, double_from_word(word), sign);
    } else {
      *cells += Wide{integer_from_word(word)} * sign;
    }
  }
}

void Total::add_double(Wide* cells, double value, int sign) {
  if (std::isinf(value)) {
    cells[value > 0 ? kPlusInfinities : kMinusInfinities] += sign;
    return;
  }
  constexpr uint64_t kImpliedBit = uint64_t{1} << 52;
  const auto bits = std::bit_cast<uint64_t>(std::abs(value));
  const int exponent = static_cast<int>(bits / kImpliedBit);
  const uint64_t mantissa = bits % kImpliedBit + (exponent > 0 ? kImpliedBit : 0);
  const int shift = std::max(exponent - 1, 0);
  cells[shift / kLimbBits] += (Wide{mantissa} << shift % kLimbBits) * (value < 0 ? -sign : sign);
}

double Total::read_double(const Wide* cells) {
  // Opposite infinities cancel, as they do in a union.
  if (cells[kPlusInfinities] > 0) return cells[kMinusInfinities] > 0 ? 0 : HUGE_VAL;
  if (cells[kMinusInfinities] > 0) return -HUGE_VAL;

  std::array<uint32_t, kLimbs> limbs{};
  const auto carry_through = [&](int sign) {
    Wide carry = 0;
    for (int i = 0; i < kLimbs; ++i, carry >>= kLimbBits)
      limbs[i] = static_cast<uint32_t>(carry += cells[i] * sign);
    return carry;
  };
  const int sign = carry_through(1) < 0 ? -1 : 1;
  carry_through(sign);

  // Three limbs hold more than a double does. Their last bit stands for all below, so they round rightly.
  int low = kLimbs - 3;
  while (low > 0 && limbs[low + 2] == 0) --low;
  Wide top = Wide{limbs[low + 2]} << 2 * kLimbBits | Wide{limbs[low + 1]} << kLimbBits | limbs[low];
  if (std::any_of(limbs.begin(), limbs.begin() + low, [](uint32_t limb) { return limb != 0; })) top |= 1;
  return sign * std::ldexp(static_cast<double>(top), low * kLimbBits + kSmallestExponent);
}

std::string Total::text() const {
  std::vector<std::string> parts;
  const Wide* cells = cells_.data();
  for (const Field& field : schema_->fields()) {
    if (field.is_float()) {
      parts.push_back(double_text(read_double(cells)));
    } else {
      std::string digits = fmt::format("{:0{}}", *cells < 0 ? -*cells : *cells, field.places + 1);
      if (field.places > 0) digits.insert(digits.end() - field.places, '.');
      parts.push_back(*cells < 0 ? '-' + digits : digits);
    }
    cells += cells_for(field);
  }
  return fmt::to_string(fmt::join(parts, "#"));
}

Score Total::clamped() const {
  Score score;
  for (size_t i = 0; i < cells_.size(); ++i) {
    const auto sum = static_cast<int64_t>(std::clamp<Wide>(cells_[i], INT64_MIN, INT64_MAX));
    score.push_back(schema_->orient(i, word_from_integer(sum)));
  }
  return score;
}

}  // namespace rankd::ranking
