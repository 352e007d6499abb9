// Any bytes are safe to read as an RDB file or a DUMP payload. What is read from them is well formed, and
// stepping over a value takes the same bytes as reading it.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "fuzz.h"
#include "rankd/rankctl/migrate/rdb/reader.h"

namespace rankd::fuzz {
namespace {

using rankctl::KeyCopy;
using rankctl::KeyType;
using rankctl::Selection;

Status require_well_formed(const KeyCopy& copy) {
  const size_t items = copy.items.size();
  require(copy.scores.size() == (copy.type == KeyType::kSortedSet ? items : 0), "a member has no score");
  require(copy.type != KeyType::kHash || items % 2 == 0, "a field has no value");
  require(copy.type != KeyType::kString || items <= 1, "a string has parts");
  require(
      std::none_of(copy.scores.begin(), copy.scores.end(), [](double score) { return std::isnan(score); }),
      "a score is not a number");
  return {};
}

// How many keys the snapshot has in database 0, if it can be read.
std::optional<size_t> count_keys(std::string_view bytes, const Selection& selection) {
  size_t taken = 0;
  rankctl::rdb::Input input(rankctl::rdb::bytes_from(bytes));
  const auto remainder = rankctl::rdb::read_snapshot(input, 0, selection, [&](const KeyCopy& copy) {
    ++taken;
    return require_well_formed(copy);
  });
  return remainder.ok() ? std::optional(taken + remainder->skipped.count()) : std::nullopt;
}

}  // namespace

void run(std::string_view input) {
  static const Selection everything = *Selection::parse("*", "all");
  static const Selection strings = *Selection::parse("*", "string");

  // A changed snapshot would never match its checksum, but a checksum of zero is not checked.
  std::string unchecked(input);
  std::fill_n(unchecked.rbegin(), std::min(unchecked.size(), sizeof(uint64_t)), '\0');
  const auto read = count_keys(unchecked, everything);
  const auto stepped_over = count_keys(unchecked, strings);
  // An empty collection is counted when it is stepped over, and dropped when it is read.
  if (read) require(stepped_over >= read, "stepping over values lost its way");

  const auto copy = rankctl::rdb::read_dump("key", input, everything);
  if (copy.ok()) require(require_well_formed(*copy));
}

}  // namespace rankd::fuzz
