#include "rankd/base/check.h"
#include "rankd/base/text.h"
#include "rankd/keyspace/database.h"
#include "tally.h"

namespace rankd::keyspace {

using ranking::Board;

// What each kind of change does to a key. It refuses a change that does not fit the data, which a
// command never makes, but a damaged file might hold.
struct Database::Applier {
  Status operator()(const change::Advance& advance) const {
    if (advance.time == kForever) return fail("the time is out of range");
    database.common_.time = std::max(database.common_.time, advance.time);
    return {};
  }

  Status operator()(const change::Flush&) const {
    database.replace_contents({});
    return {};
  }

  Status operator()(const change::Declare& declare) const {
    const auto options = database.common_.decode_options(declare.options);
    RANKD_TRY(options);
    if (owner == nullptr) {
      database.attach(name, kForever, std::make_unique<Leaderboard>(*options));
    } else {
      RANKD_TRY(require_board());
      if ((*options)->periods != owner->options().periods) return fail("its periods cannot be altered");
      owner->alter(**options);
      if (owner->periods() != nullptr) database.roll(name, *owner);
      database.key_changed(name);
    }
    if (Tokens* const tokens = database.contents_.tokens.find(name))
      set_lifetime(*tokens, (*options)->dedupe);
    return {};
  }

  Status operator()(const change::DeclareView& definition) const {
    const auto options = database.common_.decode_options(definition.options);
    RANKD_TRY(options);
    const bool weights_fit =
        definition.weights.empty() || definition.weights.size() == definition.sources.size();
    if (owner != nullptr || !weights_fit || definition.aggregate > ranking::Aggregate::kMax) {
      return fail("the view is malformed, or its key is taken");
    }
    auto made = std::make_unique<Leaderboard>(*options, definition);
    RANKD_TRY(database.check_view(name, made->view()->sources()));
    database.attach(name, kForever, std::move(made));
    return {};
  }

  Status operator()(const change::Drop& drop) const {
    if (owner != nullptr) {
      const size_t bytes = owner->bytes();
      database.common_.reclaimer.retire(database.detach(name), bytes);
    }
    if (auto tokens = drop.keep_tokens ? nullptr : database.contents_.tokens.take(name)) {
      const size_t bytes = tokens->used().bytes();
      database.common_.reclaimer.retire(std::move(tokens), bytes);
    }
    return {};
  }

  Status operator()(const change::Rename&) const { return fail("a rename needs its target's database"); }

  Status operator()(const change::Expire& expire) const {
    if (owner == nullptr) return fail("there is no such key");
    database.contents_.keys.reorder(name, expire.deadline);
    database.fire_watches(name, nullptr);
    return {};
  }

  Status operator()(const change::Put& put) const {
    RANKD_TRY(require_fit(put));
    database.store(name, *owner, put, std::nullopt);
    return {};
  }

  Status operator()(const change::Restore& put) const {
    RANKD_TRY(require_fit(put));
    database.restore(name, *owner, put);
    return {};
  }

  Status operator()(const change::Load& load) const {
    RANKD_TRY(require_stored(load.place));
    if (!owner->keeps(load.place)) return {};
    Board& board = database.writable_board(name, *owner, load.place);
    Status status = append(board, load);
    database.board_loaded(name, board);
    return status;
  }

  Status operator()(const change::Erase& erase) const {
    RANKD_TRY(require_board());
    change_everywhere(erase.member,
                      [&](auto& board_or_window) { return board_or_window.erase(erase.member); });
    return {};
  }

  Status operator()(const change::EraseRange& range) const {
    RANKD_TRY(require_stored(range.place));
    if (!owner->keeps(range.place)) return {};
    Board& board = database.writable_board(name, *owner, range.place);
    if (range.from > range.to || range.to > board.ranked().size())
      return fail("the range is outside the board");
    const Tally tally(database.contents_.stored_members, board);
    std::string member;
    for (uint64_t end = range.to; end > range.from; --end) {
      member = board.ranked().at(end - 1).member();
      board.erase(member);
      database.entry_changed(name, board, member);
    }
    return {};
  }

  Status operator()(const change::Clear&) const {
    RANKD_TRY(require_board());
    const Tally tally(database.contents_.stored_members, owner->board());
    database.replace_board(name, *owner, owner->board().schema());
    return {};
  }

  Status operator()(const change::SetMeta& set) const {
    RANKD_TRY(require_place(set.place));
    if (Window* const window = owner->window_at(set.place)) {
      if (!window->pin_meta(set.member, set.meta)) return {};
      if (window->refresh(set.member, owner->hides(set.member)))
        database.entry_changed(name, window->board(), set.member);
    } else if (const Board* const board = owner->find(set.place);
               board != nullptr && board->find(set.member)) {
      database.writable_board(name, *owner, set.place).set_meta(set.member, set.meta);
      database.fire_watches(name, board);
    }
    return {};
  }

