#include "sliced_combination.h"

#include <algorithm>
#include <map>

#include "rankd/base/bytes.h"

namespace rankd::commands {
namespace {

constexpr size_t kStepsPerBatch = 4096;
// By the time that a batch is read, it has left the cache.
constexpr size_t kReadAhead = 16 * kCacheLine;

// A source's share of one batch.
struct Share {
  explicit Share(const keyspace::Frozen& source) {
    if (source.is_set()) set.emplace();
    if (source.schema() != nullptr) board.emplace(*source.schema());
  }

  void look_up(const keyspace::Frozen& source, std::string_view member) {
    if (set && source.contains(member)) set->add(member);
    if (const auto entry = source.find(member)) board->put(board->look_up(member), *entry, false);
  }

  // Takes the entries of source `number` off the front of the batch. They were dealt in order.
  void fill(std::string_view& batch, size_t number, size_t expected, std::vector<std::string_view>& members) {
    std::vector<ranking::Word> key(board ? board->ranked().shape().words : 0);
    const auto take_all = [&](auto add) {
      for (ByteReader reader{batch}; !batch.empty() && reader.varint() == number; batch = reader.in) {
        RANKD_CHECK(leaderboard::unpack_entry(reader.in, members.emplace_back(), key));
        add(members.back());
      }
    };
    if (set) take_all([&](std::string_view member) { set->add(member); });
    if (!board) return;
    auto appender = board->appender(expected);
    take_all([&](std::string_view member) { RANKD_CHECK(appender.add(member, key)); });
  }

  Operand operand() const { return {board ? &*board : nullptr, set ? &*set : nullptr}; }

  std::optional<ranking::Board> board;
  std::optional<keyspace::SetValue> set;
};

}  // namespace

SlicedCombination::SlicedCombination(Call& call, Request keys, const Operands& operands,
                                     ranking::Schema schema, Combine combine,
                                     std::optional<ranking::Range> positions)
    : reclaimer_(database_of(call).common().reclaimer),
      setting_(operands.setting()),
      schema_(std::move(schema)),
      combine_(std::move(combine)) {
  std::map<Operand, size_t> numbers;
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto [known, is_new] = numbers.try_emplace(operands.all()[i], sources_.size());
    if (is_new)
      sources_.push_back({std::make_unique<keyspace::Frozen>(database_of(call), keys[i]), false, i});
    source_of_key_.push_back(known->second);
    if (setting_.operation == Operation::kUnion || i == operands.leader())
      sources_[known->second].is_dealt = true;
  }
  if (positions) sources_[0].frozen->restrict_to(*positions);
  batches_.resize((positions ? positions->size() : operands.steps()) / kStepsPerBatch + 1);
  if (combine_.as_union) find_short_way();
}

void SlicedCombination::find_short_way() {
  for (size_t key = 0; key < source_of_key_.size(); ++key) {
    Source& source = sources_[source_of_key_[key]];
    const ranking::Schema* const schema = source.frozen->schema();
    if (source.frozen->is_set() || (schema != nullptr && source.key != key)) return;
    if (schema != nullptr) source.words = schema->shape().words;
    stand_in_of_key_.push_back(schema != nullptr ? &stand_ins_.emplace_back(*schema) : nullptr);
  }
  if (const auto found = combine_.as_union(schema_, stand_in_of_key_)) union_.emplace(*found);
}

SlicedCombination::~SlicedCombination() {
  reclaimer_.retire(std::pair(std::move(batches_), std::move(runs_)), bytes_);
}

Result<keyspace::Progress> SlicedCombination::advance(Budget& budget) {
  if (std::any_of(sources_.begin(), sources_.end(),
                  [](const Source& each) { return each.frozen->spoiled(); }))
    return keyspace::Progress::kSpoiled;
  while (!batches_.empty()) {
    if (budget.spent()) return keyspace::Progress::kUnfinished;
    if (next_to_deal_ == sources_.size()) {
      RANKD_TRY(union_ ? unite_batch(batches_.back()) : combine_batch(batches_.back()));
      batches_.pop_back();
      budget.spend(kStepsPerBatch);
    } else if (sources_[next_to_deal_].is_dealt && sources_[next_to_deal_].frozen->unread() > 0) {
      deal(next_to_deal_, budget);
    } else {
      ++next_to_deal_;
    }
  }
  sources_.clear();
  return keyspace::Progress::kDone;
}

