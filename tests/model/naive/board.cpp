#include "model/naive/board.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rankd/base/number.h"

namespace rankd::model {
namespace {

std::optional<long double> field_sum(Field field, long double left, long double right) {
  using Limits = std::numeric_limits<int64_t>;
  if (field.places == Field::kFloat) {
    const double sum = static_cast<double>(left) + static_cast<double>(right);
    return std::isnan(sum) ? std::nullopt : std::optional<long double>(sum);
  }
  const long double sum = left + right;
  return sum < Limits::min() || sum > Limits::max() ? std::nullopt : std::optional(sum);
}

}  // namespace

long double clamp_to_field(Wide value) {
  using Limits = std::numeric_limits<int64_t>;
  return static_cast<long double>(std::clamp<Wide>(value, Limits::min(), Limits::max()));
}

bool Schema::is_exact() const { return std::ranges::all_of(fields, &Field::is_exact); }

int Schema::compare(const Score& left, const Score& right) const {
  for (size_t i = 0; i < left.size() && i < right.size(); ++i) {
    if (left[i] != right[i]) return (left[i] < right[i]) == fields[i].ascending ? -1 : 1;
  }
  return 0;
}

int Schema::compare_as_zrange(const Score& left, const Score& right) const {
  return fields.front().ascending ? compare(left, right) : compare(right, left);
}

bool Schema::ranks_higher(const Row& left, const Row& right) const {
  if (const int order = compare(left.second.score, right.second.score); order != 0) return order < 0;
  if (ties != Ties::kMember && left.second.time != right.second.time) {
    return (left.second.time < right.second.time) == (ties == Ties::kFirst);
  }
  return fields.front().ascending ? left.first < right.first : right.first < left.first;
}

std::optional<Entry> Schema::written(const Entry& old, const Mode& mode, const Score& score,
                                     Nanos time) const {
  if (mode.front() == "SET") return score == old.score ? old : Entry{score, time, old.meta, old.groups};
  if (mode.front() == "BEST") {
    if (score == old.score) return Entry{score, std::min(time, old.time), old.meta, old.groups};
    return compare(score, old.score) < 0 ? Entry{score, time, old.meta, old.groups} : old;
  }
  Entry entry{score, std::max(time, old.time), old.meta, old.groups};
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::string rule = mode.front() == "ADD" ? "add" : mode[i];
    if (rule == "max") entry.score[i] = std::max(old.score[i], score[i]);
    if (rule == "min") entry.score[i] = std::min(old.score[i], score[i]);
    if (rule == "add") {
      const std::optional<long double> sum = field_sum(fields[i], old.score[i], score[i]);
      if (!sum) return std::nullopt;
      entry.score[i] = *sum;
    }
  }
  return entry.score == old.score ? old : entry;
}

std::string Schema::text(const Score& score) const {
  std::string parts;
  for (size_t i = 0; i < score.size(); ++i) {
    if (i > 0) parts += '#';
    parts += fields[i].places == Field::kFloat
                 ? double_text(static_cast<double>(score[i]) + 0.0)
                 : scaled_text(static_cast<int64_t>(score[i]), fields[i].places);
  }
  return parts;
}

double Schema::first_as_double(const Score& score) const { return std::stod(first_text(score)); }

const Entry* Board::find(const std::string& member) const {
  const auto found = entries.find(member);
  return found == entries.end() ? nullptr : &found->second;
}

Standings Board::standings() const {
  Standings rows;
  for (const Row& row : entries) {
    if (!hidden.contains(row.first)) rows.push_back(&row);
  }
  std::sort(rows.begin(), rows.end(),
            [this](const Row* left, const Row* right) { return schema.ranks_higher(*left, *right); });
  return rows;
}

Standings Board::as_zrange() const {
  Standings rows = standings();
  if (!schema.fields.front().ascending) std::reverse(rows.begin(), rows.end());
  return rows;
}

std::optional<size_t> place_of(const Standings& rows, const std::string& member) {
  const auto found = std::ranges::find_if(rows, [&](const Row* row) { return row->first == member; });
  return found == rows.end() ? std::nullopt : std::optional<size_t>(found - rows.begin());
}

std::vector<size_t> ranks(const Standings& rows, const std::string& style) {
  std::vector<size_t> result;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i == 0 || style == "STRICT") {
      result.push_back(i + 1);
    } else if (rows[i]->second.score == rows[i - 1]->second.score) {
      result.push_back(result.back());
    } else {
      result.push_back(style == "DENSE" ? result.back() + 1 : i + 1);
    }
  }
  return result;
}

}  // namespace rankd::model
