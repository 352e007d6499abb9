// The histogram of a board's first field. Each bar costs one LB.COUNT, so the size of the board hardly
// matters.

#include <cmath>

#include "http/json.h"
#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "route.h"

namespace rankd::http {
namespace {

constexpr int kMostBars = 24;

// The values of a board's first field in rising order, whichever way the field ranks them.
class RisingValues {
 public:
  RisingValues(Caller& caller, std::string_view key, bool descending)
      : caller_(caller), key_(key), descending_(descending) {}

  Result<int64_t> count_below(std::string_view value, bool inclusive = false) const {
    const std::string bound = fmt::format("{}{}", inclusive ? "" : "(", value);
    const auto count = descending_ ? caller_.run({"LB.COUNT", key_, bound, "*"})
                                   : caller_.run({"LB.COUNT", key_, "*", bound});
    RANKD_TRY(count);
    return count->integer;
  }

  Result<double> at(int64_t index) const {
    const std::string offset = std::to_string(index);
    const auto rows = descending_ ? caller_.run({"LB.TOP", key_, "1", "OFFSET", offset, "REV"})
                                  : caller_.run({"LB.TOP", key_, "1", "OFFSET", offset});
    RANKD_TRY(rows);
    return parse_double(split(rows->at(0).at(2).text, '#')[0]).value_or(0);
  }

 private:
  Caller& caller_;
  std::string_view key_;
  bool descending_;
};

// The edges of bars that cover low to high, at round numbers: the width is 1, 2 or 5 times a power of ten,
// and no finer than 10^finest_exponent.
std::vector<std::string> bar_edges(double low, double high, int finest_exponent) {
  // Edges stay far enough apart for doubles to tell them apart, and dividing first avoids an overflow.
  const double magnitude = std::max({std::abs(low), std::abs(high), 1e-200});
  const double least_width = std::max(high / (kMostBars - 1) - low / (kMostBars - 1), magnitude * 1e-12);
  const int exponent = std::max(static_cast<int>(std::floor(std::log10(least_width))), finest_exponent);
  const double power = std::pow(10.0, exponent);
  int multiple = 1;
  for (const int larger : {2, 5, 10}) {
    if (multiple * power < least_width) multiple = larger;
  }
  // A value that lies on an edge belongs to the bar that starts there, even if the division falls short.
  const auto edge = [&](int64_t bar) { return parse_double(fmt::format("{}e{}", bar * multiple, exponent)); };
  const auto bar_of = [&](double value) {
    const int64_t nearest = std::llround(value / (multiple * power));
    return edge(nearest).value_or(value) > value ? nearest - 1 : nearest;
  };
  std::vector<std::string> edges;
  for (int64_t bar = bar_of(low); bar <= bar_of(high) + 1; ++bar) {
    edges.push_back(double_text(edge(bar).value_or(bar < 0 ? low : high)));
  }
  return edges;
}

// `type` is "int", "dec3" or "float".
int finest_exponent(std::string_view type) {
  constexpr int kFinestForFloats = -9;
  if (type == "int") return 0;
  return type.starts_with("dec") ? -(type.back() - '0') : kFinestForFloats;
}

// Infinite values are in no bar.
Result<json::array> count_bars(const RisingValues& values, std::string_view type) {
  const auto first = values.count_below("-inf", true);
  RANKD_TRY(first);
  const auto end = values.count_below("inf");
  RANKD_TRY(end);
  json::array bars;
  if (*first >= *end) return bars;
  const auto low = values.at(*first);
  RANKD_TRY(low);
  const auto high = values.at(*end - 1);
  RANKD_TRY(high);

  const std::vector<std::string> edges = bar_edges(*low, *high, finest_exponent(type));
  int64_t counted = *first;
  for (size_t i = 1; i < edges.size(); ++i) {
    const auto below = i + 1 < edges.size() ? values.count_below(edges[i]) : Result<int64_t>(*end);
    RANKD_TRY(below);
    bars.push_back(json::object{{"from", edges[i - 1]}, {"to", edges[i]}, {"members", *below - counted}});
    counted = *below;
  }
  return bars;
}

Result<Response> describe_spread(Context& context) {
  const auto info = board_info(context.caller, context.key);
  RANKD_TRY(info);
  // LB.INFO spells each field in full, as name:type:direction.
  const auto field = split(split(info->get("fields").text, ',')[0], ':');
  RANKD_CHECK(field.size() == 3);
  auto bars = count_bars({context.caller, context.key, field[2] == "desc"}, field[1]);
  RANKD_TRY(bars);
  return respond(json::object{{"bars", std::move(*bars)}});
}

constexpr Route kSpreadRoutes[] = {{"GET", "/api/boards/{key}/spread", describe_spread}};

}  // namespace

std::span<const Route> spread_routes() { return kSpreadRoutes; }

}  // namespace rankd::http
