#pragma once

#include <optional>
#include <vector>

#include "rankd/keyspace/database.h"

namespace rankd::keyspace {

// ZADD's NX, XX, GT and LT.
struct Conditions {
  bool only_new = false;
  bool only_existing = false;
  bool only_greater = false;
  bool only_less = false;
};

struct Submission {
  std::string_view member;
  const ranking::Score& score;
  const ranking::Mode& mode;
  Conditions conditions = {};
  std::optional<Nanos> at = {};  // without it, the write is stamped
  std::optional<std::string_view> meta = {};
};

// What a submission did; with periods, to the first kind.
struct Outcome {
  enum Kind : uint8_t { kSkipped, kAdded, kScoreChanged, kScoreKept };

  Kind kind = kSkipped;
  ranking::Entry entry;  // as it is now; of no use if a condition skipped the write
};

// One command's writes to one board. It decides them, by mode, clock and calendar, and commits them
// as changes. The key is made by the first change that needs it. Call finish() after the last.
class Edit {
 public:
  static constexpr size_t kMaxMeta = 4096;

  // Refuses a period key or a view. `name` must outlive the edit.
  static Result<Edit> open(Database& database, std::string_view name);

  bool exists() const { return owner_ != nullptr; }
  const Options& options() const { return *options_; }
  const ranking::Schema& schema() const { return *options_->schema; }
  // With periods: of the first kind, the one that holds `at`, or the current one.
  const ranking::Board& board(std::optional<Nanos> at = {}) const;

  // Refuses a key with periods, whose boards would each need their own answer.
  Status require_single(std::string_view action) const;
  // Asks the log for room for so many entries, whose members have so many bytes in all.
  Status reserve(size_t entries, size_t member_bytes) const;

  // A refusal changes nothing. Mode SET without a time is refused for no reason that depends on the
  // member or its score.
  Result<Outcome> submit(const Submission& submission);
  // Each returns whether it found something to do.
  bool erase(std::string_view member);
  bool set_hidden(std::string_view member, bool hidden);
  // In the current period of each kind that has the member. Returns whether the first does.
  bool set_meta(std::string_view member, std::string_view meta);

  // These two need a single board. Storing replaces all entries and clears the expiry.
  void erase(ranking::Range positions);
  Status store(const ranking::EntryList& entries);

  // Makes the board, or agrees that it has these options.
  Status declare(Options wanted);
  // The board must exist.
  void alter(const Options& wanted);

  bool is_spent(std::string_view member, std::string_view token) const;
  void spend(std::string_view member, std::string_view token);

  // Enforces the cap, and removes the key if nothing keeps it.
  void finish();

 private:
  // The part of a submission that falls to one board or window.
  struct Plan {
    Plan(Place place, std::string_view member) : put{place, member} {}

    change::Put put;  // its entry is the one that the member will have
    bool changes = false;
    Outcome::Kind kind = Outcome::kSkipped;
    std::optional<ranking::Lookup> lookup;
  };

  Edit(Database& database, std::string_view name, const Reading& reading)
      : database_(database), name_(name), owner_(reading.owner), options_(reading.options) {}

  Leaderboard& make();
  void commit_options(const Options& options);
  void commit(const change::Put& put, const std::optional<ranking::Lookup>& lookup = {});
  Result<Outcome> submit_to_board(const Submission& submission, Nanos time);
  Result<Outcome> submit_to_periods(const Submission& submission, Nanos time);
  Status plan_for_board(Plan& plan, const ranking::Board* board, const Submission& submission,
                        Nanos time) const;
  Result<Outcome> plan_for_window(Plan& plan, const Window& window, const Submission& submission,
                                  Nanos time) const;
  Status decide(Plan& plan, bool exists, const Submission& submission, Nanos time) const;
  void trim(Place place, const ranking::Board& board);

  Database& database_;
  std::string_view name_;
  Leaderboard* owner_;
  const Options* options_;
  std::vector<Place> grown_;  // kept only if there is a cap
  bool trim_all_ = false;
};

}  // namespace rankd::keyspace
