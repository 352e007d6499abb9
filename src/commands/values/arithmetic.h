#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "rankd/base/result.h"

// The sums of the INCR family, for counters in strings and in hashes alike.
namespace rankd::commands {

// Refuses a sum that does not fit 64 bits.
Result<int64_t> add_integers(int64_t value, int64_t increment);

// INCRBYFLOAT works in long doubles, as in Redis, so that 0.1 and 0.2 add up to 0.3. This refuses NaN,
// spaces, and what is too large or too small to hold.
std::optional<long double> parse_long_double(std::string_view text);

// Returns the sum as it is stored and shown: rounded to 17 places, with no exponent or trailing zeros.
// Refuses one that is not finite.
Result<std::string> add_long_doubles(long double value, long double increment);

}  // namespace rankd::commands
