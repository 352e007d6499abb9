#include "download.h"

#include "http/json.h"
#include "rankd/import/formats.h"
#include "rankd/leaderboard/parts/part_name.h"

namespace rankd::http {
namespace {

constexpr size_t kDownloadPage = 1000;

// The members of a team board are groups, and have no groups of their own.
bool is_team_board(std::string_view key, const import::BoardInfo& board) {
  key = KeyName::unmarked(key);
  if (!board.has("board") || key == board.text("board")) return false;
  const PartName part = leaderboard::read_part_name(KeyName(key).part);
  return part.grouping && !part.group;
}

}  // namespace

Download::Download(keyspace::Database& database, std::string_view key, const import::BoardInfo& board)
    : key_(key), frozen_(database, key), shape_{.schema = board.schema(), .styles = board.styles()} {
  if (!is_team_board(key, board)) shape_.groupings = board.list("groups");
  const size_t all = frozen_.unread();
  size_ = std::min(all, kMostMembers);
  const size_t from = shape_.schema.descending() ? all - size_ : 0;
  frozen_.restrict_to({from, from + size_});
}

json::object Download::describe() const {
  json::object description{{"members", size_}, {"worst_first", shape_.schema.descending()}};
  put(description, "header", import::csv_header(shape_));
  return description;
}

Result<json::object> Download::page(Caller& caller, int64_t number) {
  if (number == pages_read_) {
    RANKD_TRY(read_page(caller));
  } else if (number != pages_read_ - 1) {
    return fail(Code::kConflict, "the next page is {}, and not {}", pages_read_, number);
  }
  return json::object{{"lines", last_page_}};
}

Status Download::read_page(Caller& caller) {
  // The key may have to catch up, and then the request starts again. That must come before anything is read.
  RANKD_TRY(caller.run({"LB.TOP", key_, "1"}));
  if (frozen_.spoiled())
    return fail(Code::kConflict, "the board was replaced or changed in bulk while it was read");
  import::Entries entries = shape_;
  frozen_.read(kDownloadPage, [&](std::string_view member, ranking::WordSpan words) {
    entries.members.push_back(member);
    entries.scores.insert(entries.scores.end(), words.begin(), words.end() - 1);
    entries.times.push_back(entries.schema.time(words.back()));
  });
  ++pages_read_;
  last_page_.clear();
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    const std::string_view member = entries.members[entry];
    const auto row = entries.groupings.empty()
                         ? caller.look_up({"LB.GET", key_, member, "WITHMETA"})
                         : caller.look_up({"LB.GET", key_, member, "WITHGROUPS", "WITHMETA"});
    RANKD_TRY(row);
    entries.metas.push_back(row->is_null() ? std::nullopt : row->items.back().optional_text());
    for (size_t i = 0; i < entries.groupings.size(); ++i) entries.groups.push_back(row->at(4).at(i).text);
    const std::string line = import::csv_line(entries, entry, 0);
    json::object item{{"score", entries.score_text(entry)}};
    put(item, "cells", std::string_view(line).substr(line.find(',')));
    last_page_.push_back(std::move(item));
  }
  return {};
}

}  // namespace rankd::http
