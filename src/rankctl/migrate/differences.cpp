#include "rankd/rankctl/migrate/differences.h"

#include <cstdlib>
#include <unordered_map>

#include "rankd/base/text.h"

namespace rankd::rankctl {
namespace {

constexpr Millis kExpiryTolerance = 5000;

// The rows of rankd's side that the source's side has not yet claimed, by name.
using Unclaimed = std::unordered_map<std::string_view, size_t>;

std::optional<size_t> claim(Unclaimed& unclaimed, std::string_view name) {
  const auto node = unclaimed.extract(name);
  return node ? std::optional(node.mapped()) : std::nullopt;
}

// The score at the last place of a board that is full.
std::optional<ranking::Score> last_admitted(const Target& board, const BoardRows& rows) {
  for (size_t row = 0; board.cap > 0 && row < rows.size(); ++row) {
    if (rows.ranks[row] != static_cast<int64_t>(board.cap)) continue;
    const auto score = board.schema.parse_score(rows.scores[row]);
    if (score.ok()) return *score;
  }
  return std::nullopt;
}

bool beats(const ranking::Schema& schema, std::string_view text, const ranking::Score& other) {
  const auto score = schema.parse_score(text);
  return score.ok() && (schema.descending() ? *score > other : *score < other);
}

size_t count_elements(const KeyCopy& copy) {
  return copy.items.size() / (copy.type == KeyType::kHash ? 2 : 1);
}

std::pair<std::string_view, std::string_view> name_and_value(const KeyCopy& copy, size_t element) {
  if (copy.type == KeyType::kHash) return {copy.items[2 * element], copy.items[2 * element + 1]};
  if (copy.type == KeyType::kString) return {"", copy.items[element]};
  return {copy.items[element], ""};
}

}  // namespace

Result<std::vector<Difference>> compare_board(const KeyCopy& source, const Target& board,
                                              const BoardRows& rows, ScoreConverter& scores) {
  Unclaimed unclaimed(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) unclaimed.emplace(rows.members[row], row);
  const auto last = last_admitted(board, rows);

  std::vector<Difference> differences;
  for (size_t i = 0; i < source.items.size(); ++i) {
    const std::string_view member = source.items[i];
    auto score = scores.convert(board.schema, source.scores[i]);
    if (!score.ok()) return fail("member {}: {}", quote(member), score.error().message);
    if (const auto row = claim(unclaimed, member)) {
      const bool same_time = !score->time || to_millis(*score->time) == rows.times[*row];
      if (score->text == rows.scores[*row] && same_time) continue;
      differences.push_back({member, std::move(*score), rows.scores[*row]});
    } else if (!last || beats(board.schema, score->text, *last)) {
      differences.push_back({member, std::move(*score), std::nullopt});
    }
  }
  for (size_t row = 0; row < rows.size(); ++row) {
    if (unclaimed.contains(rows.members[row])) {
      differences.push_back({rows.members[row], std::nullopt, rows.scores[row]});
    }
  }
  return differences;
}

std::vector<Difference> compare_values(const KeyCopy& source, const KeyCopy& in_rankd) {
  Unclaimed unclaimed(count_elements(in_rankd));
  for (size_t i = 0; i < count_elements(in_rankd); ++i)
    unclaimed.emplace(name_and_value(in_rankd, i).first, i);

  std::vector<Difference> differences;
  for (size_t i = 0; i < count_elements(source); ++i) {
    const auto [name, value] = name_and_value(source, i);
    const auto element = claim(unclaimed, name);
    const auto other = element ? std::optional(name_and_value(in_rankd, *element).second) : std::nullopt;
    if (other != value) differences.push_back({name, ConvertedScore{std::string(value)}, other});
  }
  for (size_t i = 0; i < count_elements(in_rankd); ++i) {
    const auto [name, value] = name_and_value(in_rankd, i);
    if (unclaimed.contains(name)) differences.push_back({name, std::nullopt, value});
  }
  return differences;
}

bool is_same_expiry(std::optional<Millis> left, std::optional<Millis> right) {
  return left && right ? std::abs(*left - *right) <= kExpiryTolerance : left == right;
}

}  // namespace rankd::rankctl
