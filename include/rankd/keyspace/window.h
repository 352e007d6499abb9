#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "rankd/keyspace/options.h"

namespace rankd::keyspace {

// A rolling window: a board derived from each member's history, which is its entries in the buckets
// that it wrote to.
//
//   bucket      11  12 [ 13  14  15 ] 16        last3: the current bucket is 15
//   ann              5    .   2   .             due: 12 has left
//   bob                   7   .   1             due when 16 is current, and 13 leaves
//
// An entry is always folded afresh from the history, never adjusted, so it cannot drift. Histories
// queue by the bucket at which their entry next changes, so a move visits only those members.
//
// Metadata is pinned to the member, and stays as buckets leave. Under BEST each bucket also has its
// own, which shows while its run does.
class Window {
 public:
  struct Row {
    int64_t bucket;
    ranking::Entry entry;
    std::optional<std::string_view> meta;
  };
  struct Folded {
    ranking::Entry entry;
    const std::string* meta = nullptr;
    std::optional<size_t> overflow;  // a field whose sum stopped at its limit
  };

  Window(const ranking::Schema& schema, ranking::Mode mode, int length);

  const ranking::Board& board() const { return board_; }
  bool empty() const { return histories_.index().empty(); }
  size_t bytes() const { return sizeof *this + board_.bytes() + histories_.index().bytes() + history_bytes_; }

  bool has_left(int64_t bucket) const { return bucket <= current_ - length_; }
  bool has_history(std::string_view member) const { return histories_.find(member) != nullptr; }
  std::optional<ranking::Entry> bucket_entry(std::string_view member, int64_t bucket) const;
  // What the member's entry would be with this in that bucket, once the bucket has begun.
  Folded preview(std::string_view member, int64_t bucket, const ranking::Entry& entry) const;

  // These change the history only. The caller refreshes the member, or defers that.
  void put(std::string_view member, const Row& written, bool restoring);
  // It takes the place of the metadata that shows. False if there is no history.
  bool pin_meta(std::string_view member, std::string_view meta);
  void move_to(int64_t current) { current_ = current; }

  void defer(std::string_view member);
  // A member whose entry is out of date, if any is.
  ranking::Cursor overdue() const;
  size_t rows_of(ranking::Cursor overdue) const;
  // Makes the member's entry what its history says. Returns whether the entry changed.
  bool refresh(std::string_view member, bool hidden);

  bool erase(std::string_view member);
  bool set_hidden(std::string_view member, bool hidden) { return board_.set_hidden(member, hidden); }

  using Visit = std::function<Status(std::string_view member, std::span<const Row> rows,
                                     const std::string* pinned_meta)>;
  Status for_each_history(const Visit& visit) const;

 private:
  // Rows of a bucket's number, its score's words and its time, oldest first.
  struct History {
    std::vector<ranking::Word> rows;
    std::unique_ptr<std::map<int64_t, std::string>> metas;  // by bucket

    size_t bytes() const;
    const std::string* meta(int64_t bucket) const;
  };

  size_t row_count(const History& history) const { return history.rows.size() / row_words_; }
  int64_t bucket_of(const History& history, size_t row) const;
  ranking::Entry entry_of(const History& history, size_t row) const;
  // The first row of this bucket or a later one.
  size_t row_from(const History& history, int64_t bucket) const;
  // Returns whether the score changed.
  bool fold(std::optional<Folded>& folded, ranking::WordSpan score, Nanos time) const;
  void fold_rows(std::optional<Folded>& folded, const History& history, int64_t first, int64_t last) const;
  // The own metadata of the run that shows while `last` is the current bucket.
  const std::string* shown_meta(const History& history, int64_t last) const;
  void drop_departed(History& history);
  bool show(std::string_view member, const std::optional<Folded>& folded, bool hidden);

  ranking::Board board_;
  ranking::Mode mode_;
  int length_;
  size_t row_words_;
  int64_t current_ = 0;
  ranking::NameMap<History> histories_;
  size_t history_bytes_ = 0;
};

}  // namespace rankd::keyspace
