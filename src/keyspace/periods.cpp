#include "rankd/keyspace/periods.h"

#include "rankd/base/number.h"
#include "rankd/base/text.h"

namespace rankd::keyspace {
namespace {

// Far before any period, and far from overflowing.
constexpr int64_t kMostPeriodsBack = int64_t{1} << 40;

}  // namespace

Periods::Periods(const Options& options) : calendar_(*options.calendar), series_(options.periods.size()) {
  for (size_t i = 0; i < series_.size(); ++i) {
    const PeriodKind& kind = series_[i].kind = options.periods[i];
    if (kind.type == PeriodKind::kWindow) {
      series_[i].window = std::make_unique<Window>(*options.schema, options.mode, kind.buckets);
    }
  }
}

std::vector<Periods::Boards::node_type> Periods::roll(const Options& options, Nanos now) {
  std::vector<Boards::node_type> dropped;
  next_roll_ = kForever;
  for (Series& series : series_) {
    if (series.kind.type == PeriodKind::kAllTime) continue;
    const calendar::Unit unit = series.kind.unit;
    series.current = calendar_.period_at(unit, now);
    series.current_start = calendar_.start(unit, series.current);
    series.current_end = calendar_.start(unit, series.current + 1);
    next_roll_ = std::min(next_roll_, series.current_end);
    if (series.window) {
      series.window->move_to(series.current);
      continue;
    }
    // Closing changes no board, but its moment must reach the log, or a restart could reopen the period.
    if (options.grace != kForever) {
      const int64_t oldest_open = calendar_.period_at(unit, now - options.grace);
      next_roll_ = std::min(next_roll_, later_by(calendar_.start(unit, oldest_open + 1), options.grace));
    }
    series.oldest_kept =
        options.keep == 0 ? INT64_MIN : series.current - std::min(options.keep, kMostPeriodsBack);
    while (!series.boards.empty() && series.boards.begin()->first < series.oldest_kept) {
      dropped.push_back(series.boards.extract(series.boards.begin()));
    }
  }
  return dropped;
}

Place Periods::place_at(uint8_t kind, Nanos time) const {
  const Series& series = series_[kind];
  const bool is_current =
      series.kind.type == PeriodKind::kAllTime || (series.current_start <= time && time < series.current_end);
  return {kind, is_current ? series.current : calendar_.period_at(series.kind.unit, time)};
}

Result<uint8_t> Periods::parse_kind(std::string_view text) const {
  const auto kind = PeriodKind::parse(text);
  for (size_t i = 0; kind.ok() && i < series_.size(); ++i) {
    if (series_[i].kind == *kind) return static_cast<uint8_t>(i);
  }
  std::string kinds;
  for (const Series& series : series_) kinds += (kinds.empty() ? "" : ",") + series.kind.text();
  return fail("the board has no period {}: its PERIODS are {}", quote(text), kinds);
}

Result<Place> Periods::parse_place(std::string_view text) const {
  const size_t colon = text.find(':');
  const auto kind = parse_kind(text.substr(0, colon));
  RANKD_TRY(kind);
  if (colon == std::string_view::npos) return current(*kind);

  const Series& series = series_[*kind];
  const std::string_view which = text.substr(colon + 1);
  if (series.kind.type != PeriodKind::kCalendar) {
    return fail("{} is a single board, with no period {}", series.kind.text(), quote(which));
  }
  if (const int64_t offset = parse_integer(which).value_or(1); offset <= 0) {
    return Place{*kind, series.current + std::max(offset, -kMostPeriodsBack)};
  }
  const auto period = calendar_.parse(series.kind.unit, which);
  RANKD_TRY(period);
  return Place{*kind, *period};
}

bool Periods::keeps(Place place) const {
  const Series& series = series_[place.kind];
  return series.window ? !series.window->has_left(place.period) : place.period >= series.oldest_kept;
}

Status Periods::require_open(Place place, Nanos grace, Nanos now) const {
  const Series& series = series_[place.kind];
  if (series.kind.type != PeriodKind::kCalendar || place.period >= series.current) return {};
  if (now < later_by(calendar_.start(series.kind.unit, place.period + 1), grace)) return {};
  return fail("{} {} is closed: it ended longer ago than the board's GRACE, which LB.ALTER can extend",
              series.kind.text(), calendar_.name(series.kind.unit, place.period));
}

const ranking::Board* Periods::find(Place place) const {
  const Series& series = series_[place.kind];
  if (series.window) return &series.window->board();
  const auto found = series.boards.find(place.period);
  return found != series.boards.end() ? &found->second : nullptr;
}

}  // namespace rankd::keyspace
