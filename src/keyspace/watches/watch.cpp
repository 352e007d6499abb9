#include "rankd/keyspace/watches/watch.h"

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {

Watch::Watch(Database& database, std::string_view name, std::function<void()> on_change)
    : database_(database), name_(name), on_change_(std::move(on_change)) {
  // What was already due is no change, so it happens before the watch begins.
  database_.upkeep().catch_up(name_);
  database_.contents().watches().add(*this);
  relocate();
}

Watch::~Watch() {
  database_.contents().watches().remove(*this);
  database_.keys().note_released(name_);
}

bool Watch::changed() {
  if (!changed_) database_.upkeep().catch_up(name_);
  return changed_;
}

void Watch::fire() {
  changed_ = true;
  if (on_change_) on_change_();
}

bool Watch::relocate() {
  const auto reading = database_.locate(name_);
  names_part_ =
      reading.ok() ? reading->names_part : is_stream_name(database_.keys(), database_.common(), name_);
  const ranking::Board* const board = reading.ok() ? reading->stored : nullptr;
  if (board == board_) return false;
  auto& boards = database_.contents().watches().boards_;
  boards.erase(boards.find(board_));
  boards.insert(board_ = board);
  return true;
}

void Watches::all_keys_changing() {
  for (const auto& [name, watches] : by_name_) {
    for (Watch* const watch : watches) {
      watch->relocate();
      const KeyTable& keys = watch->database_.keys();
      if (keys.find(watch->names_part_ ? base_of(keys, watch->name_) : watch->name_)) watch->fire();
    }
  }
}

void Watches::entry_changed(const leaderboard::Feed& feed, const leaderboard::EntryChange& change) {
  for (Watch* const watch : watches_on(feed.key())) {
    const bool counts = watch->board_ == &change.source.board
                            ? watch->minds(change)
                            : watch->minds_whole_key() && watch->name_ == feed.key();
    if (counts) watch->fire();
  }
}

void Watches::entries_leaving(const leaderboard::Feed& feed, leaderboard::Source source,
                              ranking::Range positions) {
  if (positions.size() > 0) fire_on_board(feed.key(), source.board);
}

void Watches::entries_loaded(const leaderboard::Feed& feed, leaderboard::Source source, ranking::Range) {
  fire_on_board(feed.key(), source.board);
}

void Watches::board_leaving(const leaderboard::Feed& feed, leaderboard::Source source) {
  fire_on_board(feed.key(), source.board);
}

void Watches::boards_moved(const leaderboard::Feed& feed) {
  for (Watch* const watch : watches_on(feed.key())) {
    if (watch->relocate()) watch->fire();
  }
  events_changed(feed);
}

void Watches::events_changed(const leaderboard::Feed& feed) {
  for (Watch* const watch : watches_on(feed.key())) {
    if (KeyName(watch->name_).could_be_stream()) watch->fire();
  }
}

void Watches::add(Watch& watch) {
  watch.ticket_ = ++last_ticket_;
  boards_.insert(watch.board_);
  by_name_[watch.name_].insert(&watch);
  by_name_[std::string(KeyName(watch.name_).base)].insert(&watch);
  by_name_[std::string(KeyName(watch.name_).outer_base())].insert(&watch);
}

void Watches::remove(Watch& watch) {
  boards_.erase(boards_.find(watch.board_));
  const KeyName parsed(watch.name_);
  for (const std::string_view name : {std::string_view(watch.name_), parsed.base, parsed.outer_base()}) {
    const auto found = by_name_.find(name);
    if (found == by_name_.end()) continue;
    found->second.erase(&watch);
    if (found->second.empty()) by_name_.erase(found);
  }
}

const Watches::Line& Watches::watches_on(std::string_view key) const {
  static const Line none;
  const auto found = by_name_.find(key);
  return found != by_name_.end() ? found->second : none;
}

void Watches::fire_on_key(std::string_view key, bool affects_parts) {
  for (Watch* const watch : watches_on(key)) {
    const bool names_key = watch->name_ == key;
    if (affects_parts ? names_key || watch->names_part_ : names_key && watch->minds_whole_key())
      watch->fire();
  }
}

void Watches::fire_on_board(std::string_view key, const ranking::Board& board) {
  for (Watch* const watch : watches_on(key)) {
    if (watch->board_ == &board) watch->fire();
  }
}

}  // namespace rankd::keyspace