void SlicedCombination::deal(size_t source, Budget& budget) {
  constexpr size_t kAtOnce = 256;
  sources_[source].frozen->read(kAtOnce, [&](std::string_view member, ranking::WordSpan key) {
    // The tables of a batch go by the other half of the hash, so its members still spread over them.
    std::string& batch = batches_[uint64_t{ranking::Hash(member).shuffle()} * batches_.size() >> 32];
    ByteWriter{batch}.varint(source);
    leaderboard::pack_entry(batch, member, key);
    bytes_ += member.size() + key.size_bytes();
  });
  budget.spend(kAtOnce);
}

Status SlicedCombination::combine_batch(std::string_view batch) {
  std::deque<Share> shares;
  std::vector<std::string_view> members;
  for (size_t number = 0; number < sources_.size(); ++number)
    shares.emplace_back(*sources_[number].frozen)
        .fill(batch, number, kStepsPerBatch / sources_.size(), members);
  for (size_t number = 0; number < sources_.size(); ++number) {
    if (sources_[number].is_dealt) continue;
    for (const std::string_view member : members) shares[number].look_up(*sources_[number].frozen, member);
  }

  std::vector<Operand> each;
  each.reserve(source_of_key_.size());
  for (const size_t number : source_of_key_) each.push_back(shares[number].operand());
  Operands operands(std::move(each), setting_);
  const auto entries = combine_.of_operands(schema_, operands);
  RANKD_TRY(entries);
  add_run(*entries, batch.size());
  return {};
}

Status SlicedCombination::unite_batch(std::string_view batch) {
  std::vector<ranking::Word> words(batch.size() / sizeof(ranking::Word));
  std::span<ranking::Word> free_words(words);
  std::vector<ranking::Combination::Loose> entries;
  entries.reserve(kStepsPerBatch + kStepsPerBatch / 8);
  for (ByteReader reader{batch}; !reader.in.empty();) {
    if (reader.in.size() > kReadAhead) prefetch_bytes(reader.in.data() + kReadAhead);
    auto& [source, member, key] = entries.emplace_back();
    const Source& from = sources_[reader.varint()];
    const auto unpacked = free_words.first(from.words);
    free_words = free_words.subspan(from.words);
    RANKD_CHECK(leaderboard::unpack_entry(reader.in, member, unpacked));
    source = from.key;
    key = unpacked;
  }
  const auto united = union_->unite(entries);
  RANKD_TRY(united);
  add_run(*united, batch.size());
  return {};
}

void SlicedCombination::add_run(const ranking::EntryList& entries, size_t bytes) {
  if (entries.size() == 0) return;
  Run& run = runs_.emplace_back();
  run.entries.reserve(bytes);
  entries.in_order(
      [&](size_t i) { leaderboard::pack_entry(run.entries, entries.member(i), entries.key(i)); });
  run.rest = run.entries;
  run.key.resize(schema_.shape().words);
  size_ += entries.size();

  RANKD_CHECK(leaderboard::unpack_entry(run.rest, run.member, run.key));
  heads_.emplace_back(run.key[0], &run);
  std::push_heap(heads_.begin(), heads_.end(),
                 [this](const Head& a, const Head& b) { return comes_later(a, b); });
}

void SlicedCombination::advance_first_head() {
  Head head = heads_.front();
  if (Run& run = *head.second; !run.rest.empty()) {
    RANKD_CHECK(leaderboard::unpack_entry(run.rest, run.member, run.key));
    head.first = run.key[0];
    // The run's turn comes again only after most others have had theirs.
    prefetch_bytes(run.rest.data(), std::min(run.rest.size(), 2 * kCacheLine));
  } else {
    head = heads_.back();
    heads_.pop_back();
  }
  size_t hole = 0;
  for (size_t child = 1; child < heads_.size(); hole = child, child = 2 * child + 1) {
    // Which child is next cannot be predicted, so only a tie takes a branch.
    if (child + 1 < heads_.size()) {
      const Head& left = heads_[child];
      const Head& right = heads_[child + 1];
      size_t takes_right = left.first > right.first ? 1 : 0;
      if (left.first == right.first) [[unlikely]] {
        takes_right = comes_later(left, right) ? 1 : 0;
      }
      child += takes_right;
    }
    if (!comes_later(head, heads_[child])) break;
    heads_[hole] = heads_[child];
  }
  heads_[hole] = head;
}

bool SlicedCombination::comes_later(const Head& left, const Head& right) const {
  if (left.first != right.first) return left.first > right.first;
  for (size_t w = 1; w < ordered_words_; ++w) {
    if (left.second->key[w] != right.second->key[w]) return left.second->key[w] > right.second->key[w];
  }
  return left.second->member > right.second->member;
}

void SlicedCombination::take(std::string_view& member, ranking::WordSpan& key) {
  if (std::exchange(has_given_, true)) advance_first_head();
  member = heads_.front().second->member;
  key = heads_.front().second->key;
  --size_;
}

}  // namespace rankd::commands
