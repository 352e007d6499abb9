#pragma once

// A board as the reference describes it, with no thought for speed: it sorts on every read.

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "rankd/base/clock.h"

namespace rankd::model {

// A long double holds any double and any 64-bit integer exactly. Decimals are in their smallest unit.
using Score = std::vector<long double>;

struct Field {
  static constexpr int kFloat = -1;

  int places = kFloat;  // 0 for int
  bool ascending = false;

  bool operator==(const Field&) const = default;
};

enum class Ties { kFirst, kLast, kMember };

// SET, BEST or ADD; or, in lower case, a rule for each field.
using Mode = std::vector<std::string>;

struct Entry {
  Score score;
  Nanos time = 0;
  std::optional<std::string> meta;
};

using Entries = std::map<std::string, Entry>;
using Row = Entries::value_type;
using Standings = std::vector<const Row*>;

struct Schema {
  std::vector<Field> fields = {Field()};
  Ties ties = Ties::kFirst;

  // Negative if `left` is better. Looks only at the fields that both have.
  int compare(const Score& left, const Score& right) const;
  // Negative if ZRANGE gives `left` first.
  int compare_as_zrange(const Score& left, const Score& right) const;
  bool ranks_higher(const Row& left, const Row& right) const;

  // Nothing if a sum overflows or is not a number.
  std::optional<Entry> written(const Entry& old, const Mode& mode, const Score& score, Nanos time) const;

  std::string text(const Score& score) const;
  std::string first_text(const Score& score) const { return text({score.front()}); }
  double first_as_double(const Score& score) const;
};

struct Board {
  Schema schema;
  Entries entries;  // hidden ones too
  std::set<std::string> hidden;

  const Entry* find(const std::string& member) const;
  Standings standings() const;
  Standings as_zrange() const;
};

// The rank of each row in a style: STRICT, COMPETITION or DENSE.
std::vector<size_t> ranks(const Standings& rows, const std::string& style);

struct Union {
  std::vector<std::string> sources;
  std::vector<double> weights;  // or none
  std::string aggregate;        // SUM, MIN or MAX

  // `boards` are what the sources hold. Whole scores combine if they all have the fields of `schema`.
  Entries combine(const Schema& schema, const std::vector<Board>& boards) const;
};

}  // namespace rankd::model
