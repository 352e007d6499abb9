// What each kind of change does to a key.

#include "rankd/keyspace/database.h"
#include "rankd/keyspace/slots/arrivals.h"
#include "rankd/keyspace/tables/contents.h"
#include "rankd/keyspace/values/apply.h"
#include "rankd/keyspace/views/declaration.h"

namespace rankd::keyspace {
namespace {

using leaderboard::BoardChange;
using leaderboard::Feed;

template <typename Kind>
concept ChangesValue = requires {
  typename Kind::Target;
};

}  // namespace

struct Contents::Applier {
  Status operator()(const change::Advance& advance) const {
    if (advance.time == kForever) return fail("the time is out of range");
    common.time.advance_to(advance.time);
    common.journal.note_logged_time(advance.time);
    return {};
  }

  Status operator()(const change::Flush&) const {
    contents.views_.clear();
    contents.replace({}, 0);
    return {};
  }

  Status operator()(const change::Declare& declare) const {
    const auto options = common.options.decode(declare.options);
    RANKD_TRY(options);
    if (value == nullptr) {
      contents.attach(name, kForever,
                      (*options)->is_plain() ? Value(std::make_unique<PlainBoard>(*options))
                                             : Value(std::make_unique<Leaderboard>(*options)));
    } else if (View* const view = value->as<View>()) {
      if (*view->options().schema != *(*options)->schema) return fail("a view's fields cannot be altered");
      view->set_options(*options);
      contents.watches_.key_changed(name, true);
      return {};
    } else {
      RANKD_TRY(on_leaderboard([&](Leaderboard& board, const Feed& feed) {
        return board.alter(**options, common.time.now(), feed);
      }));
      contents.watches_.key_changed(name, true);
    }
    contents.tables_.annexes.work_on(name,
                                     [&](Annex& annex) { annex.declared(**options, common.time.now()); });
    return {};
  }

  Status operator()(const change::DeclareView& view) const {
    return (*this)(change::DeclareSelectiveView{view, {}});
  }

  Status operator()(const change::DeclareSelectiveView& declare) const {
    if (value != nullptr) return fail("the view's key is taken");
    auto view = view_of(declare, common.options);
    RANKD_TRY(view);
    RANKD_TRY(contents.views_.check(name, (*view)->definition().sources));
    contents.attach(name, kForever, Value(std::move(*view)));
    return {};
  }

  Status operator()(const change::Drop& drop) const {
    if (value != nullptr) contents.drop_value(name);
    contents.tables_.erasures.drop(name);
    if (!drop.keep_annex) contents.drop_annex(name);
    contents.index_slot(name);
    return {};
  }

  Status operator()(const change::Rename& rename) const {
    if (rename.db >= kDatabases) return fail("there is no database {}", rename.db);
    Contents& target = *common.databases[rename.db];
    if (value == nullptr || target.keys().find(rename.name))
      return fail("it cannot be renamed to {}", quote(rename.name));
    if (const View* const view = value->as<View>())
      RANKD_TRY(target.views_.check(rename.name, view->definition().sources));
    const Millis deadline = KeyTable::deadline(contents.keys().find(name));
    target.drop_annex(rename.name);
    target.attach(rename.name, deadline, contents.detach(name));
    contents.tables_.erasures.move(name, target.tables_.erasures, rename.name);
    contents.tables_.annexes.move(name, target.tables_.annexes, rename.name);
    for (Keeper* const keeper : common.keepers)
      keeper->renamed({contents.number_, name}, {rename.db, rename.name});
    return {};
  }

  Status operator()(const change::Import& piece) const {
    if (!common.arrivals) common.arrivals = std::make_shared<Arrivals>();
    return common.arrivals->add(piece);
  }

  Status operator()(const change::Admit&) const {
    if (value != nullptr || !common.arrivals) return fail("there is nothing to admit under that name");
    Contents& source = *common.arrivals->keyspace().database(0).common().databases[0];
    if (const Value* const arrived = source.keys().peek(name)) {
      if (const View* const view = arrived->as<View>())
        RANKD_TRY(contents.views_.check(name, view->definition().sources));
      const Millis deadline = KeyTable::deadline(source.keys().find(name));
      contents.attach(name, deadline, source.detach(name));
    }
    source.tables_.erasures.move(name, contents.tables_.erasures, name);
    source.tables_.annexes.move(name, contents.tables_.annexes, name);
    contents.index_slot(name);
    return {};
  }

