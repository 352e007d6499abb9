#include "rankd/keyspace/walk/key_outline.h"

#include <algorithm>
#include <memory>

#include "rankd/keyspace/database.h"
#include "rankd/keyspace/values/apply.h"
#include "rankd/keyspace/views/declaration.h"
#include "rankd/keyspace/walk/key_handle.h"
#include "rankd/leaderboard/parts/copy.h"

namespace rankd::keyspace {
namespace {

using Handle = std::shared_ptr<const KeyHandle>;

Handle handle_of(const Database& database, std::string_view name) {
  return std::make_shared<KeyHandle>(database.contents().tables(), name);
}

Change change_for(const HashValue*, Dictionary::Item item) { return change::SetField{item.name, item.text}; }
Change change_for(const SetValue*, Dictionary::Item item) { return change::AddToSet{item.name}; }

// Passes an outline on. Its tables keep `is_there` alive, and have rows only while that says so.
class GuardedOutline final : public leaderboard::Outline {
 public:
  GuardedOutline(Outline& outline, std::function<bool()> is_there)
      : outline_(outline), is_there_(std::move(is_there)) {}

  void add(const leaderboard::BoardChange& change) override { outline_.add(change); }
  void add(leaderboard::Table table) override {
    table.rows = [is_there = is_there_, rows = std::move(table.rows)] {
      return is_there() ? rows() : nullptr;
    };
    outline_.add(std::move(table));
  }
  void add_sequence(leaderboard::Sequence sequence) override { outline_.add_sequence(std::move(sequence)); }

 private:
  Outline& outline_;
  std::function<bool()> is_there_;
};

struct ValueOutliner {
  // The board is looked up anew each time, since it may be packed or become a leaderboard's meanwhile.
  void operator()(const PlainBoard& plain) const {
    outline.add_change(change::Declare{plain.options().encode()});
    const leaderboard::FindBoard find = [held = key] { return held->value()->stored_board({}); };
    outline_entries({}, find, find, outline);
  }

  void operator()(const PackedBoard& packed) const {
    const std::shared_ptr<const PlainBoard> plain = packed.unpack();
    outline.add_change(change::Declare{plain->options().encode()});
    const leaderboard::FindBoard find = [plain] { return &plain->board(); };
    outline_entries({}, find, find, outline);
  }

  void operator()(const PackedLeaderboard& packed) const {
    const std::shared_ptr<const Leaderboard> board = packed.unpack();
    outline.add_change(change::Declare{board->options().encode()});
    GuardedOutline keeping(outline, [board] { return board != nullptr; });
    outline_leaderboard(*board, now, keeping);
  }

  // LB.CREATE agrees with the options that a board was first given, so those are kept too.
  void operator()(const Leaderboard& board) const {
    if (&board.first_options() != &board.options())
      outline.add_change(change::Declare{board.first_options().encode()});
    outline.add_change(change::Declare{board.options().encode()});
    outline_leaderboard(board, now, outline);
  }

  void operator()(const View& view) const {
    outline.add_change(
        declaration_of(view.definition(), encode_view_options(view.definition(), view.options())));
  }

  void operator()(const StringValue& string) const { add_whole(string); }

  // A hash or a set.
  template <typename T>
  void operator()(const T& value) const {
    if (value.items().index() == nullptr) return add_whole(value);
    Table table;
    table.rows = [held = key]() -> const ranking::Index* {
      const Value* const found = held->value();
      return found != nullptr && found->as<T>() != nullptr ? found->as<T>()->items().index() : nullptr;
    };
    table.describe = [](ranking::Cursor row, const EmitChange& emit) {
      return emit(change_for(static_cast<const T*>(nullptr), Dictionary::item_of(row)));
    };
    table.order_shows = true;
    outline.add_table(std::move(table));
  }

  void add_whole(const auto& value) const {
    RANKD_CHECK_OK(describe(value, [this](const ValueChange& change) {
      std::visit([this](const auto& kind) { outline.add_change(kind); }, change);
      return Status();
    }));
  }

  const Handle& key;
  Nanos now;
  KeyOutline& outline;
};

void outline_held_value(const Handle& key, Nanos now, KeyOutline& outline) {
  const ranking::Cursor entry = key->tables().keys.find(key->name());
  if (!entry) return;
  const Millis deadline = KeyTable::deadline(entry);
  KeyTable::value(entry).visit(ValueOutliner{key, now, outline});
  if (const Erasures::Pending* const pending = key->tables().erasures.find(key->name())) {
    for (const change::EraseRange& range : pending->ranges) outline.add_change(range);
    for (const Erasures::Entries& entries : pending->entries) outline.add_change(entries.as_change());
    for (const Erasures::Hiding& hiding : pending->hidings) outline.add_change(hiding.as_change());
  }
  if (deadline != kForever) outline.add_change(change::Expire{deadline});
}

// The annex may be tidied away before its tables are read.
void outline_held_annex(const Handle& key, Nanos now, KeyOutline& outline) {
  const Annex* const annex = key->annex();
  if (annex == nullptr) return;
  GuardedOutline guarded(outline, [key, annex] { return key->annex() == annex; });
  annex->outline(now, guarded);
}

void outline_part(const Reading& reading, KeyOutline& outline) {
  outline.add_change(change::Declare{options_of_copy(reading).encode()});
  if (reading.part.is_team_board()) outline.forbid_changes();
  outline_copy(*reading.leaderboard, reading.part, outline);
}

}  // namespace

Options options_of_copy(const Reading& reading) {
  return reading.names_part ? options_of_copy(*reading.leaderboard, reading.part) : *reading.options;
}

void KeyOutline::add(leaderboard::Table table) {
  const auto widened = [](auto describe) {
    return [describe = std::move(describe)](auto rows, const EmitChange& emit) {
      return describe(rows,
                      [&emit](const leaderboard::BoardChange& change) { return emit(to_change(change)); });
    };
  };
  Table wide{std::move(table.rows), widened(std::move(table.describe)), nullptr, table.best_sorted_by,
             table.order_shows};
  if (table.describe_run) wide.describe_run = widened(std::move(table.describe_run));
  add_table(std::move(wide));
}

void outline_value(const Database& database, std::string_view name, KeyOutline& outline) {
  outline_held_value(handle_of(database, name), database.common().time.now(), outline);
}

void outline_annex(const Database& database, std::string_view name, KeyOutline& outline) {
  outline_held_annex(handle_of(database, name), database.common().time.now(), outline);
}

void outline_key(const Database& database, std::string_view name, KeyOutline& outline) {
  outline_held_key(handle_of(database, name), database.common().time.now(), outline);
}

void outline_held_key(const Handle& key, Nanos now, KeyOutline& outline) {
  outline_held_value(key, now, outline);
  outline_held_annex(key, now, outline);
}

void outline_key_or_part(const Database& database, std::string_view name, KeyOutline& outline) {
  if (is_part_name(database.keys(), database.common(), name))
    return outline_part(*database.locate(name), outline);
  outline_key(database, name, outline);
}

}  // namespace rankd::keyspace
