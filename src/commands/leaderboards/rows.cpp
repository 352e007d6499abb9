#include "rows.h"

namespace rankd::commands {
namespace {

constexpr int kMillisecondPlaces = 6;

}  // namespace

void RowFormat::read_option(Arguments& args, std::string_view other_options) {
  if (args.take("RANKS")) {
    ranks = read_rank_style(args);
  } else if (!args.take("EXACTTIME", exact_time) && !args.take("WITHMETA", with_meta)) {
    args.fail(fail("syntax error at {}: expected {}{}RANKS, EXACTTIME or WITHMETA", quote(args.peek()),
                   other_options, other_options.empty() ? "" : ", "));
  }
}

RowWriter::Rank RowWriter::rank_of(std::string_view member) const {
  const ranking::Cursor entry = board_.ranked().find(member);
  return entry ? Rank(ranking::Standings(board_).rank(entry, format_.ranks)) : std::nullopt;
}

void RowWriter::write(Rank rank, std::string_view member, const ranking::Entry& entry,
                      const Rank* second_rank) {
  char digits[kMaxNumberText];
  reply_.array(4 + (second_rank != nullptr ? 1 : 0) + (format_.with_meta ? 1 : 0));
  write_rank(rank);
  reply_.bulk(member);
  if (entry.score.size() == 1) {
    reply_.bulk({digits, board_.schema().write_field(digits, 0, entry.score[0])});
  } else {
    reply_.bulk(board_.schema().score_text(entry.score));
  }
  if (format_.exact_time) {
    reply_.bulk({digits, write_scaled(digits, entry.time, kMillisecondPlaces)});
  } else {
    reply_.integer(to_millis(entry.time));
  }
  if (second_rank != nullptr) write_rank(*second_rank);
  if (!format_.with_meta) return;
  const std::string* const meta = board_.meta(member);
  meta != nullptr ? reply_.bulk(*meta) : reply_.null();
}

bool RowWriter::write_member(std::string_view member, const Rank* second_rank) {
  if (const ranking::Cursor entry = board_.ranked().find(member)) {
    write(ranking::Standings(board_).rank(entry, format_.ranks), entry, second_rank);
    return true;
  }
  const ranking::Cursor hidden =
      board_.hidden() != nullptr ? board_.hidden()->find(member) : ranking::Cursor();
  if (hidden) write(std::nullopt, hidden, second_rank);
  return static_cast<bool>(hidden);
}

Status write_rows(Call& call, const ranking::Board& board, ranking::Range places, bool reverse,
                  const RowFormat& format) {
  constexpr size_t kShortestRow = 25;
  RANKD_TRY(call.check_reply_size(places.size(), kShortestRow));
  RowWriter rows(call.reply, board, format);
  call.reply.array(places.size());
  ranking::Standings(board).walk(places, reverse, format.ranks,
                                 [&](ranking::Cursor entry, size_t rank) { rows.write(rank, entry); });
  return {};
}

std::string_view read_value(Arguments& args, std::string_view what) {
  if (args.ok() && args.done()) args.fail(fail("syntax error: {} needs a value", what));
  return args.text();
}

std::string_view read_bytes(Arguments& args, std::string_view what, size_t limit) {
  const std::string_view bytes = read_value(args, what);
  if (bytes.size() > limit)
    args.fail(fail("{} is too long: {} bytes, and the limit is {}", what, bytes.size(), limit));
  return bytes;
}

uint64_t read_count(Arguments& args, std::string_view what) {
  const std::string_view text = read_value(args, what);
  const int64_t count = parse_integer(text).value_or(-1);
  if (count >= 0) return count;
  args.fail(fail("bad {} {}: expected an integer from 0 to {}", what, quote(text), INT64_MAX));
  return 0;
}

Nanos read_time(Arguments& args, std::string_view what) {
  const std::string_view text = read_value(args, what);
  const auto time = parse_scaled(text, kMillisecondPlaces);
  if (time && time->fit == Scaled::kExact) return time->floor;
  args.fail(
      fail("bad {} {}: expected Unix milliseconds with up to six decimals, between the years 1678 and 2262",
           what, quote(text)));
  return 0;
}

ranking::RankStyle read_rank_style(Arguments& args) {
  if (args.take("COMPETITION")) return ranking::RankStyle::kCompetition;
  if (args.take("DENSE")) return ranking::RankStyle::kDense;
  if (!args.take("STRICT"))
    args.fail(fail("bad RANKS {}: expected STRICT, COMPETITION or DENSE", quote(args.peek())));
  return ranking::RankStyle::kStrict;
}

}  // namespace rankd::commands
