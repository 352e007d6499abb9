#pragma once

#include <map>
#include <optional>
#include <vector>

#include "rankd/leaderboard/board_writer.h"
#include "rankd/ranking/mode.h"

namespace rankd::leaderboard {

// A rolling window: a board derived from each member's trail, which is its entries in the buckets that
// it wrote to.
//
//   bucket      11  12 [ 13  14  15 ] 16        last3: the current bucket is 15
//   ann              5    .   2   .             overdue, since 12 has left
//   bob                   7   .   1             due when 16 is current, and 13 leaves
//
// An entry is always folded afresh from the trail, never adjusted, so it cannot drift. Trails queue by
// the bucket at which their entry next changes, so a move visits only those members.
//
// Metadata is pinned to the member, and stays as buckets leave. Under BEST each bucket also has its
// own, which shows for as long as that bucket holds the best run.
class Window {
 public:
  struct Bucket {
    int64_t number;
    ranking::Entry entry;
    std::optional<std::string_view> meta;
  };
  struct Folded {
    ranking::Entry entry;
    const std::string* meta = nullptr;
    std::optional<size_t> overflow;  // a field whose sum stopped at its limit
  };

  Window(uint8_t kind, const ranking::Schema& schema, ranking::Mode mode, int length);

  const ranking::Board& board() const { return board_; }
  bool empty() const { return trails_.index().empty(); }
  size_t bytes() const { return sizeof *this + board_.bytes() + trails_.index().bytes() + trail_bytes_; }
  bool has_left(int64_t bucket) const { return bucket <= current_ - length_; }

  // The members that have a trail.
  const ranking::Index& members() const { return trails_.index(); }
  // Whether the member has a trail. It may have one and no entry yet, if it wrote ahead of the clock.
  bool has(std::string_view member) const { return trails_.find(member) != nullptr; }
  // The member's buckets that have not left, oldest first.
  std::vector<Bucket> buckets(std::string_view member) const;
  std::optional<Bucket> bucket(std::string_view member, int64_t number) const;
  std::optional<std::string_view> pinned_meta(std::string_view member) const;
  // What the member's entry would be with this in that bucket, once the bucket has begun.
  Folded preview(std::string_view member, int64_t bucket, const ranking::Entry& entry) const;

  // These two change only the trail. The caller then refreshes the member, unless it is `restoring`,
  // which makes the member overdue instead.
  void put(std::string_view member, const Bucket& written, bool restoring);
  // The metadata takes the place of that which shows. Returns false if the member has no trail.
  bool pin_meta(std::string_view member, std::string_view meta);
  // Makes the member's entry what its trail says, and returns the steps of work that this took.
  int64_t refresh(std::string_view member, bool hidden, const Feed& feed);

  void move_to(int64_t current) { current_ = current; }
  // A member whose entry is out of date, if there is any.
  ranking::Cursor overdue() const;
  // The same for a row of members().
  bool is_overdue(ranking::Cursor member) const;

  void erase(std::string_view member, const Feed& feed);
  void rename(std::string_view member, std::string_view name, const Feed& feed);
  void set_hidden(std::string_view member, bool hidden, const Feed& feed) {
    writer(feed).set_hidden(member, hidden);
  }

  // Emits the changes that would give a member these buckets in the window of that kind.
  static Status describe(uint8_t kind, std::string_view member, std::span<const Bucket> buckets,
                         std::optional<std::string_view> pinned_meta, const Emit& emit);

 private:
  struct Trail {
    std::vector<ranking::Word> words;  // for each bucket its number, its score and its time, oldest first
    std::unique_ptr<std::map<int64_t, std::string>> metas;  // by bucket

    size_t bytes() const;
    const std::string* meta(int64_t bucket) const;
  };

  BoardWriter writer(const Feed& feed) { return {board_, {kind_, 0}, feed}; }
  size_t count(const Trail& trail) const { return trail.words.size() / bucket_words_; }
  int64_t number_at(const Trail& trail, size_t position) const;
  Bucket bucket_at(const Trail& trail, size_t position) const;
  // The position in the trail of this bucket, or of the first one after it.
  size_t position_from(const Trail& trail, int64_t bucket) const;
  // Folds one more bucket in, and returns whether the score changed.
  bool fold(std::optional<Folded>& folded, ranking::WordSpan score, Nanos time) const;
  void fold_range(std::optional<Folded>& folded, const Trail& trail, int64_t first, int64_t last) const;
  // The own metadata of the run that shows while `last` is the current bucket.
  const std::string* shown_meta(const Trail& trail, int64_t last) const;
  void drop_departed(Trail& trail);

  ranking::Board board_;
  ranking::Mode mode_;
  uint8_t kind_;
  int length_;
  size_t bucket_words_;
  int64_t current_ = 0;
  ranking::NameMap<Trail> trails_;
  size_t trail_bytes_ = 0;
};

}  // namespace rankd::leaderboard