  Status operator()(const change::EndImport&) const {
    common.reclaimer.retire(std::exchange(common.arrivals, nullptr));
    return {};
  }

  Status operator()(const change::Expire& expire) const {
    if (value == nullptr) return fail("there is no such key");
    const Millis earlier = std::min(KeyTable::deadline(contents.keys().find(name)), expire.deadline);
    contents.tables_.keys.set_deadline(name, expire.deadline);
    if (earlier < contents.common_.time.expiry_horizon()) contents.announce_visibility(name);
    contents.watches_.key_changed(name, true);
    return {};
  }

  template <leaderboard::AnnexChange Kind>
  Status operator()(const Kind& change) const {
    RANKD_TRY(contents.tables_.annexes.apply(name, change, common.time.now()));
    if (value == nullptr) contents.index_slot(name);
    return {};
  }

  // These two also concern the annex, which may be all that is left of the key.
  Status operator()(const change::RenameMember& rename) const {
    if (rename.member == rename.name) return fail("a member cannot be renamed to itself");
    if (value != nullptr) RANKD_TRY(on_board(rename));
    contents.tables_.annexes.work_on(name, [&](Annex& annex) {
      annex.forget(rename.name);
      annex.rename(rename.member, rename.name);
      annex.forget(rename.member);
    });
    return {};
  }
  Status operator()(const change::Forget& forget) const {
    if (value != nullptr && value->is_board() && value->as<View>() == nullptr) RANKD_TRY(on_board(forget));
    contents.tables_.annexes.work_on(name, [&](Annex& annex) { annex.forget(forget.member); });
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
      if (target->empty()) return (*this)(change::Drop{.keep_annex = true});
    }
    if (value != nullptr) {
      contents.watches_.key_changed(name);
    } else {
      contents.attach(name, kForever, Value(std::move(made)));
    }
    return {};
  }

  // All the other kinds happen inside a board.
  template <typename Kind>
  Status operator()(const Kind& change) const {
    return on_board(change);
  }

  Status on_board(const BoardChange& change) const {
    contents.watches_.key_changed(name);
    auto* const plain = value != nullptr ? value->as<PlainBoard>() : nullptr;
    if (plain == nullptr || !PlainBoard::takes(change)) {
      return on_leaderboard(
          [&](Leaderboard& board, const Feed& feed) { return board.apply(change, common.time.now(), feed); });
    }
    if (std::holds_alternative<change::Clear>(change) && common.keepers.need({contents.number_, name})) {
      contents.clear_for_keepers(name, *plain);
      return {};
    }
    contents.stored_members_ -= plain->board().ranked().size();
    Status applied = plain->apply(change, contents.feed_of(name));
    contents.stored_members_ += plain->board().ranked().size();
    return applied;
  }

  // Returns act(leaderboard, feed). A plain board becomes a leaderboard first.
  template <typename Act>
  Status on_leaderboard(Act act) const {
    if (value != nullptr && value->as<PlainBoard>() != nullptr) contents.start(name, value->promote());
    Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
    if (board == nullptr) return fail("there is no such board");
    Status status;
    contents.work_on(name, *board, [&](const Feed& feed) { status = act(*board, feed); });
    return status;
  }

  Contents& contents;
  Common& common;
  std::string_view name;
  Value* value;
};

Status Contents::apply(std::string_view name, const Change& change) {
  return put_off(name, change) ? Status() : apply_now(name, change);
}

Status Contents::apply_now(std::string_view name, const Change& change) {
  common_.observers.tell_change({number_, name}, change);
  return std::visit(Applier{*this, common_, name, keys().peek(name)}, change);
}

void Contents::apply(std::string_view name, Value& value, const change::Put& put,
                     const std::optional<ranking::Lookup>& lookup) {
  common_.observers.tell_change({number_, name}, put);
  auto* const plain = value.as<PlainBoard>();
  if (plain == nullptr) {
    Leaderboard& board = *value.as<Leaderboard>();
    watches_.key_changed(name);
    return work_on(name, board, [&](const Feed& feed) { board.put(put, lookup, feed); });
  }
  const ranking::Lookup& found = lookup ? *lookup : plain->board().look_up(put.member);
  if (!found.entry) ++stored_members_;
  leaderboard::BoardWriter(plain->board(), {}, feed_of(name)).put(found, put.entry, false, put.meta);
}

}  // namespace rankd::keyspace
