#include "rankd/keyspace/walk/describe.h"

#include <algorithm>

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {
namespace {

using ranking::Cursor;

// Describes each thing as it is listed, until one fails.
class Describer final : public KeyOutline {
 public:
  explicit Describer(const EmitChange& emit) : emit_(emit) {}

  void add_change(const Change& change) override {
    if (status_.ok()) status_ = emit_(change);
  }
  void add_table(Table table) override {
    if (status_.ok() && table.rows() != nullptr) status_ = describe_rows(table, *table.rows());
  }
  void add_sequence(leaderboard::Sequence sequence) override {
    for (bool more = status_.ok(); more;) {
      const Result<bool> emitted = sequence.emit_some(
          [this](const leaderboard::BoardChange& change) { return emit_(to_change(change)); });
      if (!emitted.ok()) status_ = emitted.error();
      more = emitted.ok() && *emitted;
    }
  }
  Status take_status() { return std::move(status_); }

 private:
  Status describe_rows(const Table& table, const ranking::Index& index) const {
    // So many entries fill a whole number of leaves.
    constexpr size_t kRun = 48 * 64;
    const size_t most = table.best_sorted_by ? index.size() : kRun;
    std::vector<Cursor> rows;
    for (Cursor next = index.first(); next;) {
      for (rows.clear(); next && rows.size() < most; next.advance()) rows.push_back(next);
      if (const auto word = table.best_sorted_by)
        std::sort(rows.begin(), rows.end(),
                  [&](Cursor a, Cursor b) { return a.word(*word) < b.word(*word); });
      if (table.describe_run) {
        RANKD_TRY(table.describe_run(rows, emit_));
      } else {
        for (const Cursor row : rows) RANKD_TRY(table.describe(row, emit_));
      }
    }
    return {};
  }

  const EmitChange& emit_;
  Status status_;
};

class MemberDescriber final : public KeyOutline {
 public:
  MemberDescriber(std::string_view member, const EmitChange& emit) : member_(member), emit_(emit) {}

  void add_change(const Change&) override {}
  void add_sequence(leaderboard::Sequence) override {}
  void add_table(Table table) override {
    const Cursor row = table.rows() != nullptr ? table.rows()->find(member_) : Cursor();
    if (row && status_.ok()) status_ = table.describe(row, emit_);
  }
  Status take_status() { return std::move(status_); }

 private:
  std::string_view member_;
  const EmitChange& emit_;
  Status status_;
};

}  // namespace

Status describe_key(const Database& database, std::string_view name, const EmitChange& emit) {
  Describer describer(emit);
  outline_key_or_part(database, name, describer);
  return describer.take_status();
}

Status describe_held_key(const std::shared_ptr<const KeyHandle>& key, Nanos now, const EmitChange& emit) {
  Describer describer(emit);
  outline_held_key(key, now, describer);
  return describer.take_status();
}

Status describe_member(const Database& database, std::string_view name, std::string_view member,
                       const EmitChange& emit) {
  MemberDescriber describer(member, emit);
  outline_value(database, name, describer);
  return describer.take_status();
}

Status describe_database(const Database& database,
                         const std::function<Status(std::string_view, const Change&)>& emit) {
  std::string_view name;
  const EmitChange emit_named = [&](const Change& change) { return emit(name, change); };
  const auto describe_one = [&](Cursor key) {
    name = key.member();
    Describer describer(emit_named);
    outline_key(database, name, describer);
    return describer.take_status();
  };
  for (Cursor key = database.keys().index().first(); key; key.advance()) RANKD_TRY(describe_one(key));
  for (Cursor key = database.annexes().names().first(); key; key.advance()) {
    if (!database.keys().find(key.member())) RANKD_TRY(describe_one(key));
  }
  return {};
}

}  // namespace rankd::keyspace
