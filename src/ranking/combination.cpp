#include "rankd/ranking/combination.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "decimal.h"
#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "rankd/ranking/mode.h"

namespace rankd::ranking {
namespace {

size_t size_of(const Board* board) { return board != nullptr ? board->ranked().size() : 0; }

Cursor first_of(const Board* board) { return board != nullptr ? board->ranked().first() : Cursor(); }

Cursor find_in(const Board* board, std::string_view member, Hash hash) {
  return board != nullptr ? board->ranked().find(member, hash) : Cursor();
}

const Board* smallest(std::span<const Board* const> boards) {
  return *std::min_element(boards.begin(), boards.end(),
                           [](const Board* a, const Board* b) { return size_of(a) < size_of(b); });
}

}  // namespace

// Finds the members of a list that is being built.
class ListLookup {
 public:
  explicit ListLookup(const EntryList& list) : list_(list) {}

  // Makes room for so many more members.
  void reserve(size_t more) {
    if (slots_.size() >= (list_.size() + more) * 3 / 2) return;
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::bit_ceil((list_.size() + more) * 2)));
    for (const Slot& slot : old) {
      if (slot.number != kFree) probe(slot.spot, [](uint32_t) { return false; }) = slot;
    }
  }

  void prefetch_slot(uint32_t spot) const { prefetch_bytes(&slots_[spot & (slots_.size() - 1)]); }
  void prefetch_entry(uint32_t spot) {
    const Slot& slot = probe(spot, [](uint32_t) { return true; });
    if (slot.number != kFree) list_.prefetch(slot.number);
  }

  // The member's number. A new member gets the next, and the caller must add it to the list.
  size_t number(std::string_view member, uint32_t spot) {
    Slot& slot = probe(spot, [&](uint32_t number) { return list_.member(number) == member; });
    if (slot.number == kFree) slot = {spot, static_cast<uint32_t>(list_.size())};
    return slot.number;
  }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;
  struct Slot {
    uint32_t spot = 0;
    uint32_t number = kFree;
  };

  template <typename Matches>
  Slot& probe(uint32_t spot, Matches matches) {
    for (size_t i = spot;; ++i) {
      Slot& slot = slots_[i & (slots_.size() - 1)];
      if (slot.number == kFree || (slot.spot == spot && matches(slot.number))) return slot;
    }
  }

  const EntryList& list_;
  std::vector<Slot> slots_;
};

// The exact sum of one member's weighted first fields, for as long as none of them is a float.
class Combination::DecimalSum {
 public:
  void add(const Combination& combination, Term term) { add(combination, term.source, term.entry.word(0)); }
  void add(const Combination& combination, size_t source, Word first_field) {
    has_float_ = has_float_ || !combination.is_decimal(source);
    if (has_float_) return;
    const int places = combination.sources_[source]->schema().fields()[0].places;
    Decimal value(integer_from_word(first_field), -places);
    if (!combination.weights_.empty()) value *= Decimal::as_written(combination.weights_[source]);
    sum_ += value;
  }

  // Puts the sum in place of the one that was reached in doubles.
  void correct(Entry& total) const {
    if (!has_float_) total.score[0] = word();
  }
  Word word() const { return word_from_double(sum_.rounded()); }

 private:
  Decimal sum_;
  bool has_float_ = false;
};

Combination::Combination(const Schema& target, std::span<const Board* const> sources,
                         std::span<const double> weights, Aggregate aggregate)
    : target_(target),
      sources_(sources),
      weights_(weights),
      aggregate_(aggregate),
      exact_(weights.empty() && std::all_of(sources.begin(), sources.end(),
                                            [&](const Board* source) {
                                              return source == nullptr ||
                                                     source->schema().same_fields(target);
                                            })),
      has_decimals_(!exact_ && std::any_of(sources.begin(), sources.end(), [](const Board* source) {
        return source != nullptr && !source->schema().fields()[0].is_float();
      })) {}

// A union that is being gathered, an entry at a time.
class Combination::Union {
 public:
  explicit Union(const Combination& combination)
      : combination_(combination), list_(combination.working_schema()) {}

  ListLookup& lookup() { return lookup_; }

  Status add(size_t source, std::string_view member, uint32_t spot, const Entry& entry) {
    const size_t number = lookup_.number(member, spot);
    if (combination_.sums_decimals()) {
      if (number == sums_.size()) sums_.emplace_back();
      sums_[number].add(combination_, source, entry.score[0]);
    }
    // Copying an entry that has just been made stalls the processor, so one that needs no weighing is left
    // be.
    return combination_.exact_ ? gather(number, member, entry)
                               : gather(number, member, combination_.weigh(source, entry));
  }

