#include "commands/sampling.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <unordered_set>

#include "commands/listing.h"

namespace rankd::commands {
namespace {

// The positions below a size in a random order, of which it stores nothing. It is a Feistel network over the
// next power of four, applied again until the result is small enough.
class Shuffle {
 public:
  explicit Shuffle(size_t size) : size_(size), half_bits_(static_cast<int>(std::bit_width(size) + 1) / 2) {
    for (uint64_t& key : keys_) key = random_below(SIZE_MAX) | 1;
  }

  size_t at(size_t position) const {
    do {
      uint64_t left = position >> half_bits_;
      uint64_t right = position ^ left << half_bits_;
      for (const uint64_t key : keys_)
        left = std::exchange(right, left ^ (right + key) * key >> (64 - half_bits_));
      position = left << half_bits_ | right;
    } while (position >= size_);
    return position;
  }

 private:
  size_t size_;
  int half_bits_;
  std::array<uint64_t, 8> keys_;
};

}  // namespace

// This is Floyd's algorithm, with a shuffle along the way.
std::vector<size_t> distinct_positions(size_t size, size_t count) {
  std::unordered_set<size_t> taken;
  std::vector<size_t> positions;
  for (size_t last = size - count; last < size; ++last) {
    const size_t drawn = random_below(last + 1);
    positions.push_back(taken.contains(drawn) ? last : drawn);
    taken.insert(positions.back());
    std::swap(positions.back(), positions[random_below(positions.size())]);
  }
  return positions;
}

Sample::Sample(Arguments& args, std::string_view option) : counted_(!args.done()) {
  if (!counted_) return;
  if (option.empty() && args.remaining() > 1) args.fail_syntax();
  const int64_t count = args.integer();
  if (count == INT64_MIN) {
    args.fail(redis_error("value is out of range, value must between {} and {}", -INT64_MAX, INT64_MAX));
    return;
  }
  count_ = count;
  with_values_ = args.take(option);
  if (!args.done()) args.fail_syntax();
  if (with_values_ && std::abs(count_) > INT64_MAX / 2) args.fail(redis_error("value is out of range"));
}

Status Sample::write(Call& call, size_t size, const WriteItem& write_item) const {
  if (!counted_) {
    if (size == 0) {
      call.reply.null();
    } else {
      write_item(call.reply, random_below(size), false);
    }
    return {};
  }
  const bool repeats = count_ < 0 && size > 0;
  if (repeats) RANKD_TRY(check_size_with_repeats(call, size, write_item));
  const size_t count = repeats ? -count_ : std::min<size_t>(count_, size);
  // Each is a lookup, which takes about as long as listing eight.
  if (is_long_reply(call, std::min(count, kMostListedAtOnce) * 8))
    return write_in_slices(call, size, count, write_item);
  const bool paired = with_values_ && call.reply.resp3();
  const std::vector<size_t> positions = distinct_positions(size, repeats || count == size ? 0 : count);

  call.reply.array(with_values_ && !paired ? 2 * count : count);
  for (size_t i = 0; i < count && !call.reply.overflowed(); ++i) {
    if (paired) call.reply.array(2);
    write_item(call.reply, repeats ? random_below(size) : count == size ? i : positions[i], with_values_);
  }
  return {};
}

Status Sample::write_in_slices(Call& call, size_t size, size_t count, const WriteItem& write_item) const {
  const bool paired = with_values_ && call.reply.resp3();
  const auto write_run = [*this, size, count, paired, write_item, shuffle = Shuffle(size)](
                             Call& piece, ranking::Range run) {
    for (size_t i = run.from; i < run.to; ++i) {
      if (paired) piece.reply.array(2);
      write_item(piece.reply,
                 count_ < 0      ? random_below(size)
                 : count == size ? i
                                 : shuffle.at(i),
                 with_values_);
    }
    return Status();
  };
  const size_t elements = with_values_ && !paired ? 2 * count : count;
  constexpr size_t kPicksPerPiece = 64;
  return answer_listing(call, {in_runs(count, kPicksPerPiece, write_run),
                               [elements](resp::Writer& reply) { reply.array(elements); }});
}

// With repeats, a small key can be asked for a reply of any size. This writes a few items and takes them
// back, to refuse such a reply before making it.
Status Sample::check_size_with_repeats(Call& call, size_t size, const WriteItem& write_item) const {
  const size_t trials = std::min<size_t>(16, -count_);
  const size_t mark = call.reply.mark();
  size_t bytes = 0;
  for (size_t i = 0; i < trials; ++i) {
    write_item(call.reply, i * size / trials, with_values_);
    bytes += call.reply.mark() - mark;
    call.reply.rewind(mark);
  }
  return call.check_reply_size(-count_, bytes / trials);
}

}  // namespace rankd::commands
