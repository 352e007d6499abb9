// What each kind of change does to a key.

#include "rankd/keyspace/database.h"
#include "rankd/keyspace/values/apply.h"

namespace rankd::keyspace {
namespace {

using leaderboard::BoardChange;
using leaderboard::Feed;

template <typename Kind>
concept ChangesValue = requires {
  typename Kind::Target;
};

}  // namespace

// It refuses a change that does not fit the data. A command never makes one, but a file might hold it.
struct Database::Applier {
  Status operator()(const change::Advance& advance) const {
    if (advance.time == kForever) return fail("the time is out of range");
    common.time = std::max(common.time, advance.time);
    return {};
  }

  Status operator()(const change::Flush&) const {
    database.views_.clear();
    database.replace_contents({}, 0);
    return {};
  }

  Status operator()(const change::Declare& declare) const {
    const auto options = common.decode_options(declare.options);
    RANKD_TRY(options);
    if (value == nullptr) {
      database.attach(name, kForever,
                      (*options)->is_plain() ? Value(std::make_unique<PlainBoard>(*options))
                                             : Value(std::make_unique<Leaderboard>(*options)));
    } else {
      RANKD_TRY(on_leaderboard(
          [&](Leaderboard& board, const Feed& feed) { return board.alter(**options, common.time, feed); }));
      database.watches_.key_changed(name, true);
    }
    database.contents_.tokens.set_lifetime(name, (*options)->dedupe, common.time);
    return {};
  }

  Status operator()(const change::DeclareView& view) const {
    return (*this)(change::DeclareSelectiveView{view, {}});
  }

  Status operator()(const change::DeclareSelectiveView& declare) const {
    const auto& [encoded, sources, weights, aggregate] = declare.view;
    const auto options = common.decode_options(encoded);
    RANKD_TRY(options);
    const bool weights_fit = weights.empty() || weights.size() == sources.size();
    if (value != nullptr || sources.empty() || !weights_fit || aggregate > ranking::Aggregate::kMax) {
      return fail("the view is malformed, or its key is taken");
    }
    ViewDefinition definition{{sources.begin(), sources.end()}, weights, aggregate, declare.selection};
    RANKD_TRY(database.views_.check(name, definition.sources));
    database.attach(name, kForever, Value(std::make_unique<View>(std::move(definition), *options)));
    return {};
  }

  Status operator()(const change::Drop& drop) const {
    if (value != nullptr) {
      const size_t bytes = value->bytes();
      common.reclaimer.retire(database.detach(name), bytes);
    }
    if (!drop.keep_tokens) database.contents_.tokens.drop(name, common.reclaimer);
    return {};
  }

  Status operator()(const change::Rename& rename) const {
    if (rename.db >= kDatabases) return fail("there is no database {}", rename.db);
    Database& target = *common.databases[rename.db];
    if (value == nullptr || target.keys().find(rename.name))
      return fail("it cannot be renamed to {}", quote(rename.name));
    if (const View* const view = value->as<View>())
      RANKD_TRY(target.views_.check(rename.name, view->definition().sources));
    const Millis deadline = database.deadline(name);
    target.attach(rename.name, deadline, database.detach(name));
    database.contents_.tokens.move(name, target.contents_.tokens, rename.name);
    return {};
  }

  Status operator()(const change::Expire& expire) const {
    if (value == nullptr) return fail("there is no such key");
    database.contents_.keys.set_deadline(name, expire.deadline);
    database.watches_.key_changed(name, true);
    return {};
  }

  Status operator()(const change::SpendToken& token) const {
    if (token.lifetime < 0) return fail("the token's lifetime is negative");
    database.contents_.tokens.spend(name, token, common.time);
    return {};
  }

  // These two also concern the member's tokens, which may be all that is left of the key.
  Status operator()(const change::RenameMember& rename) const {
    if (rename.member == rename.name) return fail("a member cannot be renamed to itself");
    if (value != nullptr) RANKD_TRY(on_board(rename));
    database.contents_.tokens.remove_member(name, rename.name);
    database.contents_.tokens.remove_member(name, rename.member, rename.name);
    return {};
  }
  Status operator()(const change::Forget& forget) const {
    if (value != nullptr) RANKD_TRY(on_board(forget));
    database.contents_.tokens.remove_member(name, forget.member);
    return {};
  }

  template <ChangesValue Kind>
  Status operator()(const Kind& change) const {
    using Target = typename Kind::Target;
    Target made;
    Target* const target = value != nullptr ? value->as<Target>() : &made;
    if (target == nullptr) return wrong_type();
    RANKD_TRY(keyspace::apply(*target, change));
    if constexpr (requires { made.empty(); }) {
      if (target->empty()) return (*this)(change::Drop{.keep_tokens = true});
    }
    value != nullptr ? database.watches_.key_changed(name)
                     : database.attach(name, kForever, Value(std::move(made)));
    return {};
  }

  // All the other kinds happen inside a board.
  template <typename Kind>
  Status operator()(const Kind& change) const {
    return on_board(change);
  }

  Status on_board(const BoardChange& change) const {
    database.watches_.key_changed(name);
    auto* const plain = value != nullptr ? value->as<PlainBoard>() : nullptr;
    if (plain == nullptr || !PlainBoard::takes(change)) {
      return on_leaderboard(
          [&](Leaderboard& board, const Feed& feed) { return board.apply(change, common.time, feed); });
    }
    database.counts_.stored_members -= plain->board().ranked().size();
    Status applied = plain->apply(change, database.feed_of(name));
    database.counts_.stored_members += plain->board().ranked().size();
    return applied;
  }