  // Only now is it known which members have a float among their terms.
  Result<EntryList> finish() {
    for (size_t number = 0; number < sums_.size(); ++number) {
      Entry total = list_.entry(number);
      sums_[number].correct(total);
      list_.replace(number, total);
    }
    return combination_.convert(std::move(list_));
  }

 private:
  Status gather(size_t number, std::string_view member, const Entry& next) {
    if (number == list_.size()) {
      list_.add(member, next);
      return {};
    }
    Entry total = list_.entry(number);
    RANKD_TRY(combination_.merge_exactly(total, next));
    list_.replace(number, total);
    return {};
  }

  const Combination& combination_;
  EntryList list_;
  ListLookup lookup_{list_};
  std::vector<DecimalSum> sums_;
};

Result<EntryList> Combination::unite() const {
  constexpr size_t kBatch = 32;
  Union gathered(*this);
  ListLookup& lookup = gathered.lookup();
  std::vector<std::pair<Cursor, uint32_t>> batch;
  for (size_t source = 0; source < sources_.size(); ++source) {
    lookup.reserve(size_of(sources_[source]));
    for (Cursor next = first_of(sources_[source]); next;) {
      // A few entries at a time, so that their cache misses overlap.
      for (batch.clear(); next && batch.size() < kBatch; next.advance()) {
        lookup.prefetch_slot(batch.emplace_back(next, Hash(next.member()).spot()).second);
      }
      for (const auto& [entry, spot] : batch) lookup.prefetch_entry(spot);
      for (const auto& [entry, spot] : batch)
        RANKD_TRY(gathered.add(source, entry.member(), spot, sources_[source]->schema().entry(entry)));
    }
  }
  return gathered.finish();
}

Result<EntryList> Combination::unite(std::span<const Loose> entries) const {
  Union gathered(*this);
  gathered.lookup().reserve(entries.size());
  for (const auto& [source, member, key] : entries) {
    const Entry entry{Score(key.first(key.size() - 1)), sources_[source]->schema().time(key.back())};
    RANKD_TRY(gathered.add(source, member, Hash(member).spot(), entry));
  }
  return gathered.finish();
}

Result<EntryList> Combination::intersect() const {
  EntryList list(working_schema());
  std::vector<Cursor> found;
  for (Cursor entry = first_of(smallest(sources_)); entry; entry.advance()) {
    const Hash hash(entry.member());
    found.clear();
    for (const Board* source : sources_) {
      const Cursor match = find_in(source, entry.member(), hash);
      if (!match) break;
      found.push_back(match);
    }
    if (found.size() < sources_.size()) continue;
    Entry total = contribution(0, found[0]);
    for (size_t i = 1; i < found.size(); ++i) RANKD_TRY(merge_exactly(total, contribution(i, found[i])));
    if (sums_decimals()) {
      DecimalSum sum;
      for (size_t i = 0; i < found.size(); ++i) sum.add(*this, {i, found[i]});
      sum.correct(total);
    }
    list.add(entry.member(), total);
  }
  return convert(std::move(list));
}

Result<EntryList> Combination::subtract(std::span<const Board* const> others) const {
  // A board smaller than the source is cheaper to read through once than to ask about every member.
  const Index* const source = sources_[0] != nullptr ? &sources_[0]->ranked() : nullptr;
  std::vector<bool> excluded(size_of(sources_[0]));
  std::vector<const Board*> larger;
  for (const Board* other : others) {
    if (size_of(other) >= excluded.size()) {
      larger.push_back(other);
      continue;
    }
    for (Cursor entry = first_of(other); entry; entry.advance()) {
      if (const Cursor match = source->find(entry.member())) excluded[Index::position(match)] = true;
    }
  }

  EntryList list(working_schema());
  size_t position = 0;
  for (Cursor entry = first_of(sources_[0]); entry; entry.advance()) {
    const Hash hash(entry.member());
    const auto has_member = [&](const Board* other) { return bool{find_in(other, entry.member(), hash)}; };
    if (excluded[position++] || std::any_of(larger.begin(), larger.end(), has_member)) continue;
    list.add(entry.member(), contribution(0, entry));
  }
  return convert(std::move(list));
}

Result<EntryList> Combination::slice(Range positions) const {
  EntryList list(working_schema());
  Cursor entry = positions.size() > 0 ? sources_[0]->ranked().at(positions.from) : Cursor();
  for (; list.size() < positions.size(); entry.advance()) list.add(entry.member(), contribution(0, entry));
  return convert(std::move(list));
}

