// How keys come and go. contents_apply.cpp has what each kind of change does.

#include "rankd/keyspace/tables/contents.h"

#include "rankd/base/key_name.h"

namespace rankd::keyspace {

Contents::Contents(int number, Common& common) : number_(number), common_(common) {
  common_.databases[number] = this;
  on_closed_ = [this](std::string_view key, std::string_view period) {
    common_.observers.tell_final({number_, key},
                                 period.empty() ? std::string(key) : KeyName::of_part(key, period));
  };
}

leaderboard::Feed Contents::feed_of(std::string_view name) {
  const size_t readers = views_.count_readers(name);
  std::span<leaderboard::Listener* const> listeners = listeners_;
  if (readers == 0) listeners = listeners.subspan(1);
  if (!watches_.has(name)) listeners = listeners.first(listeners.size() - 1);
  return {name, common_.reclaimer, &on_closed_, {listeners, static_cast<int64_t>(readers)}};
}

void Contents::adopt(Contents& other) {
  common_.observers.tell_change({number_, {}}, change::Flush{});
  views_.clear();
  views_.swap(other.views_);
  replace(std::exchange(other.tables_, {}), std::exchange(other.stored_members_, 0));
}

void Contents::reschedule(std::string_view name, const Leaderboard& board) {
  tables_.agendas.derived.set(name, board.schedule().derived);
  tables_.agendas.duties.set(name, board.schedule().duties);
  tables_.agendas.tidying.set(name, board.schedule().tidying);
}

void Contents::pack_oldest_board() {
  if (!keys().has_many_leaderboards(common_.most_unpacked)) {
    return tables_.keys.pack_oldest_board(
        [this](const ranking::Board& board) { return views_.reads(board) || watches_.reads(board); });
  }
  tables_.keys.pack_oldest_leaderboard([this](std::string_view name) {
    return views_.count_readers(name) > 0 || watches_.has(name) || common_.observers.hold({number_, name});
  });
}

void Contents::attach(std::string_view name, Millis deadline, Value value) {
  Value& attached = tables_.keys.insert(name, deadline, std::move(value));
  stored_members_ += attached.stored_members();
  index_slot(name);
  if (auto* const board = attached.as<Leaderboard>()) start(name, *board);
  if (auto* const view = attached.as<View>()) views_.add(name, *view);
  feed_of(name).announce(&leaderboard::Listener::boards_moved);
  watches_.key_changed(name);
}

Value Contents::detach(std::string_view name) {
  if (!views_.empty()) views_.key_leaving(name);
  Value value = tables_.keys.take(name);
  stored_members_ -= value.stored_members();
  index_slot(name);
  if (const auto* const board = value.as<Leaderboard>()) reschedule(name, board->schedule(), {});
  if (auto* const view = value.as<View>()) views_.remove(*view);
  feed_of(name).announce(&leaderboard::Listener::boards_moved);
  watches_.key_changed(name);
  return value;
}

void Contents::index_slot(std::string_view name) {
  using Holds = SlotIndex::Holds;
  if (!common_.is_shard || number_ != 0) return;
  const Holds without_key = annexes().find(name) != nullptr ? Holds::kOnlyAnnex : Holds::kNothing;
  tables_.slots.set(name, keys().find(name) ? Holds::kKey : without_key);
}

void Contents::tidy_annexes(Budget& budget) {
  tables_.annexes.tidy(common_.time.now(), budget, common_.reclaimer);
  if (!common_.is_shard || number_ != 0) return;
  for (const std::string& name : tables_.slots.next_without_key()) {
    if (annexes().find(name) == nullptr) index_slot(name);
  }
}

void Contents::drop_value(std::string_view name) {
  const size_t bytes = keys().peek(name)->bytes();
  if (!common_.keepers.need({number_, name})) return common_.reclaimer.retire(detach(name), bytes);
  auto dropped = std::make_shared<const Value>(detach(name));
  for (Keeper* const keeper : common_.keepers) keeper->value_dropped({number_, name}, dropped);
  common_.reclaimer.retire(std::move(dropped), bytes);
}

void Contents::drop_annex(std::string_view name) {
  if (!common_.keepers.need({number_, name})) return tables_.annexes.drop(name, common_.reclaimer);
  const std::shared_ptr<const Annex> dropped = tables_.annexes.take(name);
  for (Keeper* const keeper : common_.keepers) keeper->annex_dropped({number_, name}, dropped);
}

void Contents::clear_for_keepers(std::string_view name, PlainBoard& plain) {
  feed_of(name).announce(&leaderboard::Listener::entries_leaving, leaderboard::Source{{}, plain.board()},
                         ranking::Range{0, plain.board().ranked().size()});
  stored_members_ -= plain.board().ranked().size();
  auto entries = std::make_unique<PlainBoard>(plain.shared_options());
  std::swap(entries->board(), plain.board());
  auto cleared = std::make_shared<const Value>(std::move(entries));
  for (Keeper* const keeper : common_.keepers) keeper->value_dropped({number_, name}, cleared);
  common_.reclaimer.retire(std::move(cleared));
}

// Puts a leaderboard that is new to this name on the agendas.
void Contents::start(std::string_view name, Leaderboard& board) {
  stored_members_ -= board.stored_members();
  board.begin(common_.time.now(), feed_of(name));
  stored_members_ += board.stored_members();
  reschedule(name, {}, board.schedule());
}

void Contents::replace(Tables tables, size_t stored_members) {
  watches_.all_keys_changing();
  auto old = std::make_shared<const Tables>(std::exchange(tables_, std::move(tables)));
  stored_members_ = stored_members;
  watches_.all_keys_changing();
  for (Keeper* const keeper : common_.keepers) keeper->flushed(number_, old);
  if (!old->keys.index().empty() || !old->annexes.names().empty()) common_.reclaimer.retire(std::move(old));
}

void Contents::reschedule(std::string_view name, const leaderboard::Schedule& from,
                          const leaderboard::Schedule& to) {
  if (from.derived != to.derived) tables_.agendas.derived.set(name, to.derived);
  if (from.duties != to.duties) tables_.agendas.duties.set(name, to.duties);
  if (from.tidying != to.tidying) tables_.agendas.tidying.set(name, to.tidying);
}

}  // namespace rankd::keyspace
