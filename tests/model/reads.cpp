// The moves that only look.

#include <algorithm>
#include <numeric>

#include "rankd/base/number.h"
#include "rankd/base/text.h"
#include "trial.h"

namespace rankd::model {
namespace {

std::vector<size_t> every_place(const Standings& rows) {
  std::vector<size_t> places(rows.size());
  std::iota(places.begin(), places.end(), 0);
  return places;
}

std::optional<size_t> place_of(const Standings& rows, const std::string& member) {
  const auto found = std::ranges::find_if(rows, [&](const Row* row) { return row->first == member; });
  return found == rows.end() ? std::nullopt : std::optional<size_t>(found - rows.begin());
}

template <typename T>
std::vector<T> slice(const std::vector<T>& all, size_t offset, size_t count) {
  offset = std::min(offset, all.size());
  return {all.begin() + offset, all.begin() + offset + std::min(count, all.size() - offset)};
}

std::string time_text(Nanos time, bool exact) {
  if (!exact) return integer(to_millis(time));
  const bool is_stamp = time % kMillisecond < 100'000;
  return is_stamp ? std::to_string(to_millis(time)) + ".0?????" : exact_time_text(time);
}

}  // namespace

std::string Trial::row_text(const Schema& schema, const Row& row, const std::string& rank,
                            const RowOptions& options, const std::string& fifth) {
  Words elements = {rank, row.first, schema.text(row.second.score),
                    time_text(row.second.time, options.exact_time)};
  if (!fifth.empty()) elements.push_back(fifth);
  if (options.with_meta) elements.push_back(row.second.meta.value_or("nil"));
  return array(elements);
}

std::string Trial::rank_text(const Board& board, const std::string& member, const std::string& style) {
  if (board.find(member) == nullptr) return "nil";
  const Standings rows = board.standings();
  const std::optional<size_t> place = place_of(rows, member);
  return place ? integer(ranks(rows, style)[*place]) : "nil";
}

void Trial::check_rows(Words command, const Board& board, const Standings& all,
                       const std::vector<size_t>& places) {
  const RowOptions options = choose_row_options(command);
  const std::vector<size_t> rank = ranks(all, options.style);
  Words rows;
  for (const size_t place : places)
    rows.push_back(row_text(board.schema, *all[place], integer(rank[place]), options));
  check(command, array(rows));
}

void Trial::read(const std::string& key) {
  const auto reader = pick<void (Trial::*)(const std::string&, const Board&)>(
      {&Trial::read_member, &Trial::read_top, &Trial::read_top, &Trial::read_around, &Trial::read_among,
       &Trial::read_between, &Trial::read_rank_of, &Trial::read_by_score});
  (this->*reader)(key, model_.read(key).value_or(Board()));
}

void Trial::read_whole(const std::string& key) {
  const Board board = model_.read(key).value_or(Board());
  const Standings rows = board.standings();
  check_rows({"LB.TOP", key, "9223372036854775807"}, board, rows, every_place(rows));
}

void Trial::read_member(const std::string& key, const Board& board) {
  const std::string member = choose_member();
  const Entry* entry = board.find(member);
  Words command = {"LB.GET", key, member};
  const RowOptions options = choose_row_options(command);
  check(command,
        entry ? row_text(board.schema, {member, *entry}, rank_text(board, member, options.style), options)
              : "nil");
  check({"ZSCORE", key, member}, entry ? board.schema.first_text(entry->score) : "nil");
  check({"LB.META", key, member}, entry ? entry->meta.value_or("nil") : "nil");

  const Standings rows = board.as_zrange();
  const std::optional<size_t> place = place_of(rows, member);
  check({"ZCARD", key}, integer(rows.size()));
  check({"ZRANK", key, member}, place ? integer(*place) : "nil");
  check({"ZREVRANK", key, member}, place ? integer(rows.size() - 1 - *place) : "nil");
  const auto is_worse = [&](const Row* row) {
    return board.schema.compare(entry->score, row->second.score) < 0;
  };
  check({"LB.PERCENTILE", key, member},
        place ? double_text(100.0 * std::ranges::count_if(rows, is_worse) / rows.size()) : "nil");
  check({"LB.HIDDEN", key}, array(Words(board.hidden.begin(), board.hidden.end())));
}

void Trial::read_top(const std::string& key, const Board& board) {
  const Standings rows = board.standings();
  std::vector<size_t> places = every_place(rows);
  size_t count = below(12);
  Words command = {"LB.TOP", key, std::to_string(count)};
  if (one_in(6)) {
    const size_t percent = below(101);
    command.back() = std::to_string(percent) + "%";
    count = (rows.size() * percent + 99) / 100;
  }
  const bool reversed = one_in(3);
  if (reversed) {
    command.emplace_back("REV");
    std::reverse(places.begin(), places.end());
  }
  if (cursor_ && cursor_->fields == board.schema.fields && one_in(2)) {
    const Row& last = cursor_->row;
    command.insert(command.end(), {"AFTER", board.schema.text(last.second.score), cursor_->time, last.first});
    std::erase_if(places, [&](size_t place) {
      return reversed ? !board.schema.ranks_higher(*rows[place], last)
                      : !board.schema.ranks_higher(last, *rows[place]);
    });
  } else if (one_in(2)) {
    const size_t offset = below(rows.size() + 2);
    command.insert(command.end(), {"OFFSET", std::to_string(offset)});
    places = slice(places, offset, places.size());
  }
  if (one_in(3)) {
    command.emplace_back("WITHTIES");
    const auto score = [&](size_t i) { return rows[places[i]]->second.score; };
    while (count > 0 && count < places.size() && score(count) == score(count - 1)) ++count;
  }
  check_rows(command, board, rows, slice(places, 0, count));

  if (!rows.empty() && !failed_ && one_in(2)) {
    const Row& row = *pick(rows);
    const std::string reply = subject_.run({"LB.GET", key, row.first, "EXACTTIME"});
    const size_t time = reply.rfind(' ') + 1;
    cursor_.emplace(Cursor{row, reply.substr(time, reply.size() - 1 - time), board.schema.fields});
  }
}

void Trial::read_around(const std::string& key, const Board& board) {
  const Standings rows = board.standings();
  const std::string member = choose_member();
  const size_t count = below(6);
  std::vector<size_t> places;
  if (const std::optional<size_t> place = place_of(rows, member)) {
    const size_t size = std::min(2 * count + 1, rows.size());
    places = slice(every_place(rows), std::min(*place - std::min(*place, count), rows.size() - size), size);
  }
  check_rows({"LB.AROUND", key, member, std::to_string(count)}, board, rows, places);
}

void Trial::read_among(const std::string& key, const Board& board) {
  Words members(1 + below(8));
  for (std::string& member : members) member = choose_member();
  Words command = {"LB.AMONG", key, std::to_string(members.size())};
  command.insert(command.end(), members.begin(), members.end());
  const RowOptions options = choose_row_options(command);

  const Standings all = board.standings();
  Standings friends = all;
  std::erase_if(friends, [&](const Row* row) { return std::ranges::count(members, row->first) == 0; });
  const std::vector<size_t> rank_among = ranks(friends, options.style);
  const std::vector<size_t> rank = ranks(all, options.style);
  Words rows;
  for (size_t i = 0; i < friends.size(); ++i) {
    rows.push_back(row_text(board.schema, *friends[i], integer(rank_among[i]), options,
                            integer(rank[place_of(all, friends[i]->first).value()])));
  }
  check(command, array(rows));
}

void Trial::read_between(const std::string& key, const Board& board) {
  const Standings rows = board.standings();
  std::vector<size_t> places = every_place(rows);
  Words command = {"LB.COUNT", key};
  for (const int outside : {-1, 1}) {
    Score bound = rows.empty() || one_in(3) ? choose_score(board.schema) : pick(rows)->second.score;
    bound.resize(below(bound.size() + 1));
    const bool excludes = !bound.empty() && one_in(3);
    command.push_back(bound.empty() ? "*" : (excludes ? "(" : "") + board.schema.text(bound));
    std::erase_if(places, [&](size_t place) {
      const int order = board.schema.compare(rows[place]->second.score, bound);
      return order == outside || (order == 0 && excludes);
    });
  }
  check(command, integer(places.size()));
  command.front() = "LB.BETWEEN";
  if (places.size() > 20 || one_in(2)) {
    const size_t offset = below(places.size() + 2);
    const size_t count = below(10);
    command.insert(command.end(), {"LIMIT", std::to_string(offset), std::to_string(count)});
    places = slice(places, offset, count);
  }
  check_rows(command, board, rows, places);
}

void Trial::read_rank_of(const std::string& key, const Board& board) {
  Standings rows = board.standings();
  const Row newcomer("", {rows.empty() || one_in(3) ? choose_score(board.schema) : pick(rows)->second.score,
                          model_.next_stamp()});
  const auto is_behind = [&](const Row* row) {
    return board.schema.ties == Ties::kMember
               ? board.schema.compare(newcomer.second.score, row->second.score) < 0
               : board.schema.ranks_higher(newcomer, *row);
  };
  rows.erase(std::ranges::find_if(rows, is_behind), rows.end());
  rows.push_back(&newcomer);
  const auto style = pick<std::string>({"STRICT", "COMPETITION", "DENSE"});
  check({"LB.RANKOF", key, board.schema.text(newcomer.second.score), "RANKS", style},
        integer(ranks(rows, style).back()));
}

void Trial::read_by_score(const std::string& key, const Board& board) {
  Standings rows = board.as_zrange();
  Words bounds;
  for (const int outside : {-1, 1}) {
    if (one_in(4)) {
      bounds.emplace_back(outside < 0 ? "-inf" : "+inf");
      continue;
    }
    const Score bound = {choose_score(board.schema).front()};
    const bool excludes = one_in(3);
    bounds.push_back((excludes ? "(" : "") + board.schema.text(bound));
    std::erase_if(rows, [&](const Row* row) {
      const int order = board.schema.compare_as_zrange(row->second.score, bound);
      return order == outside || (order == 0 && excludes);
    });
  }
  check({"ZCOUNT", key, bounds[0], bounds[1]}, integer(rows.size()));
  const bool reversed = one_in(2);
  if (reversed) {
    std::reverse(rows.begin(), rows.end());
    std::swap(bounds[0], bounds[1]);
  }
  const size_t offset = below(rows.size() + 1);
  Words expected;
  for (const Row* row : slice(rows, offset, 10)) {
    expected.insert(expected.end(), {row->first, board.schema.first_text(row->second.score)});
  }
  check({reversed ? "ZREVRANGEBYSCORE" : "ZRANGEBYSCORE", key, bounds[0], bounds[1], "WITHSCORES", "LIMIT",
         std::to_string(offset), "10"},
        array(expected));
}

void Trial::read_periods(const std::string& key) {
  Value* value = model_.find(key);
  const size_t index = value == nullptr ? 0 : below(value->kind_count());
  if (value == nullptr || !value->kind(index).is_dated()) return;
  const calendar::Unit unit = *value->kind(index).unit;
  const calendar::Calendar& calendar = model_.calendar();
  Words listed;
  for (const auto& [number, entries] : value->periods[index]) {
    const size_t members =
        std::ranges::count_if(entries, [&](const Row& row) { return !value->hidden.contains(row.first); });
    if (members == 0) continue;
    listed.insert(listed.begin(),
                  array({calendar.name(unit, number), integer(to_millis(calendar.start(unit, number))),
                         integer(to_millis(calendar.start(unit, number + 1))), integer(members)}));
  }
  check({"LB.PERIODS", key, value->kind(index).name}, array(listed));
}

}  // namespace rankd::model
