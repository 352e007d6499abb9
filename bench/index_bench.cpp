// Measures the index alone, one operation at a time, with no batch to overlap its cache misses.

#include <benchmark/benchmark.h>

#include <array>
#include <random>

#include "rankd/ranking/index.h"

namespace rankd::ranking {
namespace {

constexpr Shape kOneField{.words = 2, .ordered = 2, .scored = 1};
constexpr int64_t kAllDistinct = INT64_MAX;

// An index of the members p:000000000000 and up, with random scores.
class Sample {
 public:
  Sample(size_t members, Word scores) : members_(members), scores_(scores) {
    for (size_t i = 0; i < members; ++i) put(name(i));
  }

  // Ten million members take seconds to add, so consecutive runs share them.
  static Sample& shared(const benchmark::State& state) {
    static std::unique_ptr<Sample> last;
    const auto members = static_cast<size_t>(state.range(0));
    const auto scores = static_cast<Word>(state.range(1));
    if (!last || last->members_ != members || last->scores_ != scores)
      last = std::make_unique<Sample>(members, scores);
    return *last;
  }

  const Index& index() const { return index_; }
  size_t any_position() { return (random_() >> 32) * members_ >> 32; }
  std::string_view any_member() { return name(any_position()); }
  void put(std::string_view member) { index_.put(member, std::array{random_() % scores_, ++time_}); }

 private:
  std::string_view name(size_t number) {
    for (size_t i = name_.size() - 1; i >= 2; --i, number /= 10)
      name_[i] = static_cast<char>('0' + number % 10);
    return name_;
  }

  size_t members_;
  Word scores_;
  Word time_ = 0;
  std::string name_ = "p:000000000000";
  std::mt19937_64 random_{1};
  Index index_{kOneField};
};

template <auto kOperation>
void measure(benchmark::State& state) {
  Sample& sample = Sample::shared(state);
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(kOperation(sample));
  state.counters["bytes/member"] =
      static_cast<double>(sample.index().bytes()) / static_cast<double>(state.range(0));
}

bool move(Sample& sample) {
  sample.put(sample.any_member());
  return true;
}
Word score(Sample& sample) { return sample.index().find(sample.any_member()).word(0); }
size_t rank(Sample& sample) { return Index::position(sample.index().find(sample.any_member())); }
size_t dense_rank(Sample& sample) { return Index::scores_before(sample.index().find(sample.any_member())); }
size_t competition_rank(Sample& sample) {
  return sample.index().tie_end(sample.index().find(sample.any_member()));
}
size_t hundred_rows(Sample& sample) {
  size_t bytes = 0;
  Cursor entry = sample.index().at(sample.any_position());
  for (int row = 0; row < 100 && entry; ++row, entry.advance())
    bytes += entry.member().size() + entry.word(0) % 2;
  return bytes;
}

// The benchmarks are registered board by board, so that each sample is built once.
const bool kRegistered = [] {
  const std::pair<const char*, void (*)(benchmark::State&)> operations[] = {
      {"move", measure<move>},
      {"score", measure<score>},
      {"rank", measure<rank>},
      {"dense_rank", measure<dense_rank>},
      {"competition_rank", measure<competition_rank>},
      {"hundred_rows", measure<hundred_rows>},
  };
  const std::vector<int64_t> boards[] = {
      {1'000, kAllDistinct}, {100'000, kAllDistinct}, {1'000'000, kAllDistinct},
      {1'000'000, 100},      {1'000'000, 1},          {10'000'000, kAllDistinct}};
  for (const auto& board : boards) {
    for (const auto& [name, function] : operations) {
      benchmark::RegisterBenchmark(name, function)->ArgNames({"members", "scores"})->Args(board);
    }
  }
  return true;
}();

}  // namespace
}  // namespace rankd::ranking
