// LB.AMONG, which ranks some members of a board among themselves.

#include "among.h"

#include "commands/listing.h"
#include "plus.h"
#include "rows.h"

namespace rankd::commands {
namespace {

// Some members of a board, ranked among themselves.
class Circle {
 public:
  struct Member {
    size_t place;
    ranking::Cursor entry;
    size_t rank = 0;
    size_t board_rank = 0;
  };

  Circle(const ranking::Board& board, Request names, std::span<const keyspace::SetValue* const> sets,
         ranking::RankStyle style)
      : board_(board) {
    const ranking::Standings standings(board);
    const auto look_for = [&](std::string_view name) {
      if (const auto entry = board.ranked().find(name)) members_.push_back({standings.place(entry), entry});
    };
    for (const std::string_view name : names) look_for(name);
    for (const keyspace::SetValue* const set : sets) set->for_each(look_for);
    std::ranges::sort(members_, {}, &Member::place);
    const auto same_place = [](const Member& a, const Member& b) { return a.place == b.place; };
    members_.erase(std::unique(members_.begin(), members_.end(), same_place), members_.end());

    // In any style, two members share a rank among themselves just when they do on the board.
    size_t rank = 0;
    for (size_t i = 0; i < members_.size(); ++i) {
      members_[i].board_rank = standings.rank(members_[i].entry, style);
      if (i == 0 || members_[i].board_rank != members_[i - 1].board_rank)
        rank = style == ranking::RankStyle::kDense ? rank + 1 : i + 1;
      members_[i].rank = rank;
    }
  }

  // Best first.
  const std::vector<Member>& members() const { return members_; }
  // Of one of the names that it was made from.
  Rank rank(std::string_view name) const {
    const ranking::Cursor entry = board_.ranked().find(name);
    if (!entry) return std::nullopt;
    return std::ranges::lower_bound(members_, ranking::Standings(board_).place(entry), {}, &Member::place)
        ->rank;
  }

 private:
  const ranking::Board& board_;
  std::vector<Member> members_;
};

// The same for many members. It copies their entries to boards of its own, which put them in order a piece at
// a time, and then writes the rows.
class LargeCircle {
 public:
  LargeCircle(const Call& call, const keyspace::Reading& reading, const ranking::Board* marked, Request names,
              PlusSets plus, RowFormat format)
      : reclaimer_(database_of(call).common().reclaimer),
        reading_(reading),
        marked_(marked),
        names_(names),
        plus_(std::move(plus)),
        sets_(plus_.all()),
        format_(std::move(format)),
        schema_(reading.board().schema()) {
    format_.hold_still(call);
  }
  LargeCircle(const LargeCircle&) = delete;
  ~LargeCircle() {
    const size_t bytes = now_.bytes() + then_.bytes();
    reclaimer_.retire(std::pair(std::move(now_), std::move(then_)), bytes);
  }

  size_t size() const { return now_.ranked().size(); }
  bool is_spoiled() const { return format_.is_spoiled(); }

  // Returns whether there is more to do.
  Result<bool> go_on(Call& piece) {
    if (!names_.empty() || !sets_.empty()) {
      for (size_t left = kRowsPerPiece; left > 0 && (!names_.empty() || !sets_.empty()); --left) take_next();
      return true;
    }
    const RowWriter rows(piece, reading_, reading_.board(), format_);
    const ranking::Standings circle(now_);
    for (size_t left = kRowsPerPiece; left > 0 && written_ < size(); --left) {
      const ranking::Cursor entry = circle.at(written_++);
      RowExtras extras{.second_rank = rank_on(reading_.board(), entry.member())};
      if (marked_ != nullptr) extras.since = rank_on(then_, entry.member());
      RANKD_TRY(rows.write(circle.rank(entry, format_.ranks), entry.member(), schema_.entry(entry), &extras));
    }
    return written_ < size();
  }

 private:
  void take_next() {
    if (!names_.empty()) {
      add(names_.front());
      names_ = names_.subspan(1);
    } else if (taken_from_set_ < sets_.front()->size()) {
      add(sets_.front()->items().at(taken_from_set_++).name);
    } else {
      sets_ = sets_.subspan(1);
      taken_from_set_ = 0;
    }
  }

