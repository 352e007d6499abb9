#include "rows.h"

#include "commands/long_reply.h"
#include "commands/text_reply.h"
#include "commands/top_memo.h"
#include "rankd/engine/engine.h"

namespace rankd::commands {

void RowFormat::read_option(Arguments& args, std::string_view other_options) {
  if (args.take("RANKS")) {
    ranks = read_rank_style(args);
  } else if (args.take("JOIN")) {
    if (join) args.fail(fail("syntax error: JOIN is given twice"));
    join.emplace(args);
  } else if (args.take("SINCE")) {
    if (since) args.fail(fail("syntax error: SINCE is given twice"));
    since = read_operand(args, "SINCE");
  } else if (!args.take("EXACTTIME", exact_time) && !args.take("WITHMETA", with_meta) &&
             !args.take("WITHGROUPS", with_groups)) {
    expect_end(args, fmt::format("{}{}WITHGROUPS, JOIN, SINCE, RANKS, EXACTTIME or WITHMETA", other_options,
                                 other_options.empty() ? "" : ", "));
  }
}

Status RowFormat::check(const keyspace::Reading& reading) const {
  if (since) RANKD_TRY(board_since(reading, reading.part, *since));
  return {};
}

bool RowFormat::must_wait(Call& call, std::string_view key, const keyspace::Reading& reading) const {
  if (reading.part.mark && waits_for_mark(call, key, reading, *reading.part.mark, ranks)) return true;
  // A cached reply also goes out of date at the next mark, and when a correction reaches into this one.
  if (since && call.engine.tracking().active()) {
    call.engine.tracking().also_read(call.keyspace.owner_name({call.db, key}));
    call.engine.tracking().also_read(fmt::format("{}@mark:{}", key, *since));
  }
  if (!since || marks_of(reading) == nullptr) return false;
  const auto mark = marks_of(reading)->parse(*since);
  return mark.ok() && waits_for_mark(call, key, reading, *mark, ranks);
}

// A row takes about as long as four members, and longer if it looks something up. In a cluster, the hashes of
// other shards go into gaps in a reply that must be written at once.
bool RowFormat::is_long(const Call& call, size_t rows) const {
  const size_t members_per_row = join || since || with_groups ? 8 : 4;
  return is_long_reply(call, members_per_row * rows) && !(join && call.settings.in_cluster());
}

RowWriter::RowWriter(const Call& call, const keyspace::Reading& reading, const ranking::Board& ranked,
                     const RowFormat& format, const Within& within, std::string_view member)
    : RowWriter(call, reading, ranked, format) {
  if (!format.since || !within.grouping) return;
  const auto grouping = within.find(reading);
  if (!grouping.ok()) return;
  const std::string group = find_group(*reading.leaderboard, reading.part, *grouping, member);
  leaderboard::Part part = reading.part;
  part.grouping = *grouping;
  part.group = group;
  since_ = board_since(reading, part, *format.since);
}

Status RowWriter::write(Rank rank, std::string_view member, const ranking::Entry& entry,
                        const RowExtras* extras) const {
  resp::Writer& reply = call_.reply;
  const int extra_count = extras != nullptr
                              ? 1 + int{extras->previous_score.has_value()} +
                                    int{extras->status.has_value()} + int{extras->passed.has_value()}
                              : 0;
  reply.array(4 + extra_count + int{format_.with_groups} + int{format_.join.has_value()} +
              int{format_.with_meta} + int{format_.since.has_value()});
  write_rank(reply, rank);
  reply.bulk(member);
  char digits[kMaxNumberText];
  if (entry.score.size() == 1) {
    reply.bulk({digits, ranked_.schema().write_field(digits, 0, entry.score[0])});
  } else {
    reply.bulk(ranked_.schema().score_text(entry.score));
  }
  if (format_.exact_time) {
    reply.bulk({digits, write_scaled(digits, entry.time, kMillisecondPlaces)});
  } else {
    reply.integer(to_millis(entry.time));
  }
  if (extras != nullptr) write_extras(*extras);
  if (format_.with_groups) write_groups(member);
  if (format_.join) RANKD_TRY(format_.join->write(call_, member));
  if (format_.with_meta) write_text_or_null(reply, reading_.whole_board().meta(member));
  if (!format_.since) return {};
  RANKD_TRY(since_);
  write_rank(reply, extras != nullptr && extras->since ? *extras->since
                                                       : rank_at_mark(*since_, member, format_.ranks));
  return {};
}

Status RowWriter::write_places(ranking::Range places, bool reverse) const {
  RANKD_TRY(call_.check_reply_size(places.size(), kShortestRow));
  RANKD_TRY(since_);
  if (format_.join) format_.join->prefetch(call_, ranked_, places);
  if (format_.join || format_.with_groups || format_.with_meta) return walk_places(places, reverse);
  const uint16_t form = kRowsForm | int{format_.since.has_value()} << 4 |
                        static_cast<int>(format_.ranks) << 2 | int{format_.exact_time} << 1 | int{reverse};
  return write_with_memo(
      call_.reply, ranked_.ranked(), places, form, [&] { return walk_places(places, reverse); },
      *since_ != nullptr ? (*since_)->serial : 0);
}

Status RowWriter::walk_places(ranking::Range places, bool reverse) const {
  call_.reply.array(places.size());
  return write_rows(places, reverse);
}

Status RowWriter::write_rows(ranking::Range places, bool reverse) const {
  Status status;
  ranking::Standings(ranked_).walk(places, reverse, format_.ranks, [&](ranking::Cursor entry, size_t rank) {
    if (status.ok() && !call_.reply.overflowed())
      status = write(rank, entry.member(), ranked_.schema().entry(entry));
  });
  return status;
}

Status RowWriter::write_member(std::string_view member, const RowExtras* extras) const {
  RANKD_TRY(since_);
  if (const ranking::Cursor entry = ranked_.ranked().find(member)) {
    return write(ranking::Standings(ranked_).rank(entry, format_.ranks), member,
                 ranked_.schema().entry(entry), extras);
  }
  if (const ranking::Cursor unranked = reading_.board().find(member)) {
    return write(std::nullopt, member, ranked_.schema().entry(unranked), extras);
  }
  call_.reply.null();
  return {};
}

void RowWriter::write_extras(const RowExtras& extras) const {
  resp::Writer& reply = call_.reply;
  write_rank(reply, extras.second_rank);
  if (extras.previous_score && extras.previous_score->size() == 0) {
    reply.null();
  } else if (extras.previous_score) {
    reply.bulk(ranked_.schema().score_text(*extras.previous_score));
  }
  if (extras.status) reply.bulk(*extras.status);
  if (!extras.passed) return;
  reply.array(extras.passed->size());
  ranking::Standings(ranked_).walk(*extras.passed, false, ranking::RankStyle::kStrict,
                                   [&](ranking::Cursor entry, size_t) { reply.bulk(entry.member()); });
}

void RowWriter::write_groups(std::string_view member) const {
  const auto count = static_cast<uint8_t>(count_groupings(*reading_.options));
  call_.reply.array(count);
  for (uint8_t grouping = 0; grouping < count; ++grouping)
    write_group(call_.reply, reading_, grouping, member);
}

Result<uint8_t> Within::find(const keyspace::Reading& reading) const {
  if (reading.part.grouping)
    return fail("WITHIN needs the key of a board or a period, and not that of a group or team board");
  return find_grouping(*reading.options, *grouping, reading.part.period);
}

Result<const ranking::Board*> Within::group_board(const keyspace::Reading& reading,
                                                  std::string_view member) const {
  const auto found = find(reading);
  RANKD_TRY(found);
  const std::string group = find_group(*reading.leaderboard, reading.part, *found, member);
  const ranking::Board* const board =
      find_board(*reading.leaderboard, {reading.part.period, *found, group, reading.part.mark});
  return board != nullptr ? board : &reading.empty_board();
}

// The members of a team board are groups themselves, and are in none.
void write_group(resp::Writer& reply, const keyspace::Reading& reading, uint8_t grouping,
                 std::string_view member) {
  const std::string group =
      reading.part.is_team_board() ? "" : find_group(*reading.leaderboard, reading.part, grouping, member);
  write_text_or_null(reply, group.empty() ? nullptr : &group);
}

}  // namespace rankd::commands
