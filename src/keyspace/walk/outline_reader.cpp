#include "rankd/keyspace/walk/outline_reader.h"

#include <algorithm>

#include "rankd/keyspace/changes/unit.h"
#include "rankd/keyspace/walk/concerned.h"

namespace rankd::keyspace {

void OutlineReader::add_change(const Change& change) {
  if (chapters_.empty() || chapters_.back().table || chapters_.back().sequence) chapters_.emplace_back();
  store(chapters_.back(), change);
}

void OutlineReader::store(Chapter& chapter, const Change& change) {
  constexpr size_t kRunBytes = 1024;
  if (chapter.kept.empty()) chapter.kept.emplace_back();
  if (chapter.kept.back().size() >= kRunBytes) {
    chapter.kept.back().shrink_to_fit();
    chapter.kept.emplace_back();
  }
  encode_change(change, chapter.kept.back());
}

OutlineReader::Foresight OutlineReader::foresee(const Database& database, std::string_view key,
                                                const Change& change) {
  using leaderboard::Reach;
  if (forbids_changes_) return {Reach::kWholeKey};
  size_t kept = 0;
  const Reach reach =
      visit_concerned(database, key, change, [&](std::string_view member) { kept += keep(member); });
  if (reach == Reach::kWholeKey) return {reach};
  for (Chapter& chapter : chapters_) {
    const auto inside = chapter.sequence ? to_board_change(change) : std::nullopt;
    if (!inside) continue;
    RANKD_CHECK_OK(chapter.sequence->foresee(*inside, [&](const leaderboard::BoardChange& early) {
      store(chapter, to_change(early));
      ++kept;
      return Status();
    }));
  }
  return {reach, kept};
}

size_t OutlineReader::keep(std::string_view member) {
  if (changed_.find(member)) return 0;
  changed_.set(member, {});
  size_t kept = 1;
  for (Chapter& chapter : chapters_) {
    const ranking::Index* const index = chapter.table ? chapter.table->rows() : nullptr;
    const ranking::Cursor row = index != nullptr ? index->find(member) : ranking::Cursor();
    if (!row || (&chapter == &chapters_.front() && has_passed(*chapter.table, row))) continue;
    RANKD_CHECK_OK(chapter.table->describe(row, [&](const Change& change) {
      if (chapter.table->order_shows) {
        encode_change(change, chapter.kept_in_order[row.word(0)]);
      } else {
        store(chapter, change);
      }
      ++kept;
      return Status();
    }));
  }
  return kept;
}

bool OutlineReader::has_passed(const Table& table, ranking::Cursor row) const {
  if (reads_in_order(table)) return place_.has_passed(*table.rows(), row);
  return ranking::Hash(row.member()).spot() < spot_;
}

bool OutlineReader::is_sound() const {
  return std::ranges::all_of(requirements_, [](const auto& holds) { return holds(); });
}

Status OutlineReader::step(Budget& budget, const EmitChange& emit) {
  Chapter& chapter = chapters_.front();
  if (chapter.table) {
    RANKD_TRY(read_rows(chapter, budget, emit));
  } else if (!chapter.kept_in_order.empty()) {
    RANKD_TRY(emit_kept_before(chapter, chapter.kept_in_order.begin()->first + 1, budget, emit));
  } else if (!chapter.kept.empty()) {
    RANKD_TRY(emit_kept(chapter.kept.front(), budget, emit));
    chapter.kept.pop_front();
  } else {
    RANKD_TRY(read_sequence(chapter, budget, emit));
  }
  if (!chapter.table && !chapter.sequence && chapter.kept.empty() && chapter.kept_in_order.empty())
    chapters_.pop_front();
  return {};
}

Status OutlineReader::emit_kept(std::string_view kept, Budget& budget, const EmitChange& emit) {
  return read_unit(kept, [&](Key, const Change& change) {
    budget.spend();
    return emit(change);
  });
}

Status OutlineReader::emit_kept_before(Chapter& chapter, ranking::Word order, Budget& budget,
                                       const EmitChange& emit) {
  auto& kept = chapter.kept_in_order;
  for (; !kept.empty() && kept.begin()->first < order; kept.erase(kept.begin()))
    RANKD_TRY(emit_kept(kept.begin()->second, budget, emit));
  return {};
}

Status OutlineReader::read_sequence(Chapter& chapter, Budget& budget, const EmitChange& emit) {
  const auto more = chapter.sequence->emit_some([&](const leaderboard::BoardChange& change) {
    budget.spend();
    return emit(to_change(change));
  });
  RANKD_TRY(more);
  if (!*more) chapter.sequence.reset();
  return {};
}

Status OutlineReader::read_rows(Chapter& chapter, Budget& budget, const EmitChange& emit) {
  // So many entries fill a leaf of the copy. In a window or a history one member may take thousands of
  // changes, so other tables give only a few rows at a time.
  constexpr size_t kRun = 48;
  constexpr size_t kFew = 16;
  const Table& table = *chapter.table;
  const size_t count = table.describe_run ? kRun : kFew;
  std::vector<ranking::Cursor> rows;
  rows.reserve(count);
  const ranking::Index* const index = table.rows();
  const bool more = index != nullptr && (reads_in_order(table) ? take_in_order(*index, count, rows)
                                                               : take_by_hash(*index, count, rows));

  // Passing over a row costs a step as well, so that a slice ends even if every member has changed.
  auto steps = std::ssize(rows);
  if (!changed_.index().empty())
    std::erase_if(rows, [&](ranking::Cursor row) { return changed_.find(row.member()).has_value(); });
  if (!table.describe_run) {
    steps -= std::ssize(rows);
    const EmitChange counting = [&](const Change& change) {
      ++steps;
      return emit(change);
    };
    for (const ranking::Cursor row : rows) {
      RANKD_TRY(emit_kept_before(chapter, row.word(0), budget, emit));
      RANKD_TRY(table.describe(row, counting));
    }
  } else if (!rows.empty()) {
    RANKD_TRY(table.describe_run(rows, emit));
  }
  budget.spend(std::max<int64_t>(steps, 1));

  if (!more) {
    chapter.table.reset();
    place_ = {};
    spot_ = 0;
  }
  return {};
}

bool OutlineReader::take_in_order(const ranking::Index& index, size_t count,
                                  std::vector<ranking::Cursor>& rows) {
  ranking::Cursor row = place_.next(index);
  for (; row && rows.size() < count; row.advance()) rows.push_back(row);
  if (row) place_ = {index, rows.back()};
  return static_cast<bool>(row);
}

bool OutlineReader::take_by_hash(const ranking::Index& index, size_t count,
                                 std::vector<ranking::Cursor>& rows) {
  const uint64_t next = index.scan(spot_, count, rows);
  // An index that has shrunk to one leaf gives all its rows, whatever the cursor says.
  std::erase_if(rows, [&](ranking::Cursor row) { return ranking::Hash(row.member()).spot() < spot_; });
  spot_ = next;
  return next != 0;
}

}  // namespace rankd::keyspace
