#include "rankd/keyspace/walk/concerned.h"

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {
namespace {

using leaderboard::Reach;

struct Concerned {
  template <typename Kind>
  Reach operator()(const Kind& change) const {
    if constexpr (leaderboard::AnnexChange<Kind>) {
      leaderboard::blank_annex().visit_rows(change, visit);
      return Reach::kNamedRows;
    } else if constexpr (std::is_constructible_v<leaderboard::BoardChange, Kind>) {
      const Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
      return reach_of(board != nullptr ? *board : leaderboard::blank_leaderboard(), change, visit);
    } else if constexpr (requires { std::string_view(change.member); }) {
      return only(change.member);
    } else if constexpr (requires { change.field; }) {
      return only(change.field);
    } else {
      return Reach::kWholeKey;
    }
  }

  Reach operator()(const change::Put& put) const { return only(put.member); }

  Reach operator()(const change::RenameMember& rename) const {
    if (annex != nullptr) annex->visit_rows(rename, visit);
    visit(rename.member);
    return only(rename.name);
  }

  Reach operator()(const change::Forget& forget) const {
    if (annex != nullptr) annex->visit_rows(forget, visit);
    return only(forget.member);
  }

  Reach operator()(const change::EraseRange& range) const {
    if (range.to - range.from > Erasures::kMostAtOnce) return Reach::kWholeKey;
    const ranking::Board* const board = value != nullptr ? value->stored_board(range.period) : nullptr;
    ranking::Cursor entry = board != nullptr ? board->ranked().at(range.from) : ranking::Cursor();
    for (uint64_t at = range.from; entry && at < range.to; ++at, entry.advance()) visit(entry.member());
    return Reach::kNamedRows;
  }

  Reach operator()(const change::Load& load) const {
    const Leaderboard* const board = value != nullptr ? value->as<Leaderboard>() : nullptr;
    const PlainBoard* const plain = value != nullptr ? value->as<PlainBoard>() : nullptr;
    if (board == nullptr && plain == nullptr) return Reach::kWholeKey;
    std::vector<ranking::Word> words(
        (board != nullptr ? board->options() : plain->options()).schema->shape().words);
    std::string_view member;
    for (auto entries = load.entries; !entries.empty() && leaderboard::unpack_entry(entries, member, words);)
      visit(member);
    return Reach::kNamedRows;
  }

  // These alter no table, but only what an outline lists at once.
  Reach operator()(const change::Advance&) const { return Reach::kNamedRows; }
  Reach operator()(const change::Expire&) const { return Reach::kNamedRows; }

  Reach only(std::string_view name) const {
    visit(name);
    return Reach::kNamedRows;
  }

  const Value* value;
  const leaderboard::Annex* annex;
  const leaderboard::VisitName& visit;
};

}  // namespace

Reach visit_concerned(const Database& database, std::string_view key, const Change& change,
                      const leaderboard::VisitName& visit) {
  return std::visit(Concerned{database.keys().peek(key), database.annexes().find(key), visit}, change);
}

}  // namespace rankd::keyspace
