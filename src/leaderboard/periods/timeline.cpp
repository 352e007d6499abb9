#include "rankd/leaderboard/periods/timeline.h"

#include "rankd/base/number.h"
#include "rankd/base/text.h"

namespace rankd::leaderboard {
namespace {

__extension__ using WideNanos = __int128;

}  // namespace

Timeline::Timeline(const Options& options, PeriodKind kind)
    : kind_(kind),
      calendar_(options.calendar),
      opening_(options.opens.value_or(0)),
      length_(options.season),
      length_in_days_(options.season_in_days) {}

int64_t Timeline::period_at(Nanos time) const {
  if (kind_.type == PeriodKind::kAllTime) return 0;
  if (kind_.type != PeriodKind::kSeason) return calendar_->period_at(kind_.unit, time);
  if (is_manual())
    return 1 +
           (std::upper_bound(season_starts_.begin(), season_starts_.end(), time) - season_starts_.begin());
  if (time < opening_) return 1;
  // Changes of the clocks can put this guess off by one.
  auto season = static_cast<int64_t>(1 + (WideNanos{time} - opening_) / length_);
  while (start(season) > time) --season;
  while (time != kForever && start(season + 1) <= time) ++season;
  return season;
}

Nanos Timeline::start(int64_t period) const {
  if (kind_.type == PeriodKind::kAllTime) return period <= 0 ? kLongAgo : kForever;
  if (kind_.type != PeriodKind::kSeason) return calendar_->start(kind_.unit, period);
  if (period < (is_manual() ? 2 : 1)) return kLongAgo;
  if (is_manual()) return period - 2 < std::ssize(season_starts_) ? season_starts_[period - 2] : kForever;
  const WideNanos elapsed = WideNanos{period - 1} * length_;
  if (opening_ + elapsed >= kForever) return kForever;
  return length_in_days_ ? calendar_->days_after(opening_, static_cast<int64_t>(elapsed / kDay))
                         : static_cast<Nanos>(opening_ + elapsed);
}

std::string Timeline::name(int64_t period) const {
  if (kind_.type == PeriodKind::kCalendar) return calendar_->name(kind_.unit, period);
  return kind_.type == PeriodKind::kSeason ? std::to_string(period) : kind_.text();
}

Result<int64_t> Timeline::parse(std::string_view name) const {
  if (kind_.type == PeriodKind::kCalendar) return calendar_->parse(kind_.unit, name);
  if (kind_.type != PeriodKind::kSeason) {
    return fail("{} is a single board, with no period {}", kind_.text(), quote(name));
  }
  const int64_t season = parse_integer(name).value_or(0);
  if (season < 1 || season == INT64_MAX)
    return fail("no season is called {}: expected its number", quote(name));
  return season;
}

Status Timeline::start_season(int64_t number, Nanos time) {
  const int64_t last = std::ssize(season_starts_) + 1;
  if (!is_manual() || number < std::max<int64_t>(last, 2) || number > last + 1 || time < start(number - 1)) {
    return fail("season {} cannot start then", number);
  }
  season_starts_.resize(number - 1);
  season_starts_.back() = time;
  return {};
}

}  // namespace rankd::leaderboard
