#include "hidden_player.h"

#include <algorithm>

#include "rankd/base/text.h"
#include "rankd/keyspace/database.h"
#include "rankd/leaderboard/league/league.h"
#include "rankd/leaderboard/marks/marks.h"
#include "rankd/leaderboard/parts/part_name.h"

namespace rankd::http {
namespace {

// The places in a row.
constexpr size_t kRankPlace = 0;
constexpr size_t kMemberPlace = 1;
constexpr size_t kScorePlace = 2;
constexpr size_t kTimePlace = 3;
constexpr size_t kGroupsPlace = 4;

bool is_style(std::optional<std::string_view> ranks, std::string_view style) {
  return equals_ignoring_case(ranks.value_or("strict"), style);
}

bool have_same_score(const Reply& left, const Reply& right) {
  return !left.is_null() && left.at(kScorePlace).text == right.at(kScorePlace).text;
}

}  // namespace

std::optional<HiddenPlayer> HiddenPlayer::of(Context& context) {
  const auto reading = context.caller.data().locate(context.key);
  if (!reading.ok() || reading->leaderboard == nullptr || reading->part.is_team_board()) return std::nullopt;
  if (!reading->leaderboard->hidden_members().find(context.member)) return std::nullopt;
  return HiddenPlayer(context, reading->options->cap);
}

Result<Reply> HiddenPlayer::row(const RowPrinter& printer, std::optional<std::string_view> within) {
  auto place = find_place(pieces(), within, printer.ranks());
  RANKD_TRY(place);
  ranked_key_ = place->key;
  if (place->row.is_null()) return Reply();
  Reply& own = place->row;
  own.items[kRankPlace] = Reply::of(place->rank);
  own.items.erase(own.items.begin() + kGroupsPlace);
  if (!printer.since()) return std::move(own);

  Pieces then = pieces();
  then.mark = printer.since();
  then.part = place->part;
  const auto earlier = find_place(then, std::nullopt, printer.ranks());
  RANKD_TRY(earlier);
  own.items.push_back(Reply::of(place->rank ? earlier->rank : std::nullopt));
  return std::move(own);
}

Result<Reply> HiddenPlayer::past(int64_t count, std::optional<std::string_view> within,
                                 std::optional<std::string_view> ranks) {
  Reply points{.type = Reply::Type::kArray};
  const auto reading = find_board(caller_, context_.key);
  RANKD_TRY(reading);
  const auto* const marks = reading->leaderboard->features().find<leaderboard::Marks>();
  if (marks == nullptr) return points;
  const int64_t latest = reading->part.mark.value_or(marks->latest());
  Pieces key = pieces();
  for (int64_t mark = latest; mark > latest - count && marks->keeps(mark); --mark) {
    key.mark = mark_names_.emplace_front(marks->name(mark));
    const auto place = find_place(key, within, ranks);
    RANKD_TRY(place);
    if (!place->rank) continue;
    const Reply name{.type = Reply::Type::kText, .text = *key.mark};
    points.items.push_back(
        {.type = Reply::Type::kArray, .items = {name, Reply::of(place->rank), place->row.at(kScorePlace)}});
  }
  return points;
}

HiddenPlayer::Pieces HiddenPlayer::pieces() const {
  const std::string_view board = caller_.board_name(context_.key);
  const KeyName whole(context_.key);
  const auto mark = context_.key != board ? whole.mark() : std::nullopt;
  const std::string_view unmarked = mark ? whole.base : context_.key;
  return {board, unmarked != board ? leaderboard::read_part_name(KeyName(unmarked).part) : PartName(), mark};
}

Result<HiddenPlayer::Place> HiddenPlayer::find_place(Pieces key, std::optional<std::string_view> within,
                                                     std::optional<std::string_view> ranks) {
  // A group's board has no hidden entries, so the player's is looked for in the whole period.
  const PartName part = std::exchange(key.part, PartName{key.part.period});
  Place place{key.part, key.key(), {}, {}};
  auto row = caller_.run({"LB.GET", place.key, context_.member, "EXACTTIME", "WITHGROUPS", "WITHMETA"});
  RANKD_TRY(row);
  if (row->is_null()) return place;
  const auto is_dropped = is_beyond_cap({key.part, place.key, *row, {}});
  RANKD_TRY(is_dropped);
  if (*is_dropped) return place;
  if (const auto grouping = part.grouping ? part.grouping : within) {
    const auto reading = find_board(caller_, key.board);
    RANKD_TRY(reading);
    const auto position = leaderboard::find_grouping(*reading->options, *grouping);
    RANKD_TRY(position);
    const std::optional<std::string_view> group = row->at(kGroupsPlace).at(*position).optional_text();
    if (part.group && part.group != group) return place;
    if (!group) return Place{place.part, place.key, std::move(*row), std::nullopt};
    place.part = key.part = {part.period, grouping, group};
    place.key = key.key();
  }
  place.row = std::move(*row);
  const auto rank = rank_at(place, ranks);
  RANKD_TRY(rank);
  place.rank = *rank;
  return place;
}

// A cap leaves hidden entries alone, but would have dropped the player.
Result<bool> HiddenPlayer::is_beyond_cap(const Place& in_period) {
  if (cap_ == 0) return false;
  const auto rank = rank_at(in_period, std::nullopt);
  RANKD_TRY(rank);
  return *rank > cap_;
}

// With the player on a full board, its last member would not be.
Result<std::optional<std::string_view>> HiddenPlayer::displaced() {
  Pieces period = pieces();
  period.part = {period.part.period};
  const auto last =
      cap_ == 0 ? Reply() : caller_.run({"LB.TOP", period.key(), "1", "OFFSET", std::to_string(cap_ - 1)});
  RANKD_TRY(last);
  return last->at(0).at(kMemberPlace).optional_text();
}

Result<int64_t> HiddenPlayer::rank_at(const Place& place, std::optional<std::string_view> ranks) {
  const std::string_view score = place.row.at(kScorePlace).text;
  if (!is_style(ranks, "strict")) {
    const auto rank = caller_.run({"LB.RANKOF", place.key, score, "RANKS", *ranks});
    RANKD_TRY(rank);
    return rank->integer;
  }
  const auto ahead = caller_.run(
      {"LB.TOP", place.key, "1", "REV", "AFTER", score, place.row.at(kTimePlace).text, context_.member});
  RANKD_TRY(ahead);
  return ahead->at(0).at(kRankPlace).integer + 1;
}

// The nearest comes first.
Result<Reply> HiddenPlayer::neighbours(const Reply& own, const RowPrinter& printer, size_t count,
                                       bool ahead) {
  const std::string most = std::to_string(count);
  Words command = {
      "LB.TOP",       ranked_key_, most, "AFTER", own.at(kScorePlace).text, own.at(kTimePlace).text,
      context_.member};
  if (ahead) command.emplace_back("REV");
  printer.add_options(command);
  return caller_.run(command);
}

Result<Reply> HiddenPlayer::rows_around(const Reply& own, const RowPrinter& printer, size_t count) {
  Reply rows{.type = Reply::Type::kArray};
  if (own.at(kRankPlace).is_null()) return rows;
  // At an edge the window slides, so either side may have to give twice the count.
  auto ahead = neighbours(own, printer, 2 * count, true);
  RANKD_TRY(ahead);
  auto behind = neighbours(own, printer, 2 * count, false);
  RANKD_TRY(behind);
  const auto last = displaced();
  RANKD_TRY(last);
  std::erase_if(behind->items, [&](const Reply& other) { return other.at(kMemberPlace).text == *last; });
  const bool shares_score = have_same_score(ahead->at(0), own) || have_same_score(behind->at(0), own);
  const size_t count_ahead = std::min(ahead->items.size(), 2 * count - std::min(count, behind->items.size()));
  behind->items.resize(std::min(behind->items.size(), 2 * count - count_ahead));

  rows.items.assign(ahead->items.rend() - static_cast<ptrdiff_t>(count_ahead), ahead->items.rend());
  rows.items.push_back(own);
  for (Reply& other : behind->items) {
    const bool keeps_rank = is_style(printer.ranks(), "dense")         ? shares_score
                            : is_style(printer.ranks(), "competition") ? have_same_score(other, own)
                                                                       : false;
    if (!keeps_rank) ++other.items[kRankPlace].integer;
    rows.items.push_back(std::move(other));
  }
  return rows;
}

Status HiddenPlayer::join(const Reply& own, const RowPrinter& printer, Reply& rows) {
  // The fifth place of such a row has its rank on the whole board.
  constexpr size_t kBoardRankPlace = 4;
  if (own.is_null()) return {};
  const auto last = displaced();
  RANKD_TRY(last);
  std::erase_if(rows.items, [&](const Reply& other) { return other.at(kMemberPlace).text == *last; });
  const int64_t rank = own.at(kRankPlace).integer;
  const auto behind = std::ranges::find_if(
      rows.items, [&](const Reply& other) { return other.at(kBoardRankPlace).integer >= rank; });
  rows.items.insert(behind, own);
  for (size_t place = 0; place < rows.items.size(); ++place) {
    const Reply& previous = rows.at(place - 1);
    const bool is_tied = !is_style(printer.ranks(), "strict") && have_same_score(previous, rows.items[place]);
    const int64_t next = is_style(printer.ranks(), "dense") ? previous.at(kRankPlace).integer + 1
                                                            : static_cast<int64_t>(place) + 1;
    rows.items[place].items[kRankPlace] = Reply::of(is_tied ? previous.at(kRankPlace).integer : next);
  }
  return {};
}

Status HiddenPlayer::complete_league(Reply& league) {
  using leaderboard::change::Move;
  enum : uint8_t { kTier, kCohort, kRank, kMembers, kMove };
  if (league.at(kCohort).is_null()) return {};
  Pieces round = pieces();
  round.part = {round.part.period};
  const auto place = find_place(round, "cohort", std::nullopt);
  RANKD_TRY(place);
  if (!place->rank) return {};
  league.items[kRank] = Reply::of(place->rank);
  const int64_t members = ++league.items[kMembers].integer;

  const auto reading = find_board(caller_, context_.key);
  RANKD_TRY(reading);
  if (reading->leaderboard->periods().has_ended(reading->part.period)) return {};
  const auto tier = leaderboard::find_tier(reading->options->tiers, league.at(kTier).text);
  RANKD_TRY(tier);
  const Move move =
      reading->leaderboard->feature<leaderboard::League>().move_at(*tier, *place->rank - 1, members);
  league.items[kMove].text = move == Move::kUp ? "up" : move == Move::kDown ? "down" : "stay";
  return {};
}

}  // namespace rankd::http