  Status operator()(const change::SetHidden& set) const {
    RANKD_TRY(require_board());
    owner->set_hidden(set.member, set.hidden);
    change_everywhere(set.member, [&](auto& board_or_window) {
      return board_or_window.set_hidden(set.member, set.hidden);
    });
    return {};
  }

  Status operator()(const change::SpendToken& token) const {
    if (token.lifetime < 0) return fail("the token's lifetime is negative");
    Tokens* tokens = database.contents_.tokens.find(name);
    if (tokens == nullptr)
      tokens = &database.contents_.tokens.insert(name, kForever, std::make_unique<Tokens>());
    set_lifetime(*tokens, token.lifetime);
    tokens->spend(token.id, token.time);
    database.contents_.tokens.reorder(name, tokens->next_expiry());
    return {};
  }

  Status require_board() const {
    if (owner == nullptr || owner->view() != nullptr) return fail("there is no such board");
    return {};
  }

  Status require_place(Place place) const {
    RANKD_TRY(require_board());
    constexpr int64_t kMostPeriods = 1 << 30;
    const size_t kinds = std::max<size_t>(owner->options().periods.size(), 1);
    if (place.kind >= kinds || place.period < -kMostPeriods || place.period > kMostPeriods) {
      return fail("there is no such period");
    }
    return {};
  }

  Status require_stored(Place place) const {
    RANKD_TRY(require_place(place));
    if (owner->window_at(place) != nullptr) return fail("a window changes only through its buckets");
    return {};
  }

  Status require_fit(const change::Put& put) const {
    RANKD_TRY(require_place(put.place));
    if (put.entry.score.size() != owner->options().schema->fields().size()) {
      return fail("the score does not fit the board's fields");
    }
    return {};
  }

  Status append(Board& board, const change::Load& load) const {
    const Tally tally(database.contents_.stored_members, board);
    auto appender = board.appender(load.expected);
    std::vector<ranking::Word> key(board.ranked().shape().words);
    std::string_view member;
    for (std::string_view entries = load.entries; !entries.empty();) {
      if (!unpack_entry(entries, member, key) || !appender.add(member, key)) {
        return fail("the entries are cut short or out of order");
      }
    }
    return {};
  }

  // `change` takes a Board or a Window, and says whether it changed it.
  template <typename ChangeOne>
  void change_everywhere(std::string_view member, ChangeOne change) const {
    owner->for_each_board([&](Place place, const Board&) {
      Board& board = database.writable_board(name, *owner, place);
      const Tally tally(database.contents_.stored_members, board);
      if (change(board)) database.entry_changed(name, board, member);
    });
    owner->for_each_window([&](uint8_t, Window& window) {
      if (change(window)) database.entry_changed(name, window.board(), member);
    });
    database.fire_watches(name, nullptr);
  }

  void set_lifetime(Tokens& tokens, Nanos lifetime) const {
    // The sweep is not logged, so what has expired must go before a longer lifetime could revive it.
    while (lifetime != tokens.lifetime && tokens.next_expiry() <= database.common_.time)
      tokens.forget_oldest();
    tokens.lifetime = lifetime;
    database.contents_.tokens.reorder(name, tokens.used().empty() ? INT64_MIN : tokens.next_expiry());
  }

  Database& database;
  std::string_view name;
  Leaderboard* owner;
};

void Database::commit(std::string_view name, const Change& change) {
  if (std::holds_alternative<change::Declare>(change)) common_.record_time();
  common_.record({number_, name}, change);
  RANKD_CHECK_OK(std::visit(Applier{*this, name, peek(name)}, change));
}

void Database::commit(std::string_view name, const change::Rename& rename, Database& target) {
  common_.record({number_, name}, rename);
  RANKD_CHECK_OK(replay(name, rename, target));
}

Status Database::replay(std::string_view name, const Change& change) {
  Leaderboard* const owner = contents_.keys.find(name);
  if (owner != nullptr && owner->periods() != nullptr && owner->periods()->next_roll() <= common_.time) {
    roll(name, *owner);
  }
  const Status applied = std::visit(Applier{*this, name, owner}, change);
  if (!applied.ok())
    return fail("a change to key {} cannot be applied: {}", quote(name), applied.error().message);
  return {};
}

Status Database::replay(std::string_view name, const change::Rename& rename, Database& target) {
  const Leaderboard* const owner = peek(name);
  if (owner == nullptr || target.peek(rename.name) != nullptr) {
    return fail("key {} cannot be renamed to {}", quote(name), quote(rename.name));
  }
  if (owner->view() != nullptr) RANKD_TRY(target.check_view(rename.name, owner->view()->sources()));
  const Millis kept_deadline = deadline(name);
  target.attach(rename.name, kept_deadline, detach(name));
  target.contents_.tokens.take(rename.name);  // expired ones, if the primary swept them first
  if (auto moved = contents_.tokens.take(name)) {
    const Nanos next_expiry = moved->next_expiry();
    target.contents_.tokens.insert(rename.name, next_expiry, std::move(moved));
  }
  return {};
}

}  // namespace rankd::keyspace