  void add(std::string_view name) {
    const auto copy = [&](const ranking::Board& from, ranking::Board& to) {
      if (const ranking::Cursor entry = from.ranked().find(name))
        to.put(to.look_up(name), schema_.entry(entry), false);
    };
    copy(reading_.board(), now_);
    if (marked_ != nullptr) copy(*marked_, then_);
  }

  Rank rank_on(const ranking::Board& board, std::string_view name) const {
    const ranking::Cursor entry = board.ranked().find(name);
    return entry ? Rank(ranking::Standings(board).rank(entry, format_.ranks)) : std::nullopt;
  }

  Reclaimer& reclaimer_;
  keyspace::Reading reading_;
  const ranking::Board* marked_;
  Request names_;  // those still to be taken, as with the sets
  PlusSets plus_;
  std::span<const keyspace::SetValue* const> sets_;
  size_t taken_from_set_ = 0;
  RowFormat format_;
  ranking::Schema schema_;
  ranking::Board now_{schema_};
  ranking::Board then_{schema_};
  size_t written_ = 0;
};

// Null without SINCE, and if the board was empty then.
Result<const ranking::Board*> board_at_mark(const keyspace::Reading& reading, const RowFormat& format) {
  if (!format.since) return nullptr;
  const auto marked = board_since(reading, reading.part, *format.since);
  RANKD_TRY(marked);
  return *marked != nullptr ? &(*marked)->board() : nullptr;
}

Status answer_large_circle(Call& call, const std::shared_ptr<LargeCircle>& circle, Request keys) {
  return answer_listing(call, keys,
                        {.write_some = [circle](Call& piece) { return circle->go_on(piece); },
                         .head = [circle](resp::Writer& reply) { reply.array(circle->size()); },
                         .is_spoiled = [circle] { return circle->is_spoiled(); }});
}

}  // namespace

Status lb_among(Call& call) {
  const auto key = call.args.key();
  const uint64_t count = read_count(call.args, "nummembers");
  if (count > call.args.remaining()) {
    return fail("nummembers is {}, but only {} arguments follow", count, call.args.remaining());
  }
  const auto members = call.args.members(count);
  RowFormat format;
  PlusSets plus;
  while (!call.args.done()) {
    if (call.args.take("PLUS")) {
      RANKD_TRY(plus.read_option(call));
    } else {
      format.read_option(call.args, "PLUS");
    }
  }
  const Result<bool> has_sets = plus.fetch(call);
  RANKD_TRY(has_sets);
  if (!*has_sets) return {};
  const auto reading = read_key(call, key);
  RANKD_TRY(reading);
  if (format.must_wait(call, key, *reading)) return {};

  const auto sets = plus.all();
  size_t names = members.size();
  for (const keyspace::SetValue* const set : sets) names += set->size();
  const auto marked = board_at_mark(*reading, format);
  RANKD_TRY(marked);
  // The reading of a missing key points into the settings, which no task could hold still.
  if (reading->board().ranked().empty()) {
    call.reply.array(0);
    return {};
  }
  if (format.is_long(call, names)) {
    std::vector<std::string_view> keys = plus.local_keys();
    keys.push_back(key);
    return answer_large_circle(
        call, std::make_shared<LargeCircle>(call, *reading, *marked, members, std::move(plus), format), keys);
  }

  const ranking::Board& board = reading->board();
  const Circle now(board, members, sets, format.ranks);
  std::optional<Circle> then;
  if (*marked != nullptr) then.emplace(**marked, members, sets, format.ranks);
  const RowWriter rows(call, *reading, board, format);
  call.reply.array(now.members().size());
  for (const auto& [place, entry, rank, board_rank] : now.members()) {
    RowExtras extras{.second_rank = board_rank};
    if (then) extras.since = then->rank(entry.member());
    RANKD_TRY(rows.write(rank, entry.member(), board.schema().entry(entry), &extras));
  }
  return {};
}

}  // namespace rankd::commands
