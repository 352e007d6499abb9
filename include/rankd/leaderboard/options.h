#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rankd/leaderboard/awards/options.h"
#include "rankd/leaderboard/contest/options.h"
#include "rankd/leaderboard/display/options.h"
#include "rankd/leaderboard/durations.h"
#include "rankd/leaderboard/events/options.h"
#include "rankd/leaderboard/history/options.h"
#include "rankd/leaderboard/league/options.h"
#include "rankd/leaderboard/marks/options.h"
#include "rankd/leaderboard/matches/options.h"
#include "rankd/leaderboard/parts/options.h"
#include "rankd/leaderboard/periods/period_kind.h"
#include "rankd/leaderboard/scoring/options.h"
#include "rankd/ranking/board.h"
#include "rankd/ranking/mode.h"

namespace rankd::leaderboard {

using Texts = std::span<const std::string_view>;

// How writes spell their scores, on a board where that is not field by field.
struct ScoreSyntax {
  Result<ranking::Score> (*parse)(const ranking::Schema&, std::string_view text);
  std::string (*print)(const ranking::Schema&, const ranking::Score&);
};

// The options that need no feature: what a score is, and when and for how long a board takes it.
struct BasicOptions {
  static constexpr size_t kMaxKinds = 16;
  static constexpr Nanos kDefaultDedupe = kDay;
  static constexpr Nanos kOldDefaultDedupe = 10 * kMinute;

  bool has_window() const;
  bool loses_entries_with_time() const { return has_window() || keep != 0 || !keep_by_kind.empty(); }
  // How many past periods of that kind stay; 0 for all.
  int64_t periods_kept(uint8_t kind) const { return kind < keep_by_kind.size() ? keep_by_kind[kind] : keep; }
  // From when the board takes no more score writes at all; kForever if it has no CLOSES.
  Nanos final_at() const { return closes ? later_by(*closes, grace) : kForever; }

  std::shared_ptr<const ranking::Schema> schema;
  std::shared_ptr<const ranking::Board> empty_board;  // what a missing key or period reads as
  ranking::Mode mode;
  int64_t cap = 0;
  Nanos dedupe = kDefaultDedupe;
  // Formats 1 and 2 do not say whether a board chose its ten minutes, or had them by default.
  bool dedupe_may_be_old_default = false;

  std::vector<PeriodKind> periods;
  std::string zone = "UTC";
  int day_start_minutes = 0;
  int week_start = 0;  // Monday
  Nanos grace = 15 * kMinute;
  bool skips_final = false;                    // LATE SKIP
  int64_t keep = 0;                            // for the kinds beyond `keep_by_kind`
  std::vector<int64_t> keep_by_kind;           // empty unless KEEP names kinds
  std::optional<calendar::Calendar> calendar;  // there is one if there are periods
  Nanos season = 0;                            // 0 if LB.SEASON starts each season
  bool season_in_days = false;                 // if so, its days follow the wall clock

  std::optional<Nanos> opens;
  std::optional<Nanos> closes;

  bool declared = false;  // made by LB.CREATE or LB.VIEW, so it stays when it is empty
};

// What LB.CREATE or a template says of a board. Boards with the same options share one copy.
//
// Each option is a field of one of these bases, and a row of the table in option_table.h. Parsing, altering,
// comparing, the commands' syntax, LB.INFO and the log all go by that table.
struct Options : BasicOptions,
                 ScoringOptions,
                 PartOptions,
                 LeagueOptions,
                 ContestOptions,
                 HistoryOptions,
                 MarkOptions,
                 MatchOptions,
                 AwardOptions,
                 EventOptions,
                 DisplayOptions {
  // One option, spelt so that parse() takes it back.
  struct Setting {
    std::string_view name;
    std::optional<std::string> value;  // none if the option is not set
    bool numeric = false;              // whether LB.INFO gives it as an integer, when it is one
  };

  explicit Options(ranking::Schema fields = ranking::Schema()) { set_schema(std::move(fields)); }

  // Reads the arguments of LB.CREATE. `ties` holds where they name no tie rule.
  static Result<Options> parse(Texts arguments, ranking::Ties ties = ranking::Ties::kFirst);
  // These options, changed by the arguments of LB.ALTER.
  Result<Options> altered(Texts arguments) const;
  // Refuses options that LB.ALTER could not have made of these.
  Status require_alterable_to(const Options& wanted) const;
  // Refuses options that differ, and names the first difference.
  Status require_same(const Options& wanted) const;
  // Refuses what is valid but surely not meant: an instant in seconds, or a window of one bucket. Stored
  // boards may have those, so whatever is the same in `before` passes.
  Status require_plausible(const Options* before = nullptr) const;
  // Every option that applies to this board, in the order of the table.
  std::vector<Setting> settings() const;

  // The options as the reference lists them, such as `[CAP count] [TZ zone]`.
  static std::string syntax(bool only_alterable);

  // One line for the log, and back.
  std::string encode() const;
  static Result<Options> decode(std::string_view line);

  // The options of a board that has these fields and this way of writing, and nothing else.
  Options plain() const;
  Options with_default_dedupe() const;
  // The options by which a write that was made under those `terms` is made again. Of the features' options,
  // they have only those that shape entries.
  Result<Options> for_repeating(std::string_view old_terms) const;
  // Whether one Board is all that a key with these options needs.
  bool is_plain() const { return features == 0 && periods.empty() && !opens && !closes; }
  // The name of an option that is set and that every score must pass, such as ACCEPT; or empty.
  std::string_view guard() const;
  void set_schema(ranking::Schema fields);

  // The options that shape entries and that LB.ALTER can change, as its arguments with tabs between them.
  std::string terms;
  const ScoreSyntax* score_syntax = nullptr;  // null for the usual one
  uint32_t features = 0;                      // a bit for each registered feature that has an option set
};

using SharedOptions = std::shared_ptr<const Options>;

}  // namespace rankd::leaderboard
