#include "long_rows.h"

namespace rankd::commands {
namespace {

// Gives the ranks of consecutive entries, best first, from their scores alone.
class RankCounter {
 public:
  RankCounter(const ranking::Board& board, size_t place, ranking::RankStyle style)
      : style_(style), place_(place) {
    const ranking::Standings standings(board);
    rank_ = standings.rank(standings.at(place), style);
    score_ = board.schema().entry(standings.at(place)).score;
  }

  size_t rank_of_next(const ranking::Score& score) {
    ++place_;
    if (style_ == ranking::RankStyle::kStrict) return place_;
    if (score != score_) {
      rank_ = style_ == ranking::RankStyle::kDense ? rank_ + 1 : place_;
      score_ = score;
    }
    return rank_;
  }

 private:
  ranking::RankStyle style_;
  size_t place_;
  size_t rank_;
  ranking::Score score_;
};

}  // namespace

Status answer_rows_in_slices(Call& call, const keyspace::Reading& reading, RowFormat format,
                             ranking::Range places, bool reverse) {
  RANKD_TRY(call.check_reply_size(places.size(), RowWriter::kShortestRow));
  RANKD_TRY(format.check(reading));
  format.hold_still(call);
  const ranking::Board& board = reading.board();
  const bool descending = board.schema().descending();
  const bool reads_key = format.with_meta || format.with_groups || format.since;

  const auto write = [format, reverse, reads_key, counter = RankCounter(board, places.from, format.ranks)](
                         Call& piece, const ranking::Schema& schema,
                         std::span<const LongRange::Item> items) mutable -> Status {
    std::vector<std::pair<size_t, ranking::Entry>> rows;
    rows.reserve(items.size());
    for (const auto& [member, key] : items) {
      ranking::Entry entry{ranking::Score(key.first(key.size() - 1)), schema.time(key.back())};
      const size_t rank = counter.rank_of_next(entry.score);
      rows.emplace_back(rank, std::move(entry));
    }
    const auto present = reads_key ? database_of(piece).locate(piece.args.all()[1]) : keyspace::Reading();
    RANKD_TRY(present);
    const ranking::Board of_schema(schema);
    const RowWriter writer(piece, *present, of_schema, format);
    for (size_t written = 0; written < rows.size(); ++written) {
      const size_t i = reverse ? rows.size() - 1 - written : written;
      RANKD_TRY(writer.write(rows[i].first, items[i].member, rows[i].second));
    }
    return {};
  };
  return LongRange::answer(
      call, {.positions = narrow({0, board.ranked().size()}, places.from, places.size(), descending),
             .from_end = descending,
             .reversed = reverse,
             .reads_key = reads_key,
             .is_spoiled = [format] { return format.is_spoiled(); },
             .head = [places](resp::Writer& reply, const ranking::Schema&) { reply.array(places.size()); },
             .write = write});
}

}  // namespace rankd::commands