std::optional<Entry> Combination::unite(std::string_view member, Selection selection) const {
  std::optional<Entry> total;
  DecimalSum sum;
  const auto count = [&](Term term) {
    const Entry next = contribution(term.source, term.entry);
    if (total) {
      merge(*total, next);
    } else {
      total = next;
    }
    if (sums_decimals()) sum.add(*this, term);
  };
  const Hash hash(member);
  std::vector<Term> candidates;
  for (size_t source = 0; source < sources_.size(); ++source) {
    const Cursor entry = find_in(sources_[source], member, hash);
    if (!entry && selection.intersect) return std::nullopt;
    if (!entry) continue;
    if (selection.best == 0) {
      count({source, entry});
    } else {
      candidates.push_back({source, entry});
    }
  }
  keep_best(candidates, selection.best);
  for (const Term term : candidates) count(term);
  if (total && sums_decimals()) sum.correct(*total);
  return total;
}

// The ones that stay keep their order, since a sum of floats depends on it.
void Combination::keep_best(std::vector<Term>& terms, size_t count) const {
  if (terms.size() <= count) return;
  std::vector<Entry> entries;
  entries.reserve(terms.size());
  for (const Term term : terms) entries.push_back(contribution(term.source, term.entry));
  std::vector<size_t> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](size_t a, size_t b) {
    if (entries[a].score != entries[b].score)
      return (entries[a].score > entries[b].score) == target_.descending();
    return std::pair(entries[a].time, a) < std::pair(entries[b].time, b);
  });
  order.resize(count);
  std::sort(order.begin(), order.end());
  for (size_t i = 0; i < count; ++i) terms[i] = terms[order[i]];
  terms.resize(count);
}

// A first field's word is the same whatever its direction, so any single float will do for doubles.
const Schema& Combination::working_schema() const {
  static const Schema doubles;
  return exact_ || target_.is_plain() ? target_ : doubles;
}

bool Combination::is_decimal(size_t source) const {
  return has_decimals_ && !sources_[source]->schema().fields()[0].is_float() &&
         (weights_.empty() || std::isfinite(weights_[source]));
}

Entry Combination::weigh(size_t source, Entry entry) const {
  if (exact_) return entry;
  const Schema& schema = sources_[source]->schema();
  Entry weighted{.time = entry.time};
  if (is_decimal(source)) {
    DecimalSum alone;
    alone.add(*this, source, entry.score[0]);
    weighted.score.push_back(alone.word());
    return weighted;
  }
  const double value =
      schema.first_field_as_double(entry.score[0]) * (weights_.empty() ? 1 : weights_[source]);
  weighted.score.push_back(word_from_double(std::isnan(value) ? 0 : value));
  return weighted;
}

std::optional<size_t> Combination::merge(Entry& total, const Entry& next) const {
  if (aggregate_ == Aggregate::kSum) {
    const auto overflow = Mode(Mode::kAdd).apply(working_schema(), total, next).overflow;
    total.time = std::max(total.time, next.time);
    return overflow;
  }
  if (next.score == total.score) {
    total.time = std::min(total.time, next.time);
  } else if ((next.score < total.score) == (aggregate_ == Aggregate::kMin)) {
    total = next;
  }
  return std::nullopt;
}

Status Combination::merge_exactly(Entry& total, const Entry& next) const {
  const auto field = merge(total, next);
  if (field && !working_schema().fields()[*field].is_float()) return overflow_error(target_, *field);
  return {};
}

Result<EntryList> Combination::convert(EntryList list) const {
  if (&list.schema() == &target_) return list;
  if (list.size() > 0 && target_.fields().size() > 1) {
    return fail(
        "the destination has the fields {}, so its sources must have the same, and with WEIGHTS none may be "
        "a float",
        quote(target_.fields_text()));
  }
  EntryList converted(target_);
  for (size_t i = 0; i < list.size(); ++i) {
    const Entry entry = list.entry(i);
    const double value = double_from_word(entry.score[0]);
    // A large double is whole, and its shortest digits would not be its value.
    const auto score =
        target_.parse_score(std::abs(value) >= 0x1p53 ? fmt::format("{:.0f}", value) : double_text(value));
    if (!score.ok()) {
      return fail(Code::kOutOfRange,
                  "the destination cannot hold the score of {}, which was combined as a double: {}",
                  quote(list.member(i)), score.error().message);
    }
    converted.add(list.member(i), {*score, entry.time});
  }
  return converted;
}

bool lowest_wins(std::span<const Schema* const> sources, std::span<const double> weights) {
  bool any = false;
  for (size_t i = 0; i < sources.size(); ++i) {
    const double weight = weights.empty() ? 1 : weights[i];
    if (weight < 0) return false;
    if (sources[i] == nullptr) continue;
    if (sources[i]->descending() && weight != 0) return false;
    any = any || !sources[i]->descending();
  }
  return any;
}

Schema float_schema(bool ascending, Ties ties) {
  return ascending ? *Schema::parse("score:float:asc", ties) : Schema(ties);
}

}  // namespace rankd::ranking
