#pragma once

// Where the features are registered. Their hooks are called, and their options listed, in this order.

#include <array>
#include <memory>

#include "rankd/leaderboard/awards/awards.h"
#include "rankd/leaderboard/confirmations/confirmations.h"
#include "rankd/leaderboard/contest/acceptance.h"
#include "rankd/leaderboard/contest/attempts.h"
#include "rankd/leaderboard/contest/idleness.h"
#include "rankd/leaderboard/events/command_events.h"
#include "rankd/leaderboard/events/events.h"
#include "rankd/leaderboard/groups/groups.h"
#include "rankd/leaderboard/history/history.h"
#include "rankd/leaderboard/league/league.h"
#include "rankd/leaderboard/marks/marks.h"
#include "rankd/leaderboard/matches/matches.h"
#include "rankd/leaderboard/scoring/clamping.h"
#include "rankd/leaderboard/scoring/gains.h"
#include "rankd/leaderboard/scoring/notes.h"
#include "rankd/leaderboard/scoring/quotas.h"
#include "rankd/leaderboard/scoring/streaks.h"
#include "rankd/leaderboard/tokens/tokens.h"

namespace rankd::leaderboard {

struct FeatureType {
  const void* tag;
  std::span<const Option> (*options)();
  bool (*is_implied_by)(const Options&);
  std::unique_ptr<Feature> (*make)(const Leaderboard& owner);
};

template <typename F, typename Kind>
concept Applies = requires(F& feature, const Kind& change, Applying& applying) {
  feature.apply(change, applying);
};

template <typename F, typename Kind>
concept Foresees = requires(const F& feature, const Kind& change, const VisitName& visit) {
  feature.reach(change, visit);
};

template <typename... Fs>
struct FeatureList {
  static_assert(sizeof...(Fs) <= 32, "Options::features has a bit for each");

  template <typename F>
  static std::unique_ptr<Feature> make(const Leaderboard& owner) {
    return std::make_unique<F>(owner);
  }
  static constexpr std::array<FeatureType, sizeof...(Fs)> kTypes{
      {{&kFeatureTag<Fs>, Fs::options, Fs::is_implied_by, make<Fs>}...}};

  static void add_parts(const Options& options, PartKinds& parts) { (Fs::add_parts(options, parts), ...); }

  // Which feature applies that kind of change: its position, and its type.
  template <typename Kind>
  static constexpr size_t position_for() {
    static_assert((int{Applies<Fs, Kind>} + ...) == 1, "exactly one feature must apply each kind of change");
    constexpr std::array applies{Applies<Fs, Kind>...};
    return std::find(applies.begin(), applies.end(), true) - applies.begin();
  }
  template <typename Kind>
  using For = std::tuple_element_t<position_for<Kind>(), std::tuple<Fs...>>;

  template <typename Kind>
  static constexpr bool has_own_reach = (Foresees<Fs, Kind> || ...);
};

// MATCHES and STREAK come first because they set the fields, which later options read.
using Features =
    FeatureList<matches::Matches, Streaks, Gains, Quotas, Clamping, Notes, Groups, League, Acceptance,
                Attempts, Idleness, History, Marks, Awards, Events, CommandEvents, Confirmations>;

// Each key may have one of these beside its value.
using RegisteredAnnex = Tokens;

}  // namespace rankd::leaderboard
