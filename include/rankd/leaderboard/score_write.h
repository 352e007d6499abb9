#pragma once

// Planning a write: every rule is checked and every change decided before any is made. So a refusal by one
// period, rule or pair is a refusal for all, and changes nothing, and committing a plan cannot fail.

#include <array>
#include <bitset>
#include <deque>
#include <forward_list>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "rankd/leaderboard/periods/periods.h"
#include "rankd/leaderboard/submission.h"

namespace rankd::leaderboard {

class Batch;
class Feature;
class Leaderboard;
struct ScoreWrite;

// Changes that have been planned, in order.
class Changes {
 public:
  void add(BoardChange change);
  // A change only points to its texts. This keeps one for as long as the changes last.
  std::string_view keep(std::string text) { return texts_.emplace_front(std::move(text)); }

  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }
  bool empty() const { return list_.empty(); }
  size_t size() const { return list_.size(); }
  size_t kept_bytes() const;

 private:
  std::vector<BoardChange> list_;
  std::forward_list<std::string> texts_;
};

// The part of a submission that falls to one board, or to one bucket of a window.
struct Step {
  // Decides it for a board, which is null if it is not there yet. The write's time is `time`, and
  // `queued` writes of the same command come before it.
  Status plan(const ranking::Board* board, const ranking::Schema& schema, const Submission& submission,
              Nanos time, size_t queued = 0, const ScoreRange* bounds = nullptr);

  // Whether change::Confirm must follow, with `confirmed`.
  bool confirms() const { return confirmed != confirmed_before; }
  void note_confirmed(Nanos time) { confirmed = confirmed_before = time; }

  change::Put put;  // its entry is the one that the member will have
  bool changes = false;
  Outcome::Kind kind = Outcome::kSkipped;
  std::optional<ranking::Lookup> lookup;  // saves looking for the member again
  // The entry that an earlier write of the same command will have given the member here.
  const ranking::Entry* pending = nullptr;
  // When an event last repeated the entry's score, before the write and after it. confirmations.h says why.
  Nanos confirmed_before = kLongAgo;
  Nanos confirmed = kLongAgo;
};

// A score write that is being planned.
struct Draft {
  // How often the command's earlier writes have counted this for the feature. With `more`, it adds that many.
  int64_t count(const Feature& feature, std::string_view name, int64_t number, int64_t more = 0) const;
  // The command's latest earlier write to the member, its latest step in that period, and the entry that
  // those will have given it there. Each may be null.
  const ScoreWrite* earlier_write() const;
  const Step* earlier_step(PeriodId period) const;
  const ranking::Entry* pending(PeriodId period) const;

  const Submission& submission;
  Nanos now;
  Nanos time;              // its AT, or else its stamp
  Batch* batch = nullptr;  // null if the command makes only this write
};

// The periods that a write goes to, one of each kind.
struct Route {
  PeriodId period(uint8_t kind) const { return {kind, numbers[kind]}; }

  uint8_t kinds = 0;
  std::array<int64_t, Options::kMaxKinds> numbers;
  std::bitset<Options::kMaxKinds> late;  // the kinds that LATE SKIP passes over
};

// One of the member's notes, before a write and after it. It has no words where the member has no such note.
struct NoteStep {
  NoteId id;
  ranking::Words before;
  ranking::Words after;
};

// What the board's ways of scoring make of a submission.
struct Amendment {
  std::optional<ranking::Score> score;     // takes the place of the one that was sent
  std::optional<ranking::Score> all_time;  // is set in `all`, whatever the mode
  const ScoreRange* bounds = nullptr;      // holds the result in each period
  bool ignored = false;                    // the write changes no entry
  std::optional<NoteStep> note;            // the one on which all this depends
};

// All that one submission will do to a leaderboard, in the order in which it is committed.
struct ScoreWrite {
  // The leaderboard must have caught up with the draft's `now`.
  Status plan(const Leaderboard& leaderboard, const Draft& draft);
  // The same for a write that has been let in, and whose periods are known.
  Status plan(const Leaderboard& leaderboard, const Draft& draft, const Route& route);
  // The same for a plain board, which is null if it is not there yet.
  Status plan(const ranking::Board* board, const ranking::Schema& schema, const Draft& draft);

  size_t count_steps() const { return 1 + later_steps.size(); }
  const Step& step(size_t kind) const { return kind == 0 ? first_step : later_steps[kind - 1]; }
  // Whether NX and XX let it into any period that is still kept.
  bool admitted(const Periods& periods) const;
  // Whether some period takes it, even if that leaves the score as it was.
  bool counts_anywhere() const;
  // Whether it counts in the first kind of period, which is what spends an attempt or takes a seat.
  bool counts_in_first(const Periods& periods) const {
    return outcome.kind != Outcome::kSkipped && outcome.kind != Outcome::kLate &&
           periods.keeps(first_step.put.period);
  }
  bool changes_anything() const;

  Outcome outcome;  // in the first kind of period
  Amendment amendment;
  Changes before;
  Step first_step;  // It is apart from the others so that most writes allocate nothing.
  std::vector<Step> later_steps;
  Changes after;
  const ScoreWrite* earlier = nullptr;  // in a batch, the member's write before this one
};

// The plan of a command that makes several writes to one key. Each is planned as if the earlier ones had
// been made.
class Batch {
 public:
  // `stamp` is the one that the command's next write gets, to whichever key. It must outlive the batch.
  Batch(const Leaderboard& leaderboard, Nanos& stamp);
  // For a plain board, which is null if it is not there yet.
  Batch(const ranking::Board* board, const ranking::Schema& schema, Nanos& stamp)
      : board_(board), schema_(schema), stamp_(stamp) {}

  // The submission's texts must outlive the batch.
  Status add(const Submission& submission);
  const std::deque<ScoreWrite>& writes() const { return writes_; }

  // Null if no earlier write was the member's.
  const ScoreWrite* latest_of(std::string_view member) const;
  int64_t& counter(const Feature& feature, std::string_view name, int64_t number) {
    return counters_[{&feature, name, number}];
  }

 private:
  const Leaderboard* leaderboard_ = nullptr;
  const ranking::Board* board_ = nullptr;
  const ranking::Schema& schema_;
  Nanos& stamp_;
  Nanos last_stamp_ = kForever;  // the last moment of the current periods, in which the stamps fall
  std::deque<ScoreWrite> writes_;
  std::unordered_map<std::string_view, const ScoreWrite*> latest_;
  std::map<std::tuple<const Feature*, std::string_view, int64_t>, int64_t> counters_;
};

// Refuses a write whose time lies outside the board's OPENS and CLOSES, or in the future.
Status require_timely(const Options& options, Nanos time, Nanos now);

// Refuses a time so far ahead that the sender's clock must be wrong.
Status require_not_ahead(Nanos time, Nanos now);

// Refuses so many new members if the board could not hold them.
Status require_room(const ranking::Board& board, size_t newcomers);

// For LB.META, which sets the metadata in the current period of each kind that has the member.
Result<Changes> plan_meta(const Leaderboard& leaderboard, std::string_view member, std::string_view meta,
                          Nanos now);

}  // namespace rankd::leaderboard
