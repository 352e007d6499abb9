#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "rankd/leaderboard/marks/marked_board.h"
#include "rankd/leaderboard/recorder.h"

namespace rankd::leaderboard {

// The marks of a board with `TRACK`. A mark has the number of the period that it begins. Taking one only
// counts it, and from then on each member's first change leaves a row in a trace.
class Marks final : public Recorder {
 public:
  static constexpr int64_t kNoMark = INT64_MIN;

  explicit Marks(const Leaderboard& owner) : Recorder(owner), traces_(owner) {}
  static std::span<const Option> options();
  static void add_parts(const Options& options, PartKinds& parts) { parts.marks = options.tracks(); }

  // The marks are those from first() through latest(), which may be none.
  int64_t first() const { return first_; }
  int64_t latest() const { return latest_; }
  bool keeps(int64_t mark) const { return mark >= first_ && mark <= latest_; }
  // For a mark that is kept.
  std::string name(int64_t mark) const { return timeline_->name(mark); }
  Nanos time(int64_t mark) const { return timeline_->start(mark); }
  // Reads `-1` or `2026-03-04`. The mark need not be kept.
  Result<int64_t> parse(std::string_view name) const;
  // Without TRACK there is no kind to hold a name to, but it must still look like one.
  static Result<int64_t> parse_untracked(std::string_view name);

  // The part as of that mark. Unless it names a certain period, its period is the one that was then current.
  Part at(Part part, int64_t mark) const;
  // These three take such a part. The board is null if it is surely empty. Otherwise it stays at its
  // address until that is announced.
  const MarkedBoard* board(const Part& part) const;
  // The same for a reader that asks one question of each of many marks. It is good until the next change.
  std::shared_ptr<const MarkedBoard> glance(const Part& part) const;
  Standing standing(const Part& part, std::string_view member) const;
  // Readies the board for its readers, a slice at a time. While that is unfinished, writes help, or they
  // could outrun it for ever.
  bool prepare(const MarkedBoard& board, Budget& budget) const;
  // It differs whenever what a mark shows may, or what `-1` stands for.
  uint64_t edition() const { return edition_; }

  Status apply(const change::SetMarks& change, Applying& applying);
  Status apply(const change::HoldTime& change, Applying& applying);
  Status apply(const change::Recall& change, Applying& applying);

 private:
  // A mark, a period, a grouping and a group.
  using BoardKey = std::tuple<int64_t, PeriodId, std::optional<uint8_t>, std::optional<std::string>>;

  void begin(Nanos now) override;
  Nanos horizon() const override { return horizon_; }
  void pass_horizon(Nanos now, const Emit& commit) override;
  bool lets_go(PeriodId period) override;
  void correcting(std::string_view member, const Feed& feed) override;
  void written(Schedule& schedule) override;
  void outline_before(Outline& outline) const override;
  void outline_after(Outline& outline) const override;
  Result<Part> part_at(const Part& part, std::string_view mark) const override;
  const ranking::Board* board_of(const Part& part) const override;
  std::string group_in(const Part& part, uint8_t grouping, std::string_view member) const override;
  std::vector<double> numbers_in(const Part& part, std::string_view member) const override;
  bool make_ready(const Part& part, Budget& budget) const override;

  Status check(const Draft& draft) const override;
  int64_t steps_per_entry() const override;
  void entry_changing(const Feed& feed, Source source, std::string_view member) override;
  void entries_leaving(const Feed& feed, Source source, ranking::Range positions) override;
  void entries_loaded(const Feed& feed, Source source, ranking::Range positions) override;
  void board_leaving(const Feed& feed, Source source) override;
  void altering(Options& wanted, const Feed& feed) override;
  void altered(const Options& before, Nanos now, const Feed& feed) override;
  void rename(std::string_view member, std::string_view name) override;
  void forget(std::string_view member) override;
  Schedule schedule() const override;
  bool duties_alter_rows() const override { return true; }
  void tidy(Nanos now, Budget& budget) override;
  bool knows(std::string_view member, Nanos now) const override;
  bool keeps_key() const override { return !traces_.chains().empty(); }
  size_t bytes() const override;
  const ranking::Index* table_for(bool writing) const override;

  bool has_marks() const { return first_ <= latest_; }
  void set_range(int64_t first, int64_t latest);
  void drop_before(int64_t mark, const Feed& feed);
  void drop_boards_before(int64_t mark, const Feed& feed);
  // Gives the member a row for the latest mark, unless it has one.
  void record(PeriodId period, std::string_view member);
  PeriodId as_traced(PeriodId period) const;
  BoardKey key_of(const Part& part) const;
  bool may_have_entries(const Part& part) const;

  std::optional<Timeline> timeline_;  // none until it has begun, and once TRACK is lifted
  int64_t first_ = 1;
  int64_t latest_ = 0;
  Nanos horizon_ = kForever;
  bool is_held_ = false;  // whether time stays at the horizon, which is then not that of a mark
  uint64_t edition_ = 0;

  // Reading sorts rows and makes boards, but changes no answer.
  mutable Traces traces_;
  mutable std::map<BoardKey, std::shared_ptr<const MarkedBoard>> boards_;
  mutable uint32_t boards_made_ = 0;
  mutable bool hurried_ = false;

  size_t unsorted_ = 0;  // at most so many rows have become unsorted since sorting last began
  size_t to_sort_ = 0;
  Nanos sort_at_ = kForever;
};

}  // namespace rankd::leaderboard
