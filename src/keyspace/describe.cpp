#include "rankd/keyspace/database.h"

namespace rankd::keyspace {
namespace {

using ranking::Cursor;
using EmitChange = std::function<Status(const Change&)>;

Cursor first_in(const ranking::Index* index) { return index != nullptr ? index->first() : Cursor(); }

Status describe_board(Place place, const ranking::Board& board, const EmitChange& emit) {
  std::string entries;
  std::vector<ranking::Word> key(board.ranked().shape().words);
  for (Cursor entry = board.ranked().first(); entry;) {
    for (entries.clear(); entry && entries.size() < change::Load::kChunkBytes; entry.advance()) {
      for (size_t w = 0; w < key.size(); ++w) key[w] = entry.word(static_cast<int>(w));
      pack_entry(entries, entry.member(), key);
    }
    RANKD_TRY(emit(change::Load{place, board.ranked().size(), entries}));
  }
  for (Cursor entry = first_in(board.hidden()); entry; entry.advance()) {
    RANKD_TRY(emit(change::Put{place, entry.member(), board.schema().entry(entry)}));
  }
  if (board.metadata() == nullptr) return {};
  for (Cursor meta = board.metadata()->index().first(); meta; meta.advance()) {
    RANKD_TRY(emit(change::SetMeta{place, meta.member(), board.metadata()->value(meta)}));
  }
  return {};
}

Status describe_window(uint8_t kind, const Window& window, const EmitChange& emit) {
  return window.for_each_history(
      [&](std::string_view member, auto rows, const std::string* pinned_meta) -> Status {
        const auto restore = [&](const Window::Row& row) {
          return emit(change::Restore{{{kind, row.bucket}, member, row.entry, row.meta}});
        };
        // Pinning needs a history, and wipes a bucket's own metadata. The newest is the last to leave.
        if (pinned_meta != nullptr) {
          RANKD_TRY(restore(rows.back()));
          RANKD_TRY(emit(change::SetMeta{{kind}, member, *pinned_meta}));
        }
        for (const Window::Row& row : rows) RANKD_TRY(restore(row));
        return {};
      });
}

Status describe_hidden(const Leaderboard& owner, const EmitChange& emit) {
  for (Cursor hidden = first_in(owner.hidden_members()); hidden; hidden.advance()) {
    RANKD_TRY(emit(change::SetHidden{hidden.member(), true}));
  }
  return {};
}

// As a board of its own, without periods.
Status describe_period(const Reading& period, const EmitChange& emit) {
  Options options = *period.options;
  options.periods.clear();
  RANKD_TRY(emit(change::Declare{options.encode()}));
  RANKD_TRY(describe_hidden(*period.owner, emit));
  return describe_board({}, period.board(), emit);
}

Status describe_leaderboard(const Leaderboard& owner, const EmitChange& emit) {
  const std::string options = owner.options().encode();
  if (const View* const view = owner.view()) {
    return emit(change::DeclareView{
        options, {view->sources().begin(), view->sources().end()}, view->weights(), view->aggregate()});
  }
  if (&owner.first_options() != &owner.options())
    RANKD_TRY(emit(change::Declare{owner.first_options().encode()}));
  RANKD_TRY(emit(change::Declare{options}));
  RANKD_TRY(describe_hidden(owner, emit));
  Status status;
  owner.for_each_board([&](Place place, const ranking::Board& board) {
    if (status.ok()) status = describe_board(place, board, emit);
  });
  owner.for_each_window([&](uint8_t kind, const Window& window) {
    if (status.ok()) status = describe_window(kind, window, emit);
  });
  return status;
}

Status describe_tokens(const Tokens& tokens, const EmitChange& emit) {
  for (Cursor token = tokens.used().first(); token; token.advance()) {
    RANKD_TRY(
        emit(change::SpendToken{token.member(), ranking::integer_from_word(token.word(0)), tokens.lifetime}));
  }
  return {};
}

}  // namespace

Status Database::describe(std::string_view name, const Emit& emit) const {
  const EmitChange emit_change = [&](const Change& change) { return emit(name, change); };
  if (const Leaderboard* const owner = peek(name)) {
    RANKD_TRY(describe_leaderboard(*owner, emit_change));
    if (deadline(name) != kForever) RANKD_TRY(emit_change(change::Expire{deadline(name)}));
  }
  return tokens(name) != nullptr ? describe_tokens(*tokens(name), emit_change) : Status();
}

Status Database::describe(std::string_view name, const Reading& reading, const Emit& emit) const {
  if (!reading.period_key) return describe(name, emit);
  return describe_period(reading, [&](const Change& change) { return emit(name, change); });
}

Status Database::describe_all(const Emit& emit) const {
  for (Cursor key = keys().first(); key; key.advance()) RANKD_TRY(describe(key.member(), emit));
  for (Cursor key = contents_.tokens.index().first(); key; key.advance()) {
    if (peek(key.member()) == nullptr) RANKD_TRY(describe(key.member(), emit));
  }
  return {};
}

}  // namespace rankd::keyspace