  // Returns act(leaderboard, feed). A plain board becomes a leaderboard first.
  template <typename Act>
  Status on_leaderboard(Act act) const {
    if (value != nullptr && value->as<PlainBoard>() != nullptr) database.start(name, value->promote());
    Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
    if (board == nullptr) return fail("there is no such board");
    Status status;
    database.change_leaderboard(name, *board, [&](const Feed& feed) { status = act(*board, feed); });
    return status;
  }

  Database& database;
  Common& common;
  std::string_view name;
  Value* value;
};

void Database::commit(std::string_view name, const Change& change) {
  if (common_.on_touch && !std::holds_alternative<change::Flush>(change)) [[unlikely]] {
    common_.on_touch({number_, name}, true);
    if (const auto* const rename = std::get_if<change::Rename>(&change))
      common_.on_touch({rename->db, rename->name}, true);
  }
  record_and_apply(name, change);
}

void Database::commit(std::string_view name, Value& value, const change::Put& put,
                      const std::optional<ranking::Lookup>& lookup) {
  if (common_.on_touch) [[unlikely]] {
    common_.on_touch({number_, name}, true);
  }
  common_.record({number_, name}, put);
  auto* const plain = value.as<PlainBoard>();
  if (plain == nullptr) {
    Leaderboard& board = *value.as<Leaderboard>();
    watches_.key_changed(name);
    return change_leaderboard(name, board, [&](const Feed& feed) { board.put(put, lookup, feed); });
  }
  const ranking::Lookup& found = lookup ? *lookup : plain->board().look_up(put.member);
  if (!found.entry) ++counts_.stored_members;
  leaderboard::BoardWriter(plain->board(), {}, feed_of(name)).put(found, put.entry, false, put.meta);
}

void Database::record_and_apply(std::string_view name, const Change& change) {
  const bool goes_by_time = std::holds_alternative<change::Declare>(change) ||
                            std::holds_alternative<change::Rename>(change) ||
                            std::holds_alternative<change::StartSeason>(change);
  if (goes_by_time) common_.record_time();
  common_.record({number_, name}, change);
  RANKD_CHECK_OK(std::visit(Applier{*this, common_, name, keys().peek(name)}, change));
}

Status Database::replay(std::string_view name, const Change& change) {
  Value* const value = keys().peek(name);
  if (auto* const board = value != nullptr ? value->as<Leaderboard>() : nullptr) {
    change_leaderboard(name, *board, [&](const Feed& feed) { board->roll(common_.time, feed); });
  }
  const Status applied = std::visit(Applier{*this, common_, name, value}, change);
  if (applied.ok()) return {};
  return fail("a change to key {} cannot be applied: {}", quote(name), applied.error().message);
}

void Database::adopt(Database& other) {
  views_.clear();
  views_.swap(other.views_);
  replace_contents(std::exchange(other.contents_, {}), std::exchange(other.counts_.stored_members, 0));
}

Feed Database::feed_of(std::string_view name) {
  Feed feed(name, common_.reclaimer, &on_closed_);
  if (watches_.has(name)) feed.add(watches_, 0);
  if (const size_t readers = views_.count_readers(name)) feed.add(views_, static_cast<int64_t>(readers));
  return feed;
}

void Database::attach(std::string_view name, Millis deadline, Value value) {
  Value& attached = contents_.keys.insert(name, deadline, std::move(value));
  counts_.stored_members += attached.stored_members();
  if (auto* const board = attached.as<Leaderboard>()) start(name, *board);
  if (auto* const view = attached.as<View>()) views_.add(name, *view);
  feed_of(name).announce(&leaderboard::Listener::boards_moved);
  watches_.key_changed(name);
}

Value Database::detach(std::string_view name) {
  if (!views_.empty()) views_.key_leaving(name);
  Value value = contents_.keys.take(name);
  counts_.stored_members -= value.stored_members();
  if (const auto* const board = value.as<Leaderboard>()) reschedule(name, board->schedule(), kNoSchedule);
  if (auto* const view = value.as<View>()) views_.remove(*view);
  feed_of(name).announce(&leaderboard::Listener::boards_moved);
  watches_.key_changed(name);
  return value;
}

// Puts a leaderboard that is new to this name on the agendas.
void Database::start(std::string_view name, Leaderboard& board) {
  counts_.stored_members -= board.stored_members();
  board.roll(common_.time, feed_of(name));
  counts_.stored_members += board.stored_members();
  reschedule(name, kNoSchedule, board.schedule());
}

void Database::replace_contents(Contents contents, size_t stored_members) {
  watches_.all_keys_changing();
  Contents old = std::exchange(contents_, std::move(contents));
  counts_.stored_members = stored_members;
  watches_.all_keys_changing();
  if (!old.keys.index().empty() || !old.tokens.names().empty()) common_.reclaimer.retire(std::move(old));
}

void Database::reschedule(std::string_view name, const Leaderboard::Schedule& from,
                          const Leaderboard::Schedule& to) {
  if (from.derived != to.derived) contents_.leaderboards.set(name, to.derived);
  if (from.duties != to.duties) contents_.duties.set(name, to.duties);
  if (from.tidying != to.tidying) contents_.histories.set(name, to.tidying);
}

}  // namespace rankd::keyspace
