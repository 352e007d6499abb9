#include "rankd/leaderboard/contest/attempts.h"

namespace rankd::leaderboard {

int64_t Attempts::spent(int64_t period, std::string_view member) const {
  const auto counts = periods_.find(period);
  const auto count = counts != periods_.end() ? counts->second.find(member) : std::nullopt;
  return count ? static_cast<int64_t>((*count)[0]) : 0;
}

std::vector<int64_t> Attempts::periods() const {
  std::vector<int64_t> numbers;
  numbers.reserve(periods_.size());
  for (const auto& [number, counts] : periods_) numbers.push_back(number);
  return numbers;
}

const ranking::Index* Attempts::members(int64_t period) const {
  const auto counts = periods_.find(period);
  return counts != periods_.end() ? &counts->second.index() : nullptr;
}

bool Attempts::knows(std::string_view member) const {
  return std::any_of(periods_.begin(), periods_.end(),
                     [&](const auto& period) { return period.second.find(member).has_value(); });
}

size_t Attempts::bytes() const {
  size_t total = 0;
  for (const auto& [period, counts] : periods_) total += sizeof counts + counts.index().bytes();
  return total;
}

void Attempts::apply(const change::SetAttempts& change) {
  Counts& counts = periods_[change.period];
  if (change.spent != 0) return counts.set(change.member, {static_cast<ranking::Word>(change.spent)});
  counts.erase(change.member);
  if (counts.index().empty()) periods_.erase(change.period);
}

void Attempts::rename(std::string_view member, std::string_view name) {
  for (auto& [period, counts] : periods_) counts.rename(member, name);
}

void Attempts::forget(std::string_view member) {
  for (auto& [period, counts] : periods_) counts.erase(member);
  std::erase_if(periods_, [](const auto& period) { return period.second.index().empty(); });
}

void Attempts::drop_before(int64_t period, Reclaimer& reclaimer) {
  while (!periods_.empty() && periods_.begin()->first < period) {
    const size_t bytes = periods_.begin()->second.index().bytes();
    reclaimer.retire(periods_.extract(periods_.begin()), bytes);
  }
}

Status Attempts::describe(const Emit& emit) const {
  for (const auto& [period, counts] : periods_) {
    for (ranking::Cursor count = counts.index().first(); count; count.advance()) {
      RANKD_TRY(
          emit(change::SetAttempts{period, count.member(), static_cast<int64_t>(Counts::numbers(count)[0])}));
    }
  }
  return {};
}

}  // namespace rankd::leaderboard
